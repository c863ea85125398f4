//! Interrupts that come in the middle of an atomic region.

use vm::{Context, Mode, Outcome, Trap, TypedNative, Vm};

use super::classes::{FORK_JOIN_POOL, LOCKS, POOL, THREAD};
use super::shutdown::UNSTOPPED;
use crate::table::Model;
use crate::table::atomicity::Rule::Custom;
use crate::table::atomicity::original_apart;
use crate::table::invalidation::Invalidation::{CallIf, Hazard};
use crate::table::methods::of;
use crate::table::roles::{TASK_FETCH, WORKER_LOOP, is_working_for};

pub static UNINTERRUPTED: Model = Model::new(
    "uninterrupted-steps",
    "No atomic method finds its thread interrupted. An interrupt that comes just after \
     the method has looked for one is then as good as one that comes after the whole \
     method.",
)
.rules(&[Custom(
    of(THREAD, "interrupted()Z"),
    || interrupted.erase(),
    "without the assumption, other threads may run after it has found no interrupt",
)])
.invalidated_by(&[
    CallIf(of(THREAD, "interrupted()Z"), finds_interrupt, FINDS_INTERRUPT),
    Hazard(of(LOCKS, "awaitSignal"), finds_interrupt, FINDS_INTERRUPT),
])
.roles(&[(WORKER_LOOP, of(POOL, "runWorker")), (WORKER_LOOP, of(FORK_JOIN_POOL, "runWorker"))]);

const FINDS_INTERRUPT: &str =
    "it finds an interrupt in an atomic method, unless a worker is between two tasks";

fn finds_interrupt(cx: &mut Context, _: &[u64]) -> bool {
    cx.is_interrupted() && is_in_waiting_region(cx)
}

/// Whether the thread is in an atomic region that an interrupt could end. A worker between two
/// tasks is not, as its pool looks at the flag again before the next one.
pub(super) fn is_in_waiting_region(vm: &Vm) -> bool {
    vm.is_in_region() && !is_working_for(vm, WORKER_LOOP)
}

/// A wait that has seen no interrupt may still get what it is for after one has come, and then
/// returns with the flag set.
fn interrupted(cx: &mut Context) -> Outcome<bool> {
    if !is_in_waiting_region(cx) {
        // A worker that is past this test can still take a task from a pool that has been stopped.
        let is_apart = is_working_for(cx, TASK_FETCH) && !UNSTOPPED.holds(cx);
        return Err(if is_apart { original_apart(false) } else { Trap::original() });
    }
    cx.announce_interrupt_flag(Mode::Read)?;
    let was_set = cx.take_interrupt()?;
    if !was_set && !UNINTERRUPTED.holds(cx) {
        cx.end_region();
    }
    Ok(was_set)
}
