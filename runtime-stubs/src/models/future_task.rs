//! `FutureTask`. The wait in `get` has no queue: a thread cannot move until the task is done.
//! Starting the task is atomic, and so is completing it.

use vm::{Context, Operation, Outcome, Ref, Trap, TypedNative};

use super::parking::{
    DESCRIBING_THREADS, DUMPING_STACKS, READING_BLOCKERS, TAKING_A_STACK, await_lasting,
};
use super::permits::{PARKING, PARKING_UNSAFELY};
use super::{swallowed, thread_pool};
use crate::table::atomicity::Rule::{Atomic, Custom, OwnRegion};
use crate::table::atomicity::original_apart;
use crate::table::invalidation::Invalidation::{CallIf, Hazard};
use crate::table::methods::of;
use crate::table::roles::{REJECTION, WORKER_LOOP, is_working_for};
use crate::table::waits::{inside, parked_on};
use crate::table::{Model, UnderTest, receiver};

pub(super) const TASK: &str = "java/util/concurrent/FutureTask";

pub static MODEL: Model = Model::new(
    "future-task",
    "Nobody can tell that a thread which waits for a `FutureTask` has not parked.",
)
.rules(&[Custom(of(TASK, "awaitDone(ZJ)I"), || await_done.erase(), "without a queue")])
.invalidated_by(&[
    CallIf(of(TASK, "awaitDone(ZJ)I"), |cx, _| cx.is_interrupted(), "the waiter is interrupted"),
    READING_BLOCKERS,
    DUMPING_STACKS,
    TAKING_A_STACK,
    DESCRIBING_THREADS,
    PARKING,
    PARKING_UNSAFELY,
])
.waits(&[
    parked_on("FutureTask", "Future", "waits for {} that no thread will complete"),
    inside("CompletionService", "take", "Future", "waits for {} that no thread will complete"),
])
.under_test(UnderTest::DroppedFor(TASK));

pub static COMPLETION: Model =
    Model::new("future-completion", "Nobody sees the completion of a `FutureTask` half done.")
        .rules(&[
            OwnRegion(of(TASK, "set")),
            Custom(
                of(TASK, "setException"),
                || set_exception.erase(),
                "atomically, and apart from the caller",
            ),
            Atomic(of(TASK, "finishCompletion()V")),
        ])
        // To every other method, a task that is completing is done, or is waited for.
        .invalidated_by(&[Hazard(
            of(TASK, "toString"),
            |cx, it| {
                cx.raw_get::<i32>(receiver(it), "state") != NEW && !is_working_for(cx, REJECTION)
            },
            "the task is done, except for the message of a rejection",
        )])
        .under_test(UnderTest::Dropped);

pub static UNCANCELLED: Model = Model::new(
    "uncancelled-futures",
    "No task is cancelled before it is done, which could come between the checks of \
     `run`.",
)
.rules(&[
    Custom(of(TASK, "run()V"), || run.erase(), "atomically, up to the task's own code"),
    Custom(
        of("java/util/concurrent/Executors$RunnableAdapter", "call"),
        || call_adapted.erase(),
        "never atomically, if the task is the JDK's and has no model",
    ),
])
.invalidated_by(&[CallIf(
    of(TASK, "cancel(Z)Z"),
    |cx, arguments| cx.raw_get::<i32>(receiver(arguments), "state") == NEW,
    "the task is not done",
)])
.under_test(UnderTest::Dropped);

/// `FutureTask.state` before it is done.
pub const NEW: i32 = 0;
/// The states after this one are final, as far as `get` can tell.
const COMPLETING: i32 = 1;

fn await_done(cx: &mut Context, task: Ref, is_timed: bool, nanos: i64) -> Outcome<i32> {
    if !MODEL.holds(cx) {
        return Err(Trap::original());
    }
    let state = cx.raw_get::<i32>(task, "state");
    // The JDK lets a task that is completing finish, however late that is.
    let timeout = (is_timed && state != COMPLETING).then_some(nanos.max(0) as u64);
    if state == COMPLETING && cx.time_left().is_some() {
        cx.synchronize(Operation::Visible)?;
        cx.stop_timer();
    }
    await_lasting(cx, task, state > COMPLETING, timeout)?;
    Ok(state)
}

/// A `cancel` between the checks only leaves an interrupt behind, which a pool's worker clears.
fn run(cx: &mut Context) -> Outcome<()> {
    if UNCANCELLED.holds(cx) {
        return Err(Trap::original().atomically());
    }
    Err(original_apart(cx.is_in_region() && is_working_for(cx, WORKER_LOOP)))
}

fn set_exception(cx: &mut Context, task: Ref, throwable: Ref) -> Outcome<()> {
    swallowed::note_stored(cx, task, throwable)?;
    Err(original_apart(COMPLETION.holds(cx)))
}

/// A `Runnable` that has been made a `Callable`.
fn call_adapted(cx: &mut Context, adapter: Ref) -> Outcome<Ref> {
    let may_be_in_region = thread_pool::ends_regions(cx, cx.raw_get(adapter, "task"));
    Err(if may_be_in_region { Trap::original() } else { original_apart(false) })
}
