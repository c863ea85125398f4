//! Proves the plain executions first, and then adds one perturbation after another.
//!
//! A round has the perturbations of those before it, so a violation that it finds needs the newest.
//! Only those are added that the program has given occasion for.

use execution::{Perturbation, Perturbations, Round};
use explain::Limit;
use mc_core::Halt;

use super::Checker;
use crate::pass::halt_at;

#[derive(Clone, Default)]
pub(super) struct Rounds {
    /// That of the next pass, if it differs from that of the last.
    pub next: Option<Round>,
    /// The perturbations of the last round that was proved.
    pub covered: Option<Perturbations>,
    /// Some round has left schedules out.
    has_gap: bool,
    /// The perturbations with which other seeds have last been sampled.
    sampled_with: Option<Perturbations>,
    /// Whether a hang or an unread failure counts depends on the other executions. So the last round
    /// with fewer processors is made again, if it has let one pass.
    pub in_doubt: Option<Round>,
    pub is_repeating: bool,
}

impl Checker {
    /// Ends a round. It asks for a restart if there is another.
    pub(super) fn end_round(&mut self, is_proved: bool) -> Result<(), Halt> {
        let in_force = self.round().perturbations;
        let has_left_out_values = self.execution().rules.notes.has_left_out_values;
        self.rounds.has_gap |= !is_proved;
        if !self.rounds.has_gap && !self.rounds.is_repeating {
            let partial =
                Perturbations::from_iter(has_left_out_values.then_some(Perturbation::Random));
            self.rounds.covered = Some(in_force - partial);
        }
        let had_ended = self.pass().findings.has_ended;
        if self.are_seeds_due() {
            self.rounds.sampled_with = Some(in_force);
            self.sample_seeds()?;
        }
        let findings = &self.pass().findings;
        // A hang has become a livelock if the program ends with another seed.
        let (has_ended, has_news) =
            (findings.has_ended, !findings.untold.is_empty() || findings.has_ended != had_ended);
        self.rounds.next = match self.next_perturbation() {
            Some(next) => {
                let has_let_pass = !has_ended || !self.execution().rules.notes.swallowed.is_empty();
                if next == Perturbation::Processors && has_let_pass {
                    self.rounds.in_doubt = Some(round_of(in_force));
                }
                Some(round_of(in_force.with(next)))
            }
            None => {
                let again = self.rounds.in_doubt.take().filter(|_| has_ended);
                self.rounds.is_repeating |= again.is_some();
                again
            }
        };
        if self.rounds.next.is_some() || has_news {
            Err(Halt::Restart)
        } else if is_proved && self.rounds.has_gap {
            Err(halt_at(Limit::EarlierRound))
        } else if is_proved && has_left_out_values {
            Err(halt_at(Limit::RandomValues))
        } else {
            Ok(())
        }
    }

    fn next_perturbation(&self) -> Option<Perturbation> {
        let open = self.allowed_occasions() - self.round().perturbations;
        open.without(Perturbation::Arbitrary).iter().next().filter(|_| !self.rounds.is_repeating)
    }

    /// Other seeds are sampled after the first round that has touched them, and after the last for
    /// each number of processors.
    fn are_seeds_due(&self) -> bool {
        let is_last = matches!(self.next_perturbation(), None | Some(Perturbation::Processors));
        self.allowed_occasions().contains(Perturbation::Arbitrary)
            && !self.rounds.is_repeating
            && self.rounds.sampled_with.is_none_or(|it| is_last && it != self.round().perturbations)
    }

    /// The one that a hunt begins with. It could never get past the plain executions otherwise.
    pub(super) fn round_of_a_hunt(&self) -> Round {
        let execution = self.execution();
        round_of(execution.rules.allowed(&execution.vm).choices())
    }

    pub(super) fn round(&self) -> Round {
        self.execution().rules.perturbing.round
    }

    pub(super) fn allowed_occasions(&self) -> Perturbations {
        let execution = self.execution();
        execution.rules.notes.occasions & execution.rules.allowed(&execution.vm)
    }
}

pub(super) fn round_of(perturbations: Perturbations) -> Round {
    Round { perturbations, ends_prefix: perturbations.choices(), seed: 0 }
}
