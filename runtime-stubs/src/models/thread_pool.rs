//! `ThreadPoolExecutor` and the executors around it, as atomic regions of their real code.

use vm::{Context, FieldRef, Mode, Natives, Outcome, Ref, Role, Trap, TypedNative, Value, Vm};

use super::classes::{LOCK_SUPPORT, POOL};
use super::lingering::{self, LINGERING};
use crate::table::atomicity::Rule::{AfterSwitch, Atomic, Custom, NeverAtomic, OwnRegion};
use crate::table::atomicity::original_apart;
use crate::table::invalidation::Invalidation::{CallIf, Overlap};
use crate::table::methods::{Methods, all_of, of};
use crate::table::roles::{
    EXECUTOR_CLOSE, LINGERING_WRAPPER, POOL_SHUTDOWN, REJECTION, is_called_by, is_called_within,
    is_working_for,
};
use crate::table::waits::inside;
use crate::table::{Model, UnderTest, receiver};

const WORKER: &str = "java/util/concurrent/ThreadPoolExecutor$Worker";
const PER_TASK: &str = "java/util/concurrent/ThreadPerTaskExecutor";

pub static HELPERS: Model =
    Model::new("thread-pool", "Other threads see each of an executor's helper methods whole.")
        .rules(&[
            Atomic(of(
                POOL,
                "awaitTermination compareAndIncrementWorkerCount drainQueue getTask \
     interruptIdleWorkers",
            )),
            Custom(of(POOL, "advanceRunState"), || advance_run_state.erase(), "atomically"),
            Custom(
                of(POOL, "tryTerminate()V"),
                || try_terminate.erase(),
                "atomically; in the `shutdown` of a pool without workers, after a switch",
            ),
            Atomic(of(WORKER, "<init> lock interruptIfStarted")),
            Custom(of(WORKER, "unlock()V"), || unlock_worker.erase(), "atomically"),
            // These check the pool's state, act, and check again.
            NeverAtomic(of(
                "java/util/concurrent/ScheduledThreadPoolExecutor",
                "delayedExecute onShutdown",
            )),
            NeverAtomic(of(
                "java/util/concurrent/ScheduledThreadPoolExecutor$ScheduledFutureTask",
                "run",
            )),
            Atomic(of(
                "java/util/concurrent/ScheduledThreadPoolExecutor$DelayedWorkQueue",
                "offer remove",
            )),
            Atomic(of(PER_TASK, "start newThread tryTerminate").since(21)),
            OwnRegion(of(PER_TASK, "taskComplete").since(21)),
        ])
        .never_invalidated("Each works under a lock, or takes effect in one write.")
        .roles(&[(POOL_SHUTDOWN, of(POOL, "shutdown"))])
        .waits(&[
            inside(
                "ThreadPoolExecutor",
                "getTask",
                "pool",
                "is an idle worker of {} that has not been shut down",
            ),
            inside("Executor", "awaitTermination", "pool", "waits for {} to terminate"),
        ])
        .under_test(UnderTest::Dropped);

pub static UNWATCHED: Model = Model::new(
    "unwatched-pools",
    "Nobody counts a pool's workers or tasks while it runs, or changes its sizes.",
)
.rules(&[
    Custom(
        of(POOL, "runWorker"),
        || run_worker.erase(),
        "atomically between two tasks, unless the pool is a subclass",
    ),
    Custom(of(POOL, "beforeExecute"), || Box::new(|_, _| Ok(0)), "not at all, as it is empty"),
    AfterSwitch(of(POOL, "afterExecute")),
    // It interrupts idle workers only, which no task can tell. Each interrupt of `shutdownNow` can
    // be seen.
    OwnRegion(of(POOL, "shutdown")),
    Atomic(of(POOL, "ensurePrestart")),
])
.invalidated_by(&[
    CallIf(
        of(
            POOL,
            "allowCoreThreadTimeOut getActiveCount getCompletedTaskCount getLargestPoolSize \
     getPoolSize getTaskCount setCorePoolSize setKeepAliveTime setMaximumPoolSize \
     toString",
        ),
        watches_running_pool,
        "threads share the pool and it has not ended, except for the message of a rejection",
    ),
    CallIf(
        of(POOL, "beforeExecute"),
        |cx, arguments| !ends_regions(cx, Ref::from_register(arguments[2])),
        "the task is the JDK's and has no model",
    ),
])
.roles(&[(REJECTION, all_of("java/util/concurrent/ThreadPoolExecutor$AbortPolicy"))])
.under_test(UnderTest::Dropped);

pub static ORDERLY: Model = Model::new(
    "orderly-shutdown",
    "No task is handed to a pool while another thread shuts it down.",
)
.rules(&[
    Custom(of(POOL, "execute"), || execute.erase(), "atomically, if `unwatched-pools` holds too"),
    NeverAtomic(of(POOL, "reject")),
])
.invalidated_by(&[Overlap(of(POOL, "execute"), "a shutdown")])
.roles(&[(LINGERING_WRAPPER, all_of(LINGERING.0))])
.under_test(UnderTest::Dropped);

