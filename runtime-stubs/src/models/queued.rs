//! The JDK's synchronizers that keep their queue, and run their real code atomically.
//!
//! Each operation takes effect in one write of the state. What follows wakes a waiter, which looks
//! like a waiter that is slow. What can tell more is the subject of [`super::attempts`],
//! [`super::interrupts`], [`super::permits`] and [`super::withdrawal`].

use vm::{Context, Ref};

use super::classes::{self, REENTRANT_LOCK};
use crate::table::atomicity::Rule::{AfterSwitch, Atomic, AtomicIf};
use crate::table::invalidation::Invalidation::Observer;
use crate::table::methods::of;
use crate::table::waits::parked_on;
use crate::table::{Model, UnderTest, receiver};

const READ_WRITE_LOCK: &str = "java/util/concurrent/locks/ReentrantReadWriteLock";
const READ_LOCK: &str = "java/util/concurrent/locks/ReentrantReadWriteLock$ReadLock";
const WRITE_LOCK: &str = "java/util/concurrent/locks/ReentrantReadWriteLock$WriteLock";
const SEMAPHORE_CLASS: &str = "java/util/concurrent/Semaphore";

const LOCK_OPERATIONS: &str = "lock lockInterruptibly tryLock unlock";

/// They see a thread on its way into or out of a queue, or between two writes.
pub(super) const LOCK_OBSERVERS: &str = "getOwner getQueueLength getQueuedThreads getWaitQueueLength getWaitingThreads \
     hasQueuedThread hasQueuedThreads hasWaiters toString";

pub static LOCKS: Model = Model::new(
    "queued-locks",
    "Nobody looks at the queue or the owner of a lock that keeps its queue. Those are the \
     read-write locks, and each `ReentrantLock` that `reentrant-lock` leaves to the real code. \
     Their operations and those of their conditions are atomic.",
)
.rules(&[Atomic(of(READ_LOCK, LOCK_OPERATIONS)), Atomic(of(WRITE_LOCK, LOCK_OPERATIONS))])
.invalidated_by(&[
    Observer(of(REENTRANT_LOCK, LOCK_OBSERVERS)),
    Observer(of(READ_WRITE_LOCK, LOCK_OBSERVERS)),
    Observer(of(READ_LOCK, "toString")),
    Observer(of(WRITE_LOCK, "toString")),
])
.waits(&[parked_on(
    "locks/ReentrantReadWriteLock$",
    "ReentrantReadWriteLock",
    "waits for {}, which readers hold",
)])
.under_test(UnderTest::Dropped);

pub static SEMAPHORE: Model = Model::new("semaphore", "Nobody looks at the queue of a semaphore.")
    .rules(&[Atomic(of(
        SEMAPHORE_CLASS,
        "acquire acquireUninterruptibly tryAcquire release drainPermits",
    ))])
    .invalidated_by(&[Observer(of(
        SEMAPHORE_CLASS,
        "getQueueLength getQueuedThreads hasQueuedThreads",
    ))])
    .waits(&[parked_on("Semaphore$", "Semaphore", "waits for a permit of {}")])
    .under_test(UnderTest::Dropped);

/// The first attempt is left out: a reader whose compare-and-set fails queues behind writers.
pub static STAMPED_LOCK: Model = Model::new(
    "stamped-lock",
    "Nobody sees a release, a conversion or the queueing after a first attempt half \
     done.",
)
.rules(&[Atomic(of(
    classes::STAMPED_LOCK,
    "acquireRead acquireWrite releaseWrite signalNext tryConvertToWriteLock unlock \
     unlockRead unlockWrite",
))])
.never_invalidated("No method shows the queue.")
.waits(&[parked_on("locks/StampedLock", "StampedLock", "waits for {}")])
.under_test(UnderTest::Dropped);

pub static PHASER: Model =
    Model::new("phaser", "Nobody sees an arrival, an advance or the start of a wait half done.")
        .rules(&[
            Atomic(of(classes::PHASER, "internalAwaitAdvance releaseWaiters")),
            AtomicIf(
                of(classes::PHASER, "doArrive arriveAndAwaitAdvance"),
                is_plain_phaser,
                "the phaser is no subclass and has no parent",
            ),
            AfterSwitch(of(classes::PHASER, "onAdvance")),
        ])
        .never_invalidated(
            "No method shows the queue, and other threads may run between an arrival and the \
     advance.",
        )
        .waits(&[parked_on("Phaser", "Phaser", "waits for the other parties of {}")])
        .under_test(UnderTest::Dropped);

pub static EXCHANGER: Model = Model::new("exchanger", "Nobody sees an exchange half done.")
    .rules(&[Atomic(of(classes::EXCHANGER, "exchange"))])
    .never_invalidated("The class has no other method.")
    .waits(&[parked_on("Exchanger", "Exchanger", "waits for a partner at {}")])
    .under_test(UnderTest::Dropped);

/// Others can see that all parties have arrived before the phase advances. The region ends between
/// the two at `onAdvance`, which a subclass may not call and a phaser with a parent never does.
fn is_plain_phaser(cx: &mut Context, arguments: &[u64]) -> bool {
    let phaser = receiver(arguments);
    cx.class_of(phaser).is_system && cx.raw_get::<Ref>(phaser, "parent").is_null()
}
