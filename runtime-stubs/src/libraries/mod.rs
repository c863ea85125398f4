//! What some well-known libraries need to run unchanged, as `docs/libraries.md` tells.

pub mod logback;
mod mock_calls;
pub mod mockito;

use jvm::{ANY_DESCRIPTOR, Natives, Outcome, Ref, Trap, Vm};

use crate::host::refuse;

/// Their code is part of its caller's step, as that of the JDK is.
pub const PACKAGES: &[&str] = &["org/mockito/", "net/bytebuddy/"];

/// Awaitility asks when a wait has timed out, only to name a cause. A deadlock is a violation of its
/// own, which the search has reported by then.
fn deadlocked_threads(vm: &mut Vm) -> Outcome<Ref> {
    let caller = vm.frames().next().map_or("", |place| place.method.class.name);
    if caller.starts_with("org/awaitility/") { Ok(Ref::NULL) } else { Err(Trap::original()) }
}

pub fn register(natives: &mut Natives) {
    logback::register(natives);
    mock_calls::register(natives);
    mockito::register(natives);
    // No probe runs, so the agent never starts.
    refuse(&mut natives.class("org/jacoco/agent/rt/RT"), &[(&["getAgent"], "JaCoCo's agent")]);
    natives.class("sun/management/ThreadImpl").add(
        "findDeadlockedThreads",
        ANY_DESCRIPTOR,
        deadlocked_threads,
    );
}
