//! Lets the driver of a test wait for the threads that the test has started.

use vm::{Blocker, Context, Outcome, Timer, Vm};

/// Whether another thread is alive.
pub fn has_company(vm: &Vm) -> bool {
    vm.state.threads.iter().filter(|it| it.is_alive()).count() > 1
}

/// Waits until so much time has plainly passed, which it does only while every other thread rests.
pub fn await_rest(cx: &mut Context, nanos: u64) -> Outcome<()> {
    if cx.time_left().is_none() {
        cx.start_timer(Timer::Limit(nanos))?;
    }
    cx.await_wakeup(Blocker::Sleep, None).map(drop)
}
