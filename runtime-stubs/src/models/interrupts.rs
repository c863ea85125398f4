//! Interrupts that come in the middle of an atomic region.

use vm::{Context, Mode, Outcome, Trap, TypedNative, Vm};

use super::classes::{POOL, THREAD};
use crate::table::Model;
use crate::table::atomicity::Rule::Custom;
use crate::table::invalidation::Invalidation::CallIf;
use crate::table::methods::of;
use crate::table::roles::{WORKER_LOOP, is_working_for};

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
.invalidated_by(&[CallIf(
    of(THREAD, "interrupted()Z"),
    |cx, _| is_in_waiting_region(cx) && cx.is_interrupted(),
    "it finds an interrupt in an atomic method, unless a worker is between two tasks",
)])
.roles(&[
    (WORKER_LOOP, of(POOL, "runWorker")),
    (WORKER_LOOP, of("java/util/concurrent/ForkJoinPool", "runWorker")),
]);

/// Whether the thread is in an atomic region that an interrupt could end. A worker between two
/// tasks is not, as its pool looks at the flag again before the next one.
pub(super) fn is_in_waiting_region(vm: &Vm) -> bool {
    vm.is_in_region() && !is_working_for(vm, WORKER_LOOP)
}

/// A wait that has seen no interrupt may still get what it is for after one has come, and then
/// returns with the flag set.
fn interrupted(cx: &mut Context) -> Outcome<bool> {
    if !is_in_waiting_region(cx) {
        return Err(Trap::original());
    }
    cx.announce_interrupt_flag(Mode::Read)?;
    let was_set = cx.take_interrupt()?;
    if !was_set && !UNINTERRUPTED.holds(cx) {
        cx.end_region();
    }
    Ok(was_set)
}
