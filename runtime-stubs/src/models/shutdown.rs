//! The moments at which an executor loses its workers or stops taking tasks.
//!
//! Each way to hand over a task checks the executor's state, acts, and may check again. While that
//! state only gains workers, no thread can come between those steps to any effect.

use execution::checking;
use vm::{Context, FieldRef, Mode, Outcome, Ref, Trap, TypedNative, Value, Vm};

use super::classes::{
    BLOCKING_QUEUE, DELAYED_QUEUE, FORK_JOIN_POOL, PER_TASK, POOL, SCHEDULER, SYNCHRONOUS_QUEUE,
};
use super::lingering::{self, LINGERING};
use super::thread_pool::{self, HELPERS, UNWATCHED};
use crate::table::atomicity::Rule::{Atomic, Custom, NeverAtomic};
use crate::table::atomicity::{original_apart, original_if};
use crate::table::invalidation::Invalidation::{Hazard, Overlap};
use crate::table::methods::{all_of, of};
use crate::table::roles::{
    LINGERING_WRAPPER, TASK_FETCH, WORKER_LOOP, is_called_by, is_working_for,
};
use crate::table::{Model, UnderTest, receiver};

const SHRINKING: &str = "a shutdown, or a worker that retires or fails";

pub static ORDERLY: Model = Model::new(
    "orderly-shutdown",
    "No task is handed to an executor while another thread shuts it down, or while a worker leaves \
     it.",
)
.rules(&[
    Custom(
        of(POOL, "execute"),
        || execute.erase(),
        "atomically, if `unwatched-pools` holds too and the pool has core threads or a \
         `SynchronousQueue`",
    ),
    Custom(
        of(POOL, "ensurePrestart"),
        || ensure_prestart.erase(),
        "atomically, if `unwatched-pools` holds too and the pool has core threads",
    ),
    NeverAtomic(of(POOL, "reject")),
    Custom(of(POOL, "getTask"), || get_task.erase(), "atomically, if `unstopped-pools` holds too"),
    Custom(of(POOL, "compareAndDecrementWorkerCount"), || retire.erase(), "after a switch"),
    Custom(
        of(POOL, "processWorkerExit"),
        || process_worker_exit.erase(),
        "as part of the worker's region, unless the worker may be replaced",
    ),
    Custom(of(PER_TASK, "start").since(21), || start_thread.erase(), "atomically"),
    Custom(
        of(PER_TASK, "tryShutdownAndTerminate").since(21),
        || shut_down.erase(),
        "as it is, while the search looks for an overlap",
    ),
])
.invalidated_by(&[
    Overlap(of(POOL, "execute ensurePrestart"), SHRINKING),
    Overlap(of(PER_TASK, "start").since(21), "a shutdown"),
    Overlap(of(FORK_JOIN_POOL, "externalSubmit"), "a shutdown"),
    Overlap(of(FORK_JOIN_POOL, "poolSubmit").since(21), "a shutdown"),
    Hazard(
        of(POOL, "allowCoreThreadTimeOut setCorePoolSize setKeepAliveTime setMaximumPoolSize"),
        |cx, arguments| thread_pool::worker_count(cx, receiver(arguments)) > 0,
        "the pool has workers",
    ),
    Hazard(
        of(POOL, "addWorkerFailed"),
        |cx, arguments| thread_pool::is_running(cx, receiver(arguments)),
        "the pool is running, so that its factory must have failed",
    ),
])
.roles(&[(LINGERING_WRAPPER, all_of(LINGERING.0))])
.under_test(UnderTest::Dropped);

/// A worker that has found the pool running can take a task after `shutdownNow` has begun. That is
/// as good as taking it just before, except to one who looks at the queue in between.
pub static UNSTOPPED: Model = Model::new(
    "unstopped-pools",
    "No pool is stopped while the program can see tasks in its queue.",
)
.rules(&[Atomic(of(POOL, "drainQueue"))])
.invalidated_by(&[
    Hazard(of(POOL, "shutdownNow"), may_show_tasks, "the queue may hold tasks"),
    Hazard(
        of(SCHEDULER, "getQueue"),
        |cx, arguments| cx.is_shared(receiver(arguments)),
        "threads share the pool",
    ),
])
.roles(&[(TASK_FETCH, of(POOL, "getTask"))])
.under_test(UnderTest::Dropped);

