//! Waits that give up without having parked, for an interrupt or a timeout of zero.
//!
//! Such a wait has made an offer, or let go of a lock, and takes that back. Others can use it in
//! between, so the atomic region ends where the wait finds its reason to give up.

use vm::{Context, Natives, Outcome, Ref, Role, Trap};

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
pub fn before_reading_clock(cx: &mut Context) {
    if is_called_by(cx, READS_DEADLINE_LATE) {
        cx.end_region();
    }
}

fn is_interrupted(cx: &mut Context, thread: Ref) -> Outcome<bool> {
    if thread == cx.current_thread() && cx.is_interrupted() && is_in_waiting_region(cx) {
        cx.end_region();
    }
    Err(Trap::original())
}

pub fn register(natives: &mut Natives) {
    natives.class(THREAD).add("isInterrupted", "()Z", is_interrupted);
}
