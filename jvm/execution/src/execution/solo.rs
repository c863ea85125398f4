//! Finds the one thread of a state that can move, and runs it solo.

use mc_core::StateId;
use state::Store;
use vm::{Blocker, Ref, Suspension};

use super::Execution;
use crate::assumptions::{Assumption, Refinement};
use crate::bystanders::{Bystanders, Repetition};
use crate::perturbation::Perturbation;
use crate::transition::{Company, Move};
use crate::waits::Stuck;

/// A thread that has not blocked after so many calls and backward jumps counts as able to move.
const PROBING_TICKS: u64 = 32;

impl Execution {
    /// The thread of a state beside which all others are bystanders. It must depend on the state
    /// alone, or a path could not be followed again. This leaves no trace in the logs.
    pub fn find_soloist(&mut self, store: &mut Store, state: StateId) -> Option<usize> {
        let assumptions = &self.rules.assumptions;
        if !assumptions.allows_solo_runs() {
            return None;
        }
        store.restore(&mut self.vm, state);
        let steering = self.rules.steering.take();
        let was_logging = std::mem::take(&mut self.rules.footprint.is_on);
        let soloist = self.probe_all(store, state);
        (self.rules.steering, self.rules.footprint.is_on) = (steering, was_logging);
        soloist
    }

    /// [`Execution::make_move`]. It `is_solo` if [`Execution::find_soloist`] has last found its thread.
    #[inline]
    pub fn make_move_as(&mut self, is_solo: bool, store: &mut Store, chosen: &Move) -> Suspension {
        if !is_solo {
            return self.make_move(store, chosen);
        }
        self.begin_move(chosen);
        self.rules.transition.company = Company::Bystanders;
        self.rules.repetition = Repetition::default();
        self.rules.assumptions.note_use(Assumption::SOLO_RUNS.name());
        let suspension = self.finish_move(store, chosen.thread.into());
        if self.rules.long_solo_runs.count(self.rules.transition.merged) {
            self.rules.assumptions.refine(Refinement::CostlySolo);
        }
        suspension
    }

    fn probe_all(&mut self, store: &mut Store, state: StateId) -> Option<usize> {
        self.living_threads().nth(1)?;
        self.rules.bystanders.clear();
        let mut soloist = None;
        for thread in 0..self.vm.state.threads.len() {
            if !self.vm.has_thread(thread) {
                continue;
            }
            let awaited = self.awaited_by_bystander(thread);
            store.restore(&mut self.vm, state);
            match awaited {
                Some(awaited) => self.rules.bystanders.add(&self.vm, thread, awaited),
                None if soloist.replace(thread).is_some() => return None,
                None => {}
            }
        }
        soloist
    }

    /// [`Bystanders::awaited_by`], if the thread is a bystander.
    fn awaited_by_bystander(&mut self, thread: usize) -> Option<Ref> {
        let stuck = self.blocks_at_once(thread).then(|| self.stuck());
        let stuck = stuck.filter(|it| !self.may_wake_by_itself(it))?;
        let awaited = Bystanders::awaited_by(&self.vm, self.rules.facts(), &stuck)?;
        // What the probe has made is in no state, and out of everybody's reach.
        let is_own = self.rules.transition.has_made(&self.vm.state.heap, awaited);
        Some(if is_own { Ref::NULL } else { awaited })
    }

    fn blocks_at_once(&mut self, thread: usize) -> bool {
        self.begin_transition(thread, None);
        (self.rules.transition.is_probe, self.rules.transition.is_strict_probe) = (true, true);
        matches!(self.run_for(thread, PROBING_TICKS), Suspension::Blocked)
            && !self.rules.transition.has_progressed
            && self.rules.transition.picks_made == 0
    }

    fn may_wake_by_itself(&self, stuck: &Stuck) -> bool {
        let Self { vm, rules } = self;
        // A wake-up from the user's own `wait` is tried out in every state, and in every round.
        let is_tried_out = stuck.is_direct
            && matches!(stuck.blocker, Blocker::Notification { .. })
            && rules.allowed(vm).contains(Perturbation::SpuriousWakeup);
        is_tried_out
            || stuck.blocker.allows_spurious_wakeup()
                && rules.may_wake_spuriously(vm, stuck.is_direct)
            || rules.may_end_while_others_run(vm, stuck.timer)
    }
}
