//! Counted spins. Each round of one would be a state and changes nothing, so a method that spins is
//! told that there is one processor.

use vm::{Context, Natives, Outcome, Role, Trap};

use super::classes::{EXCHANGER, PHASER, TRANSFER_NODE};
use crate::table::methods::{Methods, all_of};
use crate::table::roles::{SPINNER, is_called_by};

pub const ROLES: &[(Role, Methods)] = &[
    (SPINNER, all_of(EXCHANGER)),
    (SPINNER, all_of(PHASER)),
    (SPINNER, all_of(TRANSFER_NODE).since(21)),
];

/// A spinner draws a number only to decide whether to ask for the number of processors again.
fn next_secondary_seed(cx: &mut Context) -> Outcome<i32> {
    if is_called_by(cx, SPINNER) { Ok(1) } else { Err(Trap::original()) }
}

pub fn register(natives: &mut Natives) {
    let random = "java/util/concurrent/ThreadLocalRandom";
    natives.class(random).add("nextSecondarySeed", "()I", next_secondary_seed);
}