/// The daily timeout of these would hide a deadlock, so their waits get none.
pub const ROLES: &[(Role, Methods)] = &[
    (EXECUTOR_CLOSE, of("java/util/concurrent/ExecutorService", "close").since(21)),
    (EXECUTOR_CLOSE, of(PER_TASK, "close").since(21)),
];

// Run states in a pool's `ctl`.
const SHUT_DOWN: i32 = 0;
const TERMINATED: i32 = 3 << 29;

/// The JDK's tasks that let other threads run before each effect that those can see.
const MODELLED_TASKS: [&str; 4] = [
    "java/util/concurrent/FutureTask",
    "java/util/concurrent/CompletableFuture$AsyncSupply",
    "java/util/concurrent/CompletableFuture$AsyncRun",
    "java/util/concurrent/CompletableFuture$Completion",
];

/// Whether an atomic region may call the task's `run`.
pub(super) fn ends_regions(vm: &Vm, task: Ref) -> bool {
    let class = vm.class_of(task);
    !class.is_system || MODELLED_TASKS.iter().any(|&known| class.extends(known))
}

/// A volatile field that no atomic region writes, and that stands for the start of a shutdown.
pub(super) fn shutdown_mark(vm: &Vm) -> Outcome<FieldRef> {
    Ok(vm.jdk_class(POOL)?.field_named("handler").expect("a pool has a handler"))
}

/// The queue shows the task before this has looked at the pool's state for the last time.
fn execute(cx: &mut Context, pool: Ref, task: Ref) -> Outcome<()> {
    if is_called_by(cx, LINGERING_WRAPPER) {
        return Err(Trap::original().atomically());
    }
    let is_atomic =
        UNWATCHED.holds(cx) && ORDERLY.holds_unless_overlapped(cx, pool, shutdown_mark(cx)?)?;
    let arguments = [pool, task].map(Value::to_register);
    Err(if is_atomic { lingering::wrap(cx, "execute", &arguments) } else { original_apart(false) })
}

fn advance_run_state(cx: &mut Context, pool: Ref) -> Outcome<()> {
    if UNWATCHED.holds(cx) && ORDERLY.holds(cx) {
        cx.announce_field(pool, shutdown_mark(cx)?, Mode::Write)?;
    }
    Err(HELPERS.original(cx))
}

/// A pool without workers ends in its `shutdown`, but others can see it shut down before that.
fn try_terminate(cx: &mut Context, pool: Ref) -> Outcome<()> {
    if is_called_by(cx, POOL_SHUTDOWN) && control(cx, pool) == SHUT_DOWN {
        cx.end_region();
    }
    Err(HELPERS.original(cx))
}

/// The run state in the high bits, and the number of workers in the others.
fn control(vm: &Vm, pool: Ref) -> i32 {
    vm.raw_get(vm.raw_get(pool, "ctl"), "value")
}

/// The region of a worker ends at `afterExecute`, which a subclass may not call.
fn run_worker(cx: &mut Context, pool: Ref) -> Outcome<()> {
    Err(original_apart(cx.class_of(pool).is_system && UNWATCHED.holds(cx)))
}

/// Moves a worker's count of tasks to its pool, so that states do not differ in who ran how many.
fn unlock_worker(cx: &mut Context, worker: Ref) -> Outcome<()> {
    if cx.is_in_region() && UNWATCHED.holds(cx) {
        let pool = cx.raw_get(worker, "this$0");
        let total = cx.raw_get::<i64>(pool, "completedTaskCount");
        if cx.class_of(pool).is_system {
            let own = cx.raw_get::<i64>(worker, "completedTasks");
            cx.raw_set(pool, "completedTaskCount", total + own);
            cx.raw_set(worker, "completedTasks", 0_i64);
        }
    }
    Err(HELPERS.original(cx))
}

fn park_nanos(cx: &mut Context, blocker: Ref) -> Outcome<()> {
    if !is_working_for(cx, EXECUTOR_CLOSE) {
        return Err(Trap::original());
    }
    let park = cx.jdk_method(LOCK_SUPPORT, "park", "(Ljava/lang/Object;)V")?;
    Err(Trap::tail_call(park, &[blocker.to_register()]))
}

/// Whether a call can see a worker between two tasks, or `execute` half done.
fn watches_running_pool(cx: &mut Context, arguments: &[u64]) -> bool {
    let pool = receiver(arguments);
    cx.is_shared(pool) && control(cx, pool) < TERMINATED && !is_called_within(cx, 3, REJECTION)
}

pub fn register(natives: &mut Natives) {
    natives.class(LOCK_SUPPORT).add("parkNanos", "(Ljava/lang/Object;J)V", park_nanos);
}
