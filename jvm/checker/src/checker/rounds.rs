//! Proves the plain executions first, and then adds one perturbation after another.
//!
//! A round has the perturbations of those before it, so a violation that it finds needs the newest.
//! Only those are added that the program has given occasion for.

use execution::{Assumption, Perturbation, Perturbations, Refinement, Round};
use explain::{Limit, load_buffering_on};
use mc_core::Halt;

use super::Checker;
use crate::pass::{Keeping, halt_at};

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
    /// A pass has come to its end without the edges that an audit needs.
    has_missed_audit: bool,
    /// A search ends with its round, and its caller chooses the next.
    is_held: bool,
}

impl Rounds {
    /// For searches that keep to one round each, and prove nothing beyond what is `covered`.
    pub fn held(covered: Option<Perturbations>) -> Self {
        Self { covered, is_held: true, ..Self::default() }
    }
}

impl Checker {
    /// Ends a round. It asks for a restart if there is another.
    pub(super) fn end_round(&mut self, is_proved: bool) -> Result<(), Halt> {
        if self.rounds.is_held {
            return Ok(());
        }
        let in_force = self.round().perturbations;
        let has_left_out_values = self.execution().rules.notes.has_left_out_values;
        let load_buffering = self.pass().findings.load_buffering.clone();
        let has_vetoed = self.execution().rules.notes.has_vetoed;
        self.rounds.has_gap |= !is_proved || has_vetoed;
        if !self.rounds.has_gap && !self.rounds.is_repeating {
            let partial = [
                has_left_out_values.then_some(Perturbation::Random),
                load_buffering.as_ref().map(|_| Perturbation::Reordering),
            ];
            self.rounds.covered = Some(in_force - partial.into_iter().flatten().collect());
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
        } else if is_proved && has_vetoed {
            Err(halt_at(Limit::Vetoed))
        } else if is_proved && self.rounds.has_gap {
            Err(halt_at(Limit::EarlierRound))
        } else if is_proved && has_left_out_values {
            Err(halt_at(Limit::RandomValues))
        } else if let Some(location) = load_buffering.filter(|_| is_proved) {
            Err(Halt::Incomplete(load_buffering_on(&location)))
        } else {
            Ok(())
        }
    }

    /// Looks for the races that no state shows, at the end of a pass. A later round has all the
    /// executions of this one, so it is left to that if need be.
    pub(super) fn audit(&mut self) -> Result<(), Halt> {
        let is_last = matches!(self.next_perturbation(), None | Some(Perturbation::Processors));
        let pass = self.pass.as_mut().expect("the search has started");
        let is_cross_check = pass.keeps_order() && !pass.execution.rules.assumptions.is_reducing;
        let may_hide = pass.time.has_passed() || pass.has_weak_signals() || is_cross_check;
        if pass.findings.needs_no_audit || !may_hide {
            return Ok(());
        }
        // Two additions order what is around them in the one way that was tried.
        let reorders = pass.execution.rules.reorders();
        let assumptions = &mut pass.execution.rules.assumptions;
        let additions = Assumption::COMMUTING_ADDITIONS;
        let has_commuted = !reorders
            && assumptions.include(additions)
            && assumptions.used.contains(&additions.name());
        if has_commuted && is_last {
            assumptions.refine(Refinement::Invalidated(additions));
        }
        if has_commuted || !pass.keeps_order() {
            self.rounds.has_missed_audit |= is_last;
            return if is_last { Err(Halt::Restart) } else { Ok(()) };
        }
        pass.audit_races()?;
        if reorders && !pass.is_stale(&self.not_preloadable) {
            pass.audit_volatile_order()?;
            pass.let_reads_swap();
        }
        if pass.is_stale(&self.not_preloadable) {
            return Err(Halt::Restart);
        }
        if reorders { pass.audit_load_buffering() } else { Ok(()) }
    }

    /// Whether the pass that is about to begin should keep what an audit needs.
    pub(super) fn order_to_keep(&self) -> Keeping {
        use Perturbation::{Processors, Reordering};
        let pass = self.pass.as_ref().expect("the search has started");
        let is_late = matches!(self.next_perturbation(), None | Some(Reordering | Processors));
        let may_hide = pass.execution.rules.notes.has_time_passed || pass.has_weak_signals();
        match is_late && !self.options.is_hunt {
            _ if self.rounds.has_missed_audit => Keeping::All,
            true if may_hide => Keeping::All,
            true if !pass.execution.rules.assumptions.is_reducing => Keeping::WhileFew,
            _ => Keeping::Nothing,
        }
    }

    pub(super) fn next_perturbation(&self) -> Option<Perturbation> {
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
