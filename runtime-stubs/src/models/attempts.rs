//! The gap between a waiter's attempt to acquire, and its way into or out of the queue.
//!
//! An atomic region has no such gap. Where other threads could use it, attempts are taken out of
//! the regions.

use execution::{Perturbation, rules};
use vm::{Context, Native, Ref, Trap, Vm};

use super::classes::{LONG_SYNCHRONIZER, STAMPED_LOCK, SYNCHRONIZER};
use super::program::UNOBSERVED_THREAD_STATES;
use crate::table::atomicity::Rule::Custom;
use crate::table::atomicity::original_apart;
use crate::table::invalidation::Invalidation::CallIf;
use crate::table::methods::of;
use crate::table::roles::{QUEUEING, is_called_by};
use crate::table::{Model, receiver};

pub static PROMPT: Model = Model::new(
    "prompt-queueing",
    "No thread can use the gap between a waiter's attempt and its way into or out of \
     the queue.",
)
.rules(&[
    Custom(of(SEMAPHORE, "tryAcquireShared"), attempt, APART),
    Custom(of(FAIR_SEMAPHORE, "tryAcquireShared"), attempt, APART),
    Custom(of(FAIR_LOCK, "initialTryLock tryAcquire"), attempt, APART),
    Custom(of(READ_WRITE_SYNC, "tryAcquire tryAcquireShared"), attempt, APART),
    Custom(of(STAMPED_LOCK, "tryAcquireRead()J"), attempt, APART),
])
.invalidated_by(&[
    CallIf(of(SYNCHRONIZER, "acquire"), may_overtake, MAY_OVERTAKE),
    CallIf(of(LONG_SYNCHRONIZER, "acquire"), may_overtake, MAY_OVERTAKE),
    CallIf(
        of(SYNCHRONIZER, "tryAcquireSharedNanos"),
        |cx, it| may_give_up(cx, receiver(it), it[2]),
        MAY_GIVE_UP,
    ),
    CallIf(
        of(LONG_SYNCHRONIZER, "tryAcquireSharedNanos"),
        |cx, it| may_give_up(cx, receiver(it), it[2]),
        MAY_GIVE_UP,
    ),
    // Unlike the other ways to read, it does not overtake waiters.
    CallIf(
        of(STAMPED_LOCK, "tryReadLock(JLjava/util/concurrent/TimeUnit;)J"),
        |cx, it| may_give_up(cx, receiver(it), it[1]),
        "it can time out at once",
    ),
])
.roles(&[
    (QUEUEING, of(STAMPED_LOCK, "acquireRead")),
    (
        QUEUEING,
        of(
            SYNCHRONIZER,
            "acquire(Ljava/util/concurrent/locks/AbstractQueuedSynchronizer$Node;IZZZJ)I",
        ),
    ),
    (
        QUEUEING,
        of(
            LONG_SYNCHRONIZER,
            "acquire(Ljava/util/concurrent/locks/AbstractQueuedLongSynchronizer$Node;JZZZJ)I",
        ),
    ),
]);

const APART: &str = "without the assumption, apart from the queueing";
const MAY_OVERTAKE: &str = "a thread queues for an unfair semaphore or read-write lock where it could \
     overtake another";
const MAY_GIVE_UP: &str = "the synchronizer is fair and the wait can time out at once";

const FAIR_LOCK: &str = "java/util/concurrent/locks/ReentrantLock$FairSync";
const FAIR_SEMAPHORE: &str = "java/util/concurrent/Semaphore$FairSync";
const FAIR_READ_WRITE_LOCK: &str = "java/util/concurrent/locks/ReentrantReadWriteLock$FairSync";
const SEMAPHORE: &str = "java/util/concurrent/Semaphore$NonfairSync";
const READ_WRITE_SYNC: &str = "java/util/concurrent/locks/ReentrantReadWriteLock$Sync";
const READ_WRITE_LOCK: &str = "java/util/concurrent/locks/ReentrantReadWriteLock$NonfairSync";

/// Whether an `acquire` that follows a failed attempt could get ahead of an earlier one.
///
/// A thread that has failed earlier may queue behind this one, although it would succeed by now.
/// That adds nothing if it would also have failed here, as it might have begun here. If the
/// synchronizer is fair, it would.
fn may_overtake(cx: &mut Context, arguments: &[u64]) -> bool {
    // The overload that waits has a node, the amount and four more.
    let [_, _, amount, _, ..] = *arguments else { return false };
    let (sync, amount) = (receiver(arguments), amount as i32);
    let may_overtake = match cx.class_of(sync).name {
        SEMAPHORE => amount == 0 || amount > 1 && has_waiters(cx, sync, 1),
        // Unless a writer holds the lock, the first waiter decides who may have it.
        READ_WRITE_LOCK => {
            has_waiters(cx, sync, 2) && cx.raw_get::<Ref>(sync, "exclusiveOwnerThread").is_null()
        }
        _ => false,
    };
    may_overtake && cx.is_in_region()
}

/// A waiter that has its share holds others back until it has left a fair queue. Only one who gives
/// up meanwhile can tell.
fn may_give_up(cx: &Context, sync: Ref, timeout: u64) -> bool {
    let may_expire = rules(cx).is_in_force(Perturbation::Timeout)
        || rules(cx).stall_left(cx).is_some_and(|left| timeout <= left);
    (timeout as i64 <= 0 || may_expire) && is_fair(cx, sync)
}

fn is_fair(vm: &Vm, sync: Ref) -> bool {
    let fair = [FAIR_LOCK, FAIR_SEMAPHORE, FAIR_READ_WRITE_LOCK, STAMPED_LOCK];
    fair.into_iter().any(|it| vm.class_of(sync).extends(it))
}

/// Whether at least so many nodes follow the head of the queue.
fn has_waiters(vm: &Vm, sync: Ref, count: usize) -> bool {
    let is_node = |node: &Ref| !node.is_null();
    let last = Some(vm.raw_get::<Ref>(sync, "tail")).filter(is_node);
    let mut nodes =
        std::iter::successors(last, |&node| Some(vm.raw_get(node, "prev")).filter(is_node));
    nodes.nth(count).is_some()
}

fn attempt() -> Native {
    Box::new(|cx, arguments| {
        let is_apart = if is_called_by(cx, QUEUEING) {
            !PROMPT.holds(cx)
        } else {
            // It can find a fair queue empty, and then get past a thread that was seen to wait.
            is_fair(cx, receiver(arguments)) && !UNOBSERVED_THREAD_STATES.holds(cx)
        };
        Err(if is_apart { original_apart(false) } else { Trap::original() })
    })
}
