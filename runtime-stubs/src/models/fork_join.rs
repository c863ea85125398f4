//! `ForkJoinPool`. All that it does between two tasks is one step: queueing, stealing, helping and
//! resting.

use jvm::{ANY_DESCRIPTOR, Natives, Outcome, Ref, Shortcut, Trap, Vm};

use super::steps::{self, add_all};

pub(super) const MODEL: Shortcut = Shortcut::reduction("fork-join-pool");

const POOL: &str = "java/util/concurrent/ForkJoinPool";
const TASK: &str = "java/util/concurrent/ForkJoinTask";

/// A pool without workers ends in this call, but others can see it shut down before that.
fn try_terminate(vm: &mut Vm, pool: Ref) -> Outcome<()> {
    let queues = vm.get::<Ref>(pool, "queues");
    let has_owner = |queue: Ref| !queue.is_null() && !vm.get::<Ref>(queue, "owner").is_null();
    let has_workers = !queues.is_null() && vm.elements(queues).into_iter().any(has_owner);
    Err(if has_workers { steps::original(vm, MODEL) } else { Trap::original() })
}

pub fn register(natives: &mut Natives) {
    let between_tasks = [
        "compensatedBlock",
        "deregisterWorker",
        "externalPush",
        "externalSubmit",
        "helpAsyncBlocker",
        "helpComplete",
        "helpQuiescePool",
        "poolSubmit",
        "registerWorker",
        "runWorker",
    ];
    add_all(natives, POOL, &between_tasks, || steps::step(MODEL));
    let statistics = [
        "getActiveThreadCount",
        "getPoolSize",
        "getQueuedSubmissionCount",
        "getQueuedTaskCount",
        "getRunningThreadCount",
        "getStealCount",
        "hasQueuedSubmissions",
        "isQuiescent",
    ];
    add_all(natives, POOL, &statistics, || steps::revoking(&[MODEL]));
    natives.class(POOL).add("tryTerminate", ANY_DESCRIPTOR, try_terminate);
    add_all(natives, TASK, &["awaitDone", "fork", "setDone"], || steps::step(MODEL));
    add_all(natives, TASK, &["doExec"], steps::no_step);
}
