//! `ThreadPoolExecutor` and the executors around it, as steps of their real code.
//!
//! The helpers that other threads see whole are always steps. While the program does not look at a
//! pool's statistics, so are `shutdown` and all that a worker does between two tasks, and so is
//! `execute` while it does not overlap a shutdown.

use jvm::{ANY_DESCRIPTOR, FieldRef, Mode, Natives, Outcome, Ref, Shortcut, Trap, Value, Vm};

use super::steps::{self, add_all, original_apart};
use super::{LOCK_SUPPORT, lingering};

pub(super) const HELPERS: Shortcut = Shortcut::reduction("thread-pool");

/// Nobody counts a pool's workers or tasks while it runs, or changes its sizes.
pub(super) const UNWATCHED: Shortcut = Shortcut::reduction("unwatched-pools");

/// No task is handed to a pool while another thread shuts it down.
pub(super) const ORDERLY: Shortcut = Shortcut::reduction("orderly-shutdown");

pub(super) const POOL: &str = "java/util/concurrent/ThreadPoolExecutor";

// Run states in a pool's `ctl`.
const SHUT_DOWN: i32 = 0;
const TERMINATED: i32 = 3 << 29;

/// The JDK's tasks that let other threads run before each effect that those can see.
const STEPPING_TASKS: [&str; 4] = [
    "java/util/concurrent/FutureTask",
    "java/util/concurrent/CompletableFuture$AsyncSupply",
    "java/util/concurrent/CompletableFuture$AsyncRun",
    "java/util/concurrent/CompletableFuture$Completion",
];

/// Whether a step may call the task's `run`.
pub(super) fn ends_steps(vm: &Vm, task: Ref) -> bool {
    let class = vm.class_of(task);
    !class.is_system || STEPPING_TASKS.iter().any(|&known| class.extends(known))
}

/// A volatile field that no step writes, and that stands for the start of a shutdown.
pub(super) fn shutdown_mark(vm: &Vm) -> Outcome<FieldRef> {
    Ok(vm.jdk_class(POOL)?.field_named("handler").expect("a pool has a handler"))
}

/// The queue shows the task before this has looked at the pool's state for the last time.
fn execute(vm: &mut Vm, pool: Ref, task: Ref) -> Outcome<()> {
    if lingering::is_wrapped(vm) {
        return Err(Trap::original().as_one_step());
    }
    let is_step =
        vm.assumes(UNWATCHED) && vm.assumes_unless_overlapped(ORDERLY, pool, shutdown_mark(vm)?)?;
    let arguments = [pool, task].map(Value::to_register);
    Err(if is_step { lingering::wrap(vm, "execute", &arguments) } else { original_apart(false) })
}

fn advance_run_state(vm: &mut Vm, pool: Ref) -> Outcome<()> {
    if vm.assumes(UNWATCHED) && vm.assumes(ORDERLY) {
        vm.access_field(pool, shutdown_mark(vm)?, Mode::Write)?;
    }
    Err(steps::original(vm, HELPERS))
}

/// It interrupts idle workers only, which no task can tell. `shutdownNow` is no step, since each
/// of its interrupts can be seen.
fn shutdown(vm: &mut Vm) -> Outcome<()> {
    Err(original_apart(vm.assumes(UNWATCHED)))
}

/// A pool without workers ends in its `shutdown`, but others can see it shut down before that.
fn try_terminate(vm: &mut Vm, pool: Ref) -> Outcome<()> {
    let is_in_shutdown = vm.frames().next().is_some_and(|caller| caller.method.name == "shutdown");
    if is_in_shutdown && control(vm, pool) == SHUT_DOWN {
        vm.end_step();
    }
    Err(steps::original(vm, HELPERS))
}

/// The run state in the high bits, and the number of workers in the others.
fn control(vm: &Vm, pool: Ref) -> i32 {
    vm.get(vm.get(pool, "ctl"), "value")
}

/// The step of a worker ends at `afterExecute`, which a subclass may not call.
fn run_worker(vm: &mut Vm, pool: Ref) -> Outcome<()> {
    Err(original_apart(vm.class_of(pool).is_system && vm.assumes(UNWATCHED)))
}

fn before_execute(vm: &mut Vm, _pool: Ref, _thread: Ref, task: Ref) -> Outcome<()> {
    if ends_steps(vm, task) { Ok(()) } else { vm.revoke(UNWATCHED) }
}

