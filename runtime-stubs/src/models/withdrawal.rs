//! Waits that give up without having parked, for an interrupt or a timeout of zero.
//!
//! Such a wait has made an offer, or let go of a lock, and takes that back. Others can use it in
//! between, so the atomic region ends where the wait finds its reason to give up.

use jvm::{Natives, Outcome, Ref, Role, Trap, Vm};

use super::classes::{CONDITION, EXCHANGER, LONG_CONDITION, THREAD, TRANSFER_QUEUE};
use super::interrupts::is_in_waiting_region;
use crate::table::methods::{Methods, all_of};
use crate::table::roles::{READS_DEADLINE_LATE, is_called_by};

pub const ROLES: &[(Role, Methods)] = &[
    (READS_DEADLINE_LATE, all_of(EXCHANGER)),
    (READS_DEADLINE_LATE, all_of(TRANSFER_QUEUE)),
    (READS_DEADLINE_LATE, all_of(CONDITION)),
    (READS_DEADLINE_LATE, all_of(LONG_CONDITION)),
];

/// To be called when a native reads the clock.
pub fn before_reading_clock(vm: &mut Vm) {
    if is_called_by(vm, READS_DEADLINE_LATE) {
        vm.end_step();
    }
}

fn is_interrupted(vm: &mut Vm, thread: Ref) -> Outcome<bool> {
    if thread == vm.current_thread() && vm.is_interrupted() && is_in_waiting_region(vm) {
        vm.end_step();
    }
    Err(Trap::original())
}

pub fn register(natives: &mut Natives) {
    natives.class(THREAD).add("isInterrupted", "()Z", is_interrupted);
}