/// A field that the executor's own code does not change. A write of it stands for a shutdown, and a
/// read for the handing over of a task.
pub(super) fn mark(vm: &Vm, executor: Ref) -> FieldRef {
    let mut classes = vm.class_of(executor).lineage();
    let field = classes.find_map(|class| match class.name {
        POOL => class.field_named("handler"),
        PER_TASK | FORK_JOIN_POOL => class.field_named("factory"),
        _ => None,
    });
    field.expect("it is one of the JDK's executors")
}

/// To be called before an executor is handed a task.
pub(super) fn is_orderly(cx: &mut Context, executor: Ref) -> Outcome<bool> {
    ORDERLY.holds_unless_overlapped(cx, executor, mark(cx, executor))
}

/// To be called before a `ThreadPoolExecutor` is shut down, or loses a worker.
pub(super) fn announce_shrinking(cx: &mut Context, pool: Ref) -> Outcome<()> {
    if ORDERLY.holds(cx) { cx.announce_field(pool, mark(cx, pool), Mode::Write) } else { Ok(()) }
}

/// To be called before any other executor is shut down.
pub(super) fn announce(cx: &mut Context, executor: Ref) -> Outcome<()> {
    let mark = mark(cx, executor);
    if ORDERLY.holds(cx) { checking(cx).feign_write(executor, mark) } else { Ok(()) }
}

/// The queue shows the task before this has looked at the pool's state for the last time, so it
/// lingers.
fn execute(cx: &mut Context, pool: Ref, task: Ref) -> Outcome<()> {
    if is_called_by(cx, LINGERING_WRAPPER) {
        return Err(original_if(UNWATCHED.holds(cx) && thread_pool::executes_at_once(cx, pool)));
    }
    let arguments = [pool, task].map(Value::to_register);
    Err(match is_orderly(cx, pool)? {
        true => lingering::wrap(cx, "execute", &arguments),
        false => original_apart(false),
    })
}

/// It takes effect when it counts a core worker. Without those, two callers can each add a worker.
fn ensure_prestart(cx: &mut Context, pool: Ref) -> Outcome<()> {
    let has_core = thread_pool::has_core(cx, pool);
    // A worker that queues its periodic task again keeps the pool from ending meanwhile.
    let is_repeating = has_core && is_working_for(cx, WORKER_LOOP);
    let is_orderly = if is_repeating { ORDERLY.holds(cx) } else { is_orderly(cx, pool)? };
    Err(original_if(is_orderly && has_core && UNWATCHED.holds(cx)))
}

/// It acts on one look at the pool's state. An orderly shutdown after that look interrupts the wait
/// that follows, and the worker looks again.
fn get_task(cx: &mut Context, pool: Ref) -> Outcome<Ref> {
    let is_calm = HELPERS.holds(cx) && ORDERLY.holds(cx) && UNSTOPPED.holds(cx);
    Err(original_if(is_calm && thread_pool::has_plain_order(cx, pool)))
}

/// The search compares no move in which a wait expires with the others, so this takes its own.
fn retire(cx: &mut Context, pool: Ref) -> Outcome<bool> {
    cx.end_region();
    announce_shrinking(cx, pool)?;
    Err(Trap::original())
}

/// Two workers that leave together can each add a replacement.
fn process_worker_exit(cx: &mut Context, pool: Ref, _worker: Ref, has_failed: bool) -> Outcome<()> {
    if has_failed {
        announce_shrinking(cx, pool)?;
    }
    let may_be_replaced =
        has_failed || thread_pool::is_running(cx, pool) && thread_pool::has_core(cx, pool);
    Err(if ORDERLY.holds(cx) && !may_be_replaced {
        Trap::original()
    } else {
        original_apart(false)
    })
}

/// It lists the thread before it looks at the state, and so can hold up the end of an executor that
/// then rejects it.
fn start_thread(cx: &mut Context, executor: Ref) -> Outcome<Ref> {
    Err(original_if(is_orderly(cx, executor)?))
}

fn shut_down(cx: &mut Context, executor: Ref) -> Outcome<()> {
    announce(cx, executor)?;
    Err(Trap::original())
}

fn may_show_tasks(cx: &mut Context, arguments: &[u64]) -> bool {
    let queue = cx.raw_get(receiver(arguments), "workQueue");
    match cx.class_of(queue).name {
        // Only `getQueue` gives the program a scheduler's queue.
        SYNCHRONOUS_QUEUE | DELAYED_QUEUE => false,
        BLOCKING_QUEUE => cx.raw_get::<i32>(cx.raw_get(queue, "count"), "value") > 0,
        "java/util/concurrent/ArrayBlockingQueue" => cx.raw_get::<i32>(queue, "count") > 0,
        _ => true,
    }
}