/// Moves a worker's count of tasks to its pool, so that states do not differ in who ran how many.
fn unlock_worker(vm: &mut Vm, worker: Ref) -> Outcome<()> {
    if vm.is_in_step() && vm.assumes(UNWATCHED) {
        let pool = vm.get(worker, "this$0");
        let total = vm.get::<i64>(pool, "completedTaskCount");
        if vm.class_of(pool).is_system {
            vm.set(pool, "completedTaskCount", total + vm.get::<i64>(worker, "completedTasks"));
            vm.set(worker, "completedTasks", 0_i64);
        }
    }
    Err(steps::original(vm, HELPERS))
}

/// Whether the running thread waits in an executor's `close`. That wakes once a day only to wait
/// again, which would hide a deadlock, so it gets no timeout.
pub(super) fn is_closing(vm: &Vm) -> bool {
    const EXECUTORS: [&str; 2] =
        ["java/util/concurrent/ExecutorService", "java/util/concurrent/ThreadPerTaskExecutor"];
    let mut library = vm.frames().map(|place| place.method).take_while(|it| it.class.is_system);
    library.any(|method| method.name == "close" && EXECUTORS.contains(&method.class.name))
}

fn park_nanos(vm: &mut Vm, blocker: Ref) -> Outcome<()> {
    if !is_closing(vm) {
        return Err(Trap::original());
    }
    let park = vm.jdk_method(LOCK_SUPPORT, "park", "(Ljava/lang/Object;)V")?;
    Err(Trap::tail_call(park, &[blocker.to_register()]))
}

/// For the methods that can see a worker between two tasks, or `execute` half done.
fn watch(vm: &mut Vm, pool: Ref) -> Outcome<()> {
    let has_ended = control(vm, pool) >= TERMINATED;
    let is_for_rejection =
        vm.frames().take(3).any(|it| it.method.class.name.ends_with("Executor$AbortPolicy"));
    if vm.is_shared(pool) && !has_ended && !is_for_rejection {
        vm.revoke(UNWATCHED)?;
    }
    Err(Trap::original())
}

pub fn register(natives: &mut Natives) {
    let helper = || steps::step(HELPERS);
    let mut pool = natives.class(POOL);
    pool.add("execute", ANY_DESCRIPTOR, execute)
        .add("advanceRunState", ANY_DESCRIPTOR, advance_run_state)
        .add("shutdown", ANY_DESCRIPTOR, shutdown)
        .add("tryTerminate", "()V", try_terminate)
        .add("runWorker", ANY_DESCRIPTOR, run_worker)
        .add("beforeExecute", ANY_DESCRIPTOR, before_execute)
        .add_raw("afterExecute", ANY_DESCRIPTOR, steps::after_switch())
        .add_raw("reject", ANY_DESCRIPTOR, steps::no_step());
    for watcher in [
        "allowCoreThreadTimeOut",
        "getActiveCount",
        "getCompletedTaskCount",
        "getLargestPoolSize",
        "getPoolSize",
        "getTaskCount",
        "setCorePoolSize",
        "setKeepAliveTime",
        "setMaximumPoolSize",
        "toString",
    ] {
        pool.add(watcher, ANY_DESCRIPTOR, watch);
    }
    let helpers = [
        "awaitTermination",
        "compareAndIncrementWorkerCount",
        "drainQueue",
        "getTask",
        "interruptIdleWorkers",
    ];
    add_all(natives, POOL, &helpers, helper);
    add_all(natives, POOL, &["ensurePrestart"], || steps::step(UNWATCHED));
    let worker = "java/util/concurrent/ThreadPoolExecutor$Worker";
    add_all(natives, worker, &["<init>", "lock", "interruptIfStarted"], helper);
    natives.class(worker).add("unlock", "()V", unlock_worker);
    natives.class(LOCK_SUPPORT).add("parkNanos", "(Ljava/lang/Object;J)V", park_nanos);

    // These check the pool's state, act, and check again.
    let scheduled = "java/util/concurrent/ScheduledThreadPoolExecutor";
    add_all(natives, scheduled, &["delayedExecute", "onShutdown"], steps::no_step);
    let task = "java/util/concurrent/ScheduledThreadPoolExecutor$ScheduledFutureTask";
    add_all(natives, task, &["run"], steps::no_step);
    let queue = "java/util/concurrent/ScheduledThreadPoolExecutor$DelayedWorkQueue";
    add_all(natives, queue, &["offer", "remove"], helper);

    let per_task = "java/util/concurrent/ThreadPerTaskExecutor";
    add_all(natives, per_task, &["start", "newThread", "tryTerminate"], helper);
    add_all(natives, per_task, &["taskComplete"], || steps::own_step(HELPERS));
}
