//! `ForkJoinPool`. All that it does between two tasks is atomic: queueing, stealing, helping and
//! resting.
//!
//! Its real code has no end of states, as a worker draws a new number for each scan. A thread that
//! loses a race in there moves on to another queue, which can change who runs which task. No check
//! rules that out, so a proof names these regions as a premise.

use execution::{Premise, checking};
use vm::{Context, Outcome, Ref, Trap, TypedNative, Vm};

use super::classes::FORK_JOIN_POOL as POOL;
use super::shutdown;
use crate::table::atomicity::Rule::{AfterSwitch, Atomic, Custom, NeverAtomic};
use crate::table::atomicity::original_if;
use crate::table::invalidation::Invalidation::Observer;
use crate::table::methods::of;
use crate::table::waits::{inside, parked_on};
use crate::table::{Model, UnderTest};

const IF_ORDERLY: &str = "atomically, if `orderly-shutdown` holds too";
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
    Err(if has_workers(cx, pool) { MODEL.original(cx) } else { Trap::original() })
}

fn has_workers(vm: &Vm, pool: Ref) -> bool {
    let queues = vm.raw_get::<Ref>(pool, "queues");
    let has_owner = |queue: Ref| !queue.is_null() && !vm.raw_get::<Ref>(queue, "owner").is_null();
    !queues.is_null() && vm.raw_elements(queues).into_iter().any(has_owner)
}
