//! `ForkJoinPool`. All that it does between two tasks is atomic: queueing, stealing, helping and
//! resting.

use vm::{Context, Ref};

use crate::table::atomicity::Rule::{Atomic, AtomicIf, NeverAtomic};
use crate::table::invalidation::Invalidation::Observer;
use crate::table::methods::of;
use crate::table::waits::{inside, parked_on};
use crate::table::{Model, UnderTest, receiver};

const POOL: &str = "java/util/concurrent/ForkJoinPool";
const TASK: &str = "java/util/concurrent/ForkJoinTask";

pub static MODEL: Model =
    Model::new("fork-join-pool", "Nobody reads the statistics of a `ForkJoinPool`.")
        .rules(&[
            Atomic(of(
                POOL,
                "compensatedBlock deregisterWorker externalSubmit helpAsyncBlocker helpComplete \
     helpQuiescePool registerWorker runWorker",
            )),
            Atomic(of(POOL, "externalPush").until(17)),
            Atomic(of(POOL, "poolSubmit").since(21)),
            AtomicIf(of(POOL, "tryTerminate"), has_workers, "the pool has workers"),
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

/// A pool without workers ends in `tryTerminate`, but others can see it shut down before that.
fn has_workers(cx: &mut Context, arguments: &[u64]) -> bool {
    let queues = cx.raw_get::<Ref>(receiver(arguments), "queues");
    let has_owner = |queue: Ref| !queue.is_null() && !cx.raw_get::<Ref>(queue, "owner").is_null();
    !queues.is_null() && cx.raw_elements(queues).into_iter().any(has_owner)
}
