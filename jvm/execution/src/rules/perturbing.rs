//! Occasions for perturbations, and whether they are taken.
//!
//! Wherever a real JVM could depart from a plain execution, a native says so. That costs nothing
//! until a later round puts the perturbation in force.

use std::sync::Arc;

use vm::{Event, Outcome, Phase, Shared, Vm};

use super::{Checking, Rules};
use crate::execution::Execution;
use crate::perturbation::{Needs, Perturbation, Perturbations, Round};
use crate::semantics::SpuriousWakeups;

#[derive(Clone, Default)]
pub struct Perturbing {
    pub round: Round,
    /// Those of this execution, if they have been reset at its first state.
    pub needs: Needs,
    /// The settings that have mattered before the first state.
    pub(crate) needed_by_base: Perturbations,
    /// The occasions that the prefix has given.
    pub in_prefix: Perturbations,
    /// The execution at the first of those, from which another round's prefix goes on.
    pub(crate) origin: Option<Arc<Shared<Execution>>>,
    /// The prefix has stopped only so that the origin can be kept.
    pub(crate) is_at_origin: bool,
    has_seeded: bool,
    pub(super) has_more_processors: bool,
}

impl Perturbing {
    /// For an execution that is at its first state.
    pub fn reset_needs(&mut self) {
        self.needs = Needs { perturbations: self.needed_by_base, ..Needs::default() };
    }
}

impl Rules {
    #[inline]
    pub fn is_in_force(&self, perturbation: Perturbation) -> bool {
        self.perturbing.round.perturbations.contains(perturbation)
    }

    /// Whether a wait with this timer may end at any moment.
    pub fn may_expire_early(&self, timer: vm::Timer) -> bool {
        self.is_in_force(Perturbation::Timeout) && self.semantics.is_timeout(timer)
    }

    /// Whether a wait with this timer can reach its deadline although other threads could move.
    pub fn may_end_while_others_run(&self, vm: &Vm, timer: vm::Timer) -> bool {
        timer == vm::Timer::Due
            || self.may_expire_early(timer)
            || matches!(timer, vm::Timer::ShortSleep(_)) && self.is_in_force(Perturbation::Sleep)
            || timer.stallable().is_some_and(|it| Some(it) <= self.stall_left(vm))
    }

    /// Those that the options leave on.
    pub fn allowed(&self, vm: &Vm) -> Perturbations {
        let allowed = self.semantics.perturbations() - self.set_up.fixed_settings;
        match vm.launch().may_vary_processors {
            true => allowed,
            false => allowed.without(Perturbation::Processors),
        }
    }

    /// Whether one more occasion would change nothing, so that nobody need look for it.
    pub fn can_skip_occasion(&self, vm: &Vm, perturbation: Perturbation) -> bool {
        match vm.state.heap.is_frozen() {
            true => self.notes.occasions.contains(perturbation) && !self.is_in_force(perturbation),
            false => self.perturbing.in_prefix.contains(perturbation),
        }
    }

    /// The nanoseconds for which threads may still stall, if they may at all.
    #[inline]
    pub fn stall_left(&self, vm: &Vm) -> Option<u64> {
        self.is_in_force(Perturbation::Stall)
            .then(|| self.semantics.max_stall.saturating_sub(vm.state.clock.stalled))
    }

    /// Whether a wait may still return for no reason. `is_direct` if the user's code has called it.
    #[inline]
    pub fn may_wake_spuriously(&self, vm: &Vm, is_direct: bool) -> bool {
        self.is_in_force(Perturbation::SpuriousWakeup)
            && (self.semantics.spurious_wakeups == SpuriousWakeups::Any
                || is_direct && !vm.state.clock.has_woken_spuriously)
    }
}

