//! How many processors there are, and the virtual threads that find none free.
//!
//! Before JDK 24, a virtual thread that waits for a monitor, or while it holds one, is *pinned*: it
//! keeps its carrier. When all carriers are kept so, no other virtual thread can start or go on.

use vm::{Blocker, Outcome, Status, Vm, jvmti};

use super::Checking;
use crate::assumptions::Assumption;
use crate::notes::Premise;
use crate::perturbation::Perturbation;

/// Under [`Perturbation::Processors`].
const MORE_PROCESSORS: u32 = 4;

impl Checking<'_> {
    /// Their number, for a program that depends on it.
    pub fn processors(&mut self) -> Outcome<u32> {
        if self.occasion(Perturbation::Processors)? {
            self.put_processors_in_force();
            self.perturbed(Perturbation::Processors);
        }
        if self.vm.is_booted() && !self.vm.launch().may_vary_processors {
            self.rules.notes.premises.insert(Premise::Processors);
        }
        Ok(self.processor_count())
    }

    /// Their number so far, which gives no occasion.
    pub fn processor_count(&self) -> u32 {
        match self.rules.perturbing.has_more_processors {
            true => MORE_PROCESSORS,
            false => self.vm.launch().processors,
        }
    }

    /// Does so unless it has been done, or the round has no more of them.
    pub(super) fn put_processors_in_force(&mut self) {
        if self.rules.is_in_force(Perturbation::Processors)
            && !std::mem::replace(&mut self.rules.perturbing.has_more_processors, true)
        {
            (self.rules.facts().on_more_processors)(self.vm, MORE_PROCESSORS);
        }
    }

    /// For the running thread, which is about to block. Carriers run out only after a wait that
    /// some virtual thread may have to end, and only then does it matter who is at rest.
    pub(super) fn note_pinning(&mut self, blocker: Blocker) -> Outcome<()> {
        let (vm, can_pin) = (&*self.vm, self.rules.facts().can_pin);
        let may_last = can_pin(vm, vm.current_thread())
            && match blocker {
                Blocker::Monitor { owner, .. } => {
                    vm.has_thread(owner) && !can_pin(vm, vm.state.threads[owner].status.object)
                }
                _ => !is_compensated(vm, vm.status()) && cannot_unmount(vm, vm.running.thread),
            };
        if !may_last || !self.assumes(Assumption::FREE_CARRIERS) {
            return Ok(());
        }
        let states = self.invalidate(Assumption::UNOBSERVED_THREAD_STATES);
        self.invalidate(Assumption::FREE_CARRIERS).and(states)
    }

    /// For a virtual thread whose transition is about to begin. If it needs a carrier and there is
    /// none, this returns how many there are.
    pub(crate) fn lacks_carrier(&mut self, thread: usize) -> Option<usize> {
        if !self.is_searching() || self.assumes(Assumption::FREE_CARRIERS) {
            return None;
        }
        let (vm, facts) = (&*self.vm, self.rules.facts());
        let shown = self.rules.transition.shown_status;
        let is_new = matches!(&vm.stack_of(thread).frames[..], [only] if only.pc == 0);
        let is_waiting = shown != 0 && !is_compensated(vm, &vm.state.threads[thread].status);
        if !is_new && (!is_waiting || is_pinned(vm, thread, shown)) {
            return None;
        }
        let pinned = vm.state.threads.iter().enumerate().filter(|(number, it)| {
            it.is_alive()
                && (facts.can_pin)(vm, it.status.object)
                && is_pinned(vm, *number, it.status.shown)
        });
        let pinned = pinned.count();
        self.rules.footprint.log_total_between_moves();
        let carriers = match (facts.fixed_carriers)(self.vm.launch()) {
            Some(carriers) => carriers,
            None if pinned < self.vm.launch().processors as usize => return None,
            None => self.processors().expect("an occasion ends only a prefix"),
        };
        Some(carriers as usize).filter(|&carriers| pinned >= carriers)
    }
}

/// `shown` is what `getState` shows of the thread.
fn is_pinned(vm: &Vm, thread: usize, shown: u32) -> bool {
    shown != 0
        && !is_compensated(vm, &vm.state.threads[thread].status)
        && (shown == jvmti::BLOCKED || cannot_unmount(vm, thread))
}

/// The JDK adds a carrier for as long as a thread is in `Object.wait`. A `join` waits on the other
/// thread's monitor only here, where a virtual thread is an ordinary one.
fn is_compensated(vm: &Vm, status: &Status) -> bool {
    status.wait.is_some_and(|wait| !vm.is_instance(wait.object, vm.program.core().thread))
}

/// Whether it holds a monitor, or is in a class initialiser. A frame keeps each object that it has
/// locked, to unlock it.
fn cannot_unmount(vm: &Vm, thread: usize) -> bool {
    let stack = vm.stack_of(thread);
    let mut is_holding = false;
    for depth in 0..stack.frames.len() {
        stack.for_each_reference(depth, |object| {
            is_holding |= !object.is_null()
                && vm.monitor(object).0 == Some(thread)
                && !vm.is_instance(object, vm.program.core().thread);
        });
    }
    is_holding || stack.places().any(|place| place.method.name == "<clinit>")
}
