//! `ForkJoinPool`. What it does between two tasks is atomic: queueing, stealing and helping. Other
//! threads may run where a task can be lost or missed.
//!
//! Its real code has no end of states, as a worker draws a new number for each scan. A thread that
//! loses a race in there moves on to another queue, which can change who runs which task. No check
//! rules that out, so a proof names these regions as a premise.

use execution::{Premise, checking};
use vm::{Context, Outcome, Ref, Trap, TypedNative, Vm};

use super::classes::{FORK_JOIN_POOL as POOL, LOCK_SUPPORT};
use super::shutdown;
use crate::table::atomicity::Rule::{AfterSwitch, AfterSwitchIf, Atomic, Custom, NeverAtomic};
use crate::table::atomicity::original_if;
use crate::table::invalidation::Invalidation::Observer;
use crate::table::methods::of;
use crate::table::waits::{inside, parked_on};
use crate::table::{Model, UnderTest, receiver};

const IF_ORDERLY: &str = "atomically, if `orderly-shutdown` holds too";
const MAY_MISS_TASK: &str = "the pool has other workers, or can be shut down up to JDK 17";
const TASK: &str = "java/util/concurrent/ForkJoinTask";

pub static MODEL: Model =
    Model::new("fork-join-pool", "Nobody reads the statistics of a `ForkJoinPool`.")
        .rules(&[
            Atomic(of(
                POOL,
                "compensatedBlock deregisterWorker helpAsyncBlocker helpComplete helpQuiescePool \
                 registerWorker",
            )),
            Custom(of(POOL, "runWorker"), || run_worker.erase(), "atomically"),
            Custom(of(POOL, "externalSubmit"), || submit.erase(), IF_ORDERLY),
            Custom(of(POOL, "poolSubmit").since(21), || submit.erase(), IF_ORDERLY),
            Custom(of(POOL, "externalPush").until(17), || submit.erase(), IF_ORDERLY),
            Custom(
                of(POOL, "tryTerminate"),
                || try_terminate.erase(),
                "atomically, if the pool has workers",
            ),
            AfterSwitchIf(of(POOL, "awaitWork"), may_miss_task, MAY_MISS_TASK),
            AfterSwitchIf(of(POOL, "deactivate").since(25), may_miss_task, MAY_MISS_TASK),
            AfterSwitchIf(
                of(LOCK_SUPPORT, "setCurrentBlocker"),
                |cx, arguments| may_stop_early(cx, receiver(arguments)),
                "a worker has come to rest in a pool that can be shut down, up to JDK 17",
            ),
            // A pool that stops cancels its tasks one by one.
            AfterSwitch(of(TASK, "trySetCancelled")),
            Atomic(of(TASK, "awaitDone fork setDone")),
            NeverAtomic(of(TASK, "doExec")),
        ])
        .invalidated_by(&[Observer(of(
            POOL,
            "getActiveThreadCount getPoolSize getQueuedSubmissionCount getQueuedTaskCount \
     getRunningThreadCount getStealCount hasQueuedSubmissions isQuiescent",
        ))])
        .waits(&[
            parked_on("ForkJoinPool", "ForkJoinPool", "waits for work in {}"),
            inside("ForkJoinPool", "awaitTermination", "pool", "waits for {} to terminate"),
            inside("ForkJoinPool", "close", "pool", "waits for {} to terminate"),
            inside(
                "ForkJoinTask",
                "awaitDone",
                "ForkJoinTask",
                "waits for {} that no thread will complete",
            ),
            inside(
                "SubmissionPublisher",
                "submit",
                "publisher",
                "waits for a subscriber of {} to make room",
            ),
        ])
        .under_test(UnderTest::Dropped);

fn run_worker(cx: &mut Context) -> Outcome<()> {
    if MODEL.holds(cx) {
        checking(cx).rules.notes.premises.insert(Premise::ForkJoinRegions);
    }
    Err(MODEL.original(cx))
}

/// It finds the pool running before it queues the task.
fn submit(cx: &mut Context, pool: Ref) -> Outcome<Ref> {
    Err(original_if(MODEL.holds(cx) && shutdown::is_orderly(cx, pool)?))
}

/// A pool without workers ends in here, but others can see it shut down before that.
fn try_terminate(cx: &mut Context, pool: Ref, _now: bool, is_shutdown: bool) -> Outcome<()> {
    if is_shutdown {
        shutdown::announce(cx, pool)?;
    }
    Err(if worker_count(cx, pool) > 0 { MODEL.original(cx) } else { Trap::original() })
}

/// A task that comes after a worker's scan, and before its rest, wakes nobody. The last worker to
/// rest looks once more, but the others do not.
fn may_miss_task(cx: &mut Context, arguments: &[u64]) -> bool {
    let pool = receiver(arguments);
    worker_count(cx, pool) > 1 || may_stop_early(cx, pool)
}

/// Whether a shutdown before that last look cancels the task. The object may be no pool, or null.
fn may_stop_early(vm: &Vm, object: Ref) -> bool {
    let is_common = |pool| vm.raw_get::<Ref>(pool, "workerNamePrefix").is_null();
    vm.jdk_release() <= 17
        && !object.is_null()
        && vm.class_of(object).extends(POOL)
        && !is_common(object)
}

fn worker_count(vm: &Vm, pool: Ref) -> usize {
    let has_owner = |queue: &Ref| !queue.is_null() && !vm.raw_get::<Ref>(*queue, "owner").is_null();
    match vm.raw_get::<Ref>(pool, "queues") {
        Ref::NULL => 0,
        queues => vm.raw_elements(queues).into_iter().filter(has_owner).count(),
    }
}
