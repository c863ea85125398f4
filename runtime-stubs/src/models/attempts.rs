//! The gap between a waiter's attempt to acquire, and its way into or out of the queue.
//!
//! A step has no such gap. Where other threads could use it, attempts are taken out of the steps.

use jvm::{CodePlace, Native, Natives, Outcome, Ref, Shortcut, Trap, Vm};

use super::receiver;
use super::steps::{self, add_all};

const PROMPT: Shortcut = Shortcut::reduction("prompt-queueing");

const FAIR_LOCK: &str = "java/util/concurrent/locks/ReentrantLock$FairSync";
const FAIR_SEMAPHORE: &str = "java/util/concurrent/Semaphore$FairSync";
const FAIR_READ_WRITE_LOCK: &str = "java/util/concurrent/locks/ReentrantReadWriteLock$FairSync";
const SEMAPHORE: &str = "java/util/concurrent/Semaphore$NonfairSync";
const READ_WRITE_LOCK: &str = "java/util/concurrent/locks/ReentrantReadWriteLock$NonfairSync";
const STAMPED_LOCK: &str = "java/util/concurrent/locks/StampedLock";

/// To be called when an attempt for this many permits or holds has failed.
///
/// A thread that has failed earlier may queue behind this one, although it would succeed by now.
/// That adds nothing if it would also have failed here, as it might have begun here. If the
/// synchronizer is fair, it would.
pub(super) fn begin_waiting(vm: &mut Vm, sync: Ref, amount: i32) -> Outcome<()> {
    let may_overtake = match vm.class_of(sync).name {
        SEMAPHORE => amount == 0 || amount > 1 && has_waiters(vm, sync, 1),
        // Unless a writer holds the lock, the first waiter decides who may have it.
        READ_WRITE_LOCK => {
            has_waiters(vm, sync, 2) && vm.get::<Ref>(sync, "exclusiveOwnerThread").is_null()
        }
        _ => false,
    };
    if may_overtake && vm.is_in_step() { vm.revoke(PROMPT) } else { Ok(()) }
}

/// To be called when a timed attempt to share begins.
///
/// A waiter that has its share holds others back until it has left a fair queue. Only one who gives
/// up meanwhile can tell.
pub(super) fn begin_timed(vm: &mut Vm, sync: Ref, nanos: i64) -> Outcome<()> {
    let may_give_up = nanos <= 0 || vm.times_out_at_any_moment();
    if may_give_up && is_fair(vm, sync) { vm.revoke(PROMPT) } else { Ok(()) }
}

fn is_fair(vm: &Vm, sync: Ref) -> bool {
    let fair = [FAIR_LOCK, FAIR_SEMAPHORE, FAIR_READ_WRITE_LOCK, STAMPED_LOCK];
    fair.into_iter().any(|it| vm.class_of(sync).extends(it))
}

/// Unlike the other ways to read, it does not overtake waiters.
fn read_stamped_in_time(vm: &mut Vm, lock: Ref, time: i64, _unit: Ref) -> Outcome<i64> {
    begin_timed(vm, lock, time)?;
    Err(Trap::original())
}

/// Whether at least so many nodes follow the head of the queue.
fn has_waiters(vm: &Vm, sync: Ref, count: usize) -> bool {
    let is_node = |node: &Ref| !node.is_null();
    let last = Some(vm.get::<Ref>(sync, "tail")).filter(is_node);
    let mut nodes = std::iter::successors(last, |&node| Some(vm.get(node, "prev")).filter(is_node));
    nodes.nth(count).is_some()
}

fn attempt() -> Native {
    Box::new(|vm, arguments| {
        let is_apart = if vm.frames().next().is_some_and(is_queueing) {
            !vm.assumes(PROMPT)
        } else {
            // It can find a fair queue empty, and then get past a thread that was seen to wait.
            is_fair(vm, receiver(arguments)) && !vm.assumes(Shortcut::UNOBSERVED_THREAD_STATES)
        };
        Err(if is_apart { steps::original_apart(false) } else { Trap::original() })
    })
}

/// Of a synchronizer's two `acquire` methods, the one that queues takes a node.
fn is_queueing(CodePlace { method, .. }: CodePlace) -> bool {
    method.name == "acquireRead" || method.name == "acquire" && method.descriptor.contains("Node;")
}

pub fn register(natives: &mut Natives) {
    for class in
        [SEMAPHORE, FAIR_SEMAPHORE, "java/util/concurrent/locks/ReentrantReadWriteLock$Sync"]
    {
        add_all(natives, class, &["tryAcquire", "tryAcquireShared"], attempt);
    }
    natives.class(STAMPED_LOCK).add_raw("tryAcquireRead", "()J", attempt()).add(
        "tryReadLock",
        "(JLjava/util/concurrent/TimeUnit;)J",
        read_stamped_in_time,
    );
}