impl Checking<'_> {
    /// Says that a real JVM could depart from a plain execution here, and returns whether this one
    /// may. It can end the prefix, so it comes before any change.
    pub fn occasion(&mut self, perturbation: Perturbation) -> Outcome<bool> {
        if !self.vm.is_booted() || self.rules.has_one_schedule() {
            return Ok(false);
        }
        let is_setting = Perturbations::SETTINGS.contains(perturbation);
        if self.rules.is_in_fixed_set_up(self.vm) && is_setting {
            self.rules.set_up.fixed_settings.insert(perturbation);
        }
        if self.rules.is_in_fixed_set_up(self.vm)
            || self.rules.set_up.fixed_settings.contains(perturbation)
        {
            return Ok(false);
        }
        // A predicate is undone, and has one answer.
        if !is_setting && self.rules.transition.evaluating.is_some() {
            return Ok(false);
        }
        if !self.vm.state.heap.is_frozen() {
            // The timing of a test that only runs before this one is perturbed in its own check.
            let is_timing =
                matches!(perturbation, Perturbation::Stall | Perturbation::SpuriousWakeup);
            if is_timing && self.rules.is_other_test_running(self.vm) {
                return Ok(false);
            }
            self.pass_occasion_in_prefix(perturbation)?;
        }
        self.rules.notes.occasions.insert(perturbation);
        Ok(self.rules.is_in_force(perturbation) && (is_setting || self.vm.state.heap.is_frozen()))
    }

    /// One of `count` alternatives, for a perturbation that is in force. Unless it is a draw, the
    /// first is the plain one.
    pub fn choose_for(&mut self, perturbation: Perturbation, count: u16) -> Outcome<usize> {
        if perturbation == Perturbation::Random {
            return self.choose_for_program(count);
        }
        self.admit_choice()?;
        let sampling = self.rules.sampling.as_mut();
        Ok(self
            .rules
            .transition
            .choose(count.into(), || sampling.map_or(0, |it| it.draw_rarely(count.into()))))
    }

    /// Says that this execution is no longer a plain one.
    pub fn perturbed(&mut self, perturbation: Perturbation) {
        let Rules { perturbing, transition, semantics, .. } = &mut *self.rules;
        perturbing.needs.perturbations.insert(perturbation);
        if !self.vm.state.heap.is_frozen() {
            perturbing.needed_by_base.insert(perturbation);
        }
        // Every answer to a draw is as plain as any other, and a setting is no choice.
        // Which read of several is sure to come is not a matter of which is stale.
        transition.is_perturbed |=
            !matches!(perturbation, Perturbation::Random | Perturbation::Reordering)
                && !Perturbations::SETTINGS.contains(perturbation);
        self.vm.state.clock.has_woken_spuriously |= perturbation == Perturbation::SpuriousWakeup
            && semantics.spurious_wakeups == SpuriousWakeups::Once;
    }

    /// Says that a draw has more values than are tried, so that there can be no proof.
    pub fn leave_out_values(&mut self) {
        self.rules.notes.has_left_out_values = true;
    }

    /// An occasion for [`Perturbation::Arbitrary`]. The seed is zero in every proof.
    pub fn arbitrary(&mut self) -> Outcome<u64> {
        if !self.occasion(Perturbation::Arbitrary)? {
            return Ok(0);
        }
        self.put_seed_in_force();
        self.perturbed(Perturbation::Arbitrary);
        Ok(self.rules.perturbing.round.seed.into())
    }

    /// For the end of the prefix, if no occasion has come before.
    pub(crate) fn put_settings_in_force(&mut self) {
        self.put_seed_in_force();
        self.put_processors_in_force();
    }

    /// Does so unless it has been done, or there is none.
    fn put_seed_in_force(&mut self) {
        let Perturbing { round, has_seeded, .. } = &mut self.rules.perturbing;
        let seed = round.seed;
        if seed != 0 && !std::mem::replace(has_seeded, true) {
            (self.rules.facts().on_new_seed)(self.vm, seed.into());
        }
    }

    /// Lets the running thread do nothing for so long, while the clock moves.
    pub(super) fn stall_here(&mut self, nanos: u64) {
        let describe = |_: &Vm| format!("stalls for {}", vm::describe_nanos(nanos));
        self.emit(Event::Phrase(&describe));
        if self.rules.is_reported() && self.rules.perturbing.needs.stall == 0 {
            self.rules.perturbing.needs.stalled = vec![self.vm.thread_name(self.vm.running.thread)];
        }
        self.stall(nanos);
    }

    fn pass_occasion_in_prefix(&mut self, perturbation: Perturbation) -> Outcome<()> {
        let is_allowed = self.rules.allowed(self.vm).contains(perturbation);
        let perturbing = &mut self.rules.perturbing;
        // No thread has a prefix to end while a class is initialised before the search.
        if is_allowed && perturbing.origin.is_none() && self.rules.is_in_prefix {
            perturbing.is_at_origin = true;
            self.vm.state.base.phase = Phase::Branched;
            return self.end_prefix();
        }
        if perturbing.round.ends_prefix.contains(perturbation) {
            return self.end_prefix();
        }
        perturbing.in_prefix.insert(perturbation);
        Ok(())
    }
}
