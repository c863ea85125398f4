//! `ThreadPoolExecutor` and the executors around it, as atomic regions of their real code.
//!
//! [`shutdown`] has the regions that are right only while a pool keeps its workers.

use vm::{Context, Natives, Outcome, Ref, Role, Trap, TypedNative, Value, Vm};

use super::classes::{DELAYED_QUEUE, LOCK_SUPPORT, PER_TASK, POOL, SCHEDULER, SYNCHRONOUS_QUEUE};
use super::{callbacks, shutdown};
use crate::table::atomicity::Rule::{
    AfterSwitch, AfterSwitchIf, Atomic, Custom, NeverAtomic, OwnRegion,
};
use crate::table::atomicity::{original_apart, original_if};
use crate::table::invalidation::Invalidation::CallIf;
use crate::table::methods::{Methods, all_of, of};
use crate::table::roles::{
    EXECUTOR_CLOSE, REJECTION, WORKER_LOOP, is_called_within, is_working_for,
};
use crate::table::waits::inside;
use crate::table::{Model, UnderTest, receiver};

const WORKER: &str = "java/util/concurrent/ThreadPoolExecutor$Worker";

pub static HELPERS: Model = Model::new(
    "thread-pool",
    "Other threads see each of an executor's helper methods whole.",
)
.rules(&[
    Atomic(of(POOL, "awaitTermination compareAndIncrementWorkerCount interruptIdleWorkers")),
    Custom(of(POOL, "advanceRunState"), || advance_run_state.erase(), "atomically"),
    Custom(
        of(POOL, "tryTerminate()V"),
        || try_terminate.erase(),
        "atomically, if `orderly-shutdown` holds, unless it ends a pool that has no workers",
    ),
    Atomic(of(WORKER, "<init> lock interruptIfStarted")),
    Custom(of(WORKER, "unlock()V"), || unlock_worker.erase(), "atomically"),
    // These check the pool's state, act, and check again.
    NeverAtomic(of(SCHEDULER, "delayedExecute onShutdown")),
    NeverAtomic(of("java/util/concurrent/ScheduledThreadPoolExecutor$ScheduledFutureTask", "run")),
    Atomic(of(DELAYED_QUEUE, "offer remove")),
    Atomic(of(PER_TASK, "newThread tryTerminate").since(21)),
    OwnRegion(of(PER_TASK, "taskComplete").since(21)),
])
.never_invalidated("Each works under a lock, or takes effect in one write.")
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
    AfterSwitchIf(
        of(POOL, "addWorker"),
        follows_full_queue,
        "the queue was full and the pool can grow",
    ),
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

/// The daily timeout of these would hide a deadlock, so their waits get none.
pub const ROLES: &[(Role, Methods)] = &[
    (EXECUTOR_CLOSE, of("java/util/concurrent/ExecutorService", "close").since(21)),
    (EXECUTOR_CLOSE, of(PER_TASK, "close").since(21)),
];

// Run states in a pool's `ctl`.
const SHUT_DOWN: i32 = 0;
const STOPPED: i32 = 1 << 29;
const TERMINATED: i32 = 3 << 29;
const COUNT_MASK: i32 = (1 << 29) - 1;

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

/// Whether `execute` takes effect in one step, or in two if it adds a worker beyond the core.
///
/// Without core threads, it adds a worker if it finds none after queueing, and two callers can both
/// do so. A `SynchronousQueue` takes a task only if there is a worker.
pub(super) fn executes_at_once(vm: &Vm, pool: Ref) -> bool {
    (has_core(vm, pool) || hands_over(vm, pool)) && has_plain_order(vm, pool)
}

/// Whether a region may run the comparator of the pool's queue, if that has one.
pub(super) fn has_plain_order(vm: &Vm, pool: Ref) -> bool {
    let queue = vm.raw_get(pool, "workQueue");
    !vm.class_of(queue).extends("java/util/concurrent/PriorityBlockingQueue")
        || callbacks::may_sort(vm, vm.raw_get(queue, "comparator"), Ref::NULL)
}

/// Others can make room in a full queue, and take the last free worker, before this is added. A
/// `SynchronousQueue` has room only for an idle worker, which may as well be slow to come.
fn follows_full_queue(cx: &mut Context, arguments: &[u64]) -> bool {
    let (pool, is_core) = (receiver(arguments), bool::from_register(arguments[2]));
    let has_task = !Ref::from_register(arguments[1]).is_null();
    has_task
        && !is_core
        && !hands_over(cx, pool)
        && worker_count(cx, pool) < cx.raw_get::<i32>(pool, "maximumPoolSize")
}

fn advance_run_state(cx: &mut Context, pool: Ref) -> Outcome<()> {
    shutdown::announce_shrinking(cx, pool)?;
    Err(HELPERS.original(cx))
}

/// It finds the queue empty before it ends the pool, so only a task that comes late can tell.
fn try_terminate(cx: &mut Context, pool: Ref) -> Outcome<()> {
    // A pool without workers ends in its `shutdown`. Others can see it shut down before that, and a
    // second `shutdown` does not wait for the first to finish.
    if matches!(control(cx, pool), SHUT_DOWN | STOPPED) && !is_working_for(cx, WORKER_LOOP) {
        return Err(original_apart(false));
    }
    Err(original_if(HELPERS.holds(cx) && shutdown::ORDERLY.holds(cx)))
}

pub(super) fn is_running(vm: &Vm, pool: Ref) -> bool {
    control(vm, pool) < SHUT_DOWN
}

pub(super) fn worker_count(vm: &Vm, pool: Ref) -> i32 {
    control(vm, pool) & COUNT_MASK
}

pub(super) fn has_core(vm: &Vm, pool: Ref) -> bool {
    vm.raw_get::<i32>(pool, "corePoolSize") > 0
}

fn hands_over(vm: &Vm, pool: Ref) -> bool {
    vm.class_of(vm.raw_get(pool, "workQueue")).name == SYNCHRONOUS_QUEUE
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
