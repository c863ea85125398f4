//! Waits that give up without having parked, for an interrupt or a timeout of zero.
//!
//! Such a wait has made an offer, or let go of a lock, and takes that back. Others can use it in
//! between, so the step ends where the wait finds its reason to give up.

use jvm::Vm;

use super::steps;

/// These look at their deadline only after others can see them wait.
const LATE_LOOKERS: [&str; 4] = [
    "Exchanger",
    "LinkedTransferQueue",
    "locks/AbstractQueuedLongSynchronizer$ConditionObject",
    "locks/AbstractQueuedSynchronizer$ConditionObject",
];

/// To be called when a method of this class reads the clock.
pub fn look_at_deadline(vm: &mut Vm, class: &str) {
    if class.strip_prefix("java/util/concurrent/").is_some_and(|it| LATE_LOOKERS.contains(&it)) {
        vm.end_step();
    }
}

/// To be called when a thread looks at its own interrupt flag, and leaves it as it is.
pub(super) fn look_at_interrupt(vm: &mut Vm) {
    if vm.is_in_step() && vm.is_interrupted() && !steps::is_pool_bookkeeping(vm) {
        vm.end_step();
    }
}
