//! Threads, their groups, their waits, looks at them, and the end of the program.

mod bean;
mod daemons;
mod deadlocks;
mod ending;
mod holdings;
mod rest;
mod stacks;
pub mod thread;
mod thread_group;
pub mod totals;
pub mod waits;

pub use holdings::{held_objects, is_opaque};
pub use rest::{await_rest, has_company};
use vm::{Context, Natives, Outcome, Trap};

pub fn register(natives: &mut Natives) {
    bean::register(natives);
    deadlocks::register(natives);
    ending::register(natives);
    stacks::register(natives);
    totals::register(natives);
    thread::register(natives);
    thread_group::register(natives);
    waits::register(natives);
}

/// Runs the JDK's own code atomically. It is for the bookkeeping of threads, whose inner locks and
/// counters the program cannot see.
fn atomically(_: &mut Context) -> Outcome<()> {
    Err(Trap::original().atomically())
}
