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
    has_sampled_seeds: bool,
}

impl Checker {
    /// Ends a round. It asks for a restart if there is another.
    pub(super) fn end_round(&mut self, is_proved: bool) -> Result<(), Halt> {
        let (in_force, occasions) = (self.round().perturbations, self.allowed_occasions());
        let has_left_out_values = self.execution().rules.notes.has_left_out_values;
        self.rounds.has_gap |= !is_proved;
        if !self.rounds.has_gap {
            let partial =
                Perturbations::from_iter(has_left_out_values.then_some(Perturbation::Random));
            self.rounds.covered = Some(in_force - partial);
        }
        if occasions.contains(Perturbation::Arbitrary)
            && !std::mem::replace(&mut self.rounds.has_sampled_seeds, true)
        {
            self.sample_seeds()?;
        }
        let open = (self.allowed_occasions() - in_force).without(Perturbation::Arbitrary);
        self.rounds.next = open.iter().next().map(|it| round_of(in_force.with(it)));
        if self.rounds.next.is_some() || !self.pass().findings.untold.is_empty() {
            Err(Halt::Restart)
        } else if is_proved && self.rounds.has_gap {
            Err(halt_at(Limit::EarlierRound))
        } else if is_proved && has_left_out_values {
            Err(halt_at(Limit::RandomValues))
        } else {
            Ok(())
        }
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
