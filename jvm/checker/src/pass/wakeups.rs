//! Decides which waits may return for no reason.
//!
//! A thread that waits on a monitor in a proper loop tests its condition and waits again. So such a
//! wake-up is first tried out. If it leads back to the same state, it needs no move, and gives no
//! occasion for a round.

use execution::{Accesses, Move, Perturbation, SpuriousWakeups, Start, Stuck};
use mc_core::{Halt, StateId};
use vm::{Blocker, Suspension};

use super::Pass;

/// A wake-up that has been tried out in the state being expanded.
pub(super) struct Trial {
    thread: usize,
    /// What it has read, if it has changed nothing.
    reads: Option<Accesses>,
}

impl Pass {
    /// For a thread that has just been found stuck, and is left so.
    #[inline]
    pub(super) fn try_out_wakeup(&mut self, state: StateId, stuck: &Stuck) -> Result<(), Halt> {
        let Blocker::Notification { object } = stuck.blocker else { return Ok(()) };
        let (vm, rules) = (&self.execution.vm, &self.execution.rules);
        let is_open = match rules.is_in_force(Perturbation::SpuriousWakeup) {
            true => !vm.state.clock.has_woken_spuriously,
            false => !rules.notes.occasions.contains(Perturbation::SpuriousWakeup),
        };
        // Leaving the wait set before the monitor is free adds nothing to what `notify` may choose.
        let is_once = rules.semantics.spurious_wakeups == SpuriousWakeups::Once;
        if !stuck.is_direct || !is_once || !is_open || vm.monitor(object).0.is_some() {
            return Ok(());
        }
        let (thread, accesses) = (stuck.thread, rules.accesses.len());
        self.moves_made += 1;
        self.restore(state);
        // Whoever writes what it reads can end the wait, and the pruning must know that.
        self.execution.rules.footprint.is_on = self.pruning.is_looking_ahead;
        let suspension = self.execution.try_out_wakeup(&mut self.store, thread);
        self.execution.rules.footprint.is_on = false;
        let reads = self.execution.rules.accesses.split_off(accesses);
        let is_in_vain = matches!(suspension, Suspension::Blocked)
            && self.store.save(&self.execution.vm) == state;
        self.trials.push(Trial { thread, reads: is_in_vain.then_some(reads) });
        if is_in_vain {
            self.execution.rules.transition.has_progressed = false;
        } else {
            self.make_move(state, &Move::new(thread, Start::Run))?;
            self.execution.rules.accesses.split_off(accesses);
        }
        if self.pruning.is_looking_ahead {
            self.learn_move(&Move::new(thread, Start::Run), &Suspension::Blocked);
        }
        Ok(())
    }

    /// The threads whose wait a move may end for no reason, once all have been tried.
    #[inline]
    pub(super) fn spurious_wakers(&mut self, state: StateId, stuck: &[Stuck]) -> Vec<usize> {
        let rules = &mut self.execution.rules;
        // A read that races may see a moment that lies in no state.
        let races = |reads: &Accesses| {
            reads.iter().any(|read| rules.accesses.iter().any(|it| it.conflicts_with(read)))
        };
        let telling = self.trials.iter().filter(|it| it.reads.as_ref().is_none_or(races));
        let mut wakers = Vec::from_iter(telling.map(|it| it.thread));
        if !wakers.is_empty() {
            rules.notes.occasions.insert(Perturbation::SpuriousWakeup);
        }
        if !rules.is_in_force(Perturbation::SpuriousWakeup) {
            return Vec::new();
        }
        self.restore(state);
        let (vm, rules) = (&self.execution.vm, &self.execution.rules);
        let is_once = rules.semantics.spurious_wakeups == SpuriousWakeups::Once;
        let untried = stuck.iter().filter(|it| {
            !(is_once && matches!(it.blocker, Blocker::Notification { .. }))
                && it.blocker.allows_spurious_wakeup()
                && rules.may_wake_spuriously(vm, it.is_direct)
        });
        wakers.extend(untried.map(|it| it.thread));
        wakers
    }
}
