//! Waits that give up without having parked, for an interrupt or a timeout of zero.
//!
//! Such a wait has made an offer, or let go of a lock, and takes that back. Others can use it in
//! between, so the step ends where the wait finds its reason to give up.

use jvm::{Natives, Outcome, Ref, Trap, Vm};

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

fn is_interrupted(vm: &mut Vm, thread: Ref) -> Outcome<bool> {
    let is_own_flag = vm.is_in_step() && thread == vm.current_thread();
    if is_own_flag && vm.is_interrupted() && !steps::is_pool_bookkeeping(vm) {
        vm.end_step();
    }
    Err(Trap::original())
}

pub fn register(natives: &mut Natives) {
    natives.class("java/lang/Thread").add("isInterrupted", "()Z", is_interrupted);
}
