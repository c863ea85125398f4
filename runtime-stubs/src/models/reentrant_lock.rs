//! `ReentrantLock`, if it is not fair. Like a monitor, it has no queue: a thread cannot move while
//! another holds the lock, and any thread may win it.

use execution::checking;
use vm::{
    ANY_DESCRIPTOR, Blocker, Context, Lock, MethodRef, Native, Natives, Operation, Origin, Outcome,
    Ref, Trap, Value, Vm, Wakeup,
};

use super::classes::{LOCKS, REENTRANT_LOCK, THREAD};
use super::ownership::exclusive_owner;
use super::parking::READING_BLOCKERS;
use super::permits::{PARKING, PARKING_UNSAFELY};
use super::program::UNOBSERVED_THREAD_STATES;
use super::queued;
use crate::table::atomicity::Rule::Custom;
use crate::table::invalidation::Invalidation::{CallIf, Observer};
use crate::table::methods::{all_of, of};
use crate::table::roles::{CONDITION_WRAPPER, NEVER_TESTS_LOCKS, SPARES_INTERRUPTS, is_called_by};
use crate::table::waits::{inside, parked_on};
use crate::table::{Model, UnderTest, receiver};

const NO_QUEUE: &str =
    "without a queue, if the lock is not fair and `unobserved-thread-states` holds";

pub static MODEL: Model = Model::new(
    "reentrant-lock",
    "Nobody looks at the queue or the owner of a `ReentrantLock`. Its conditions are \
     modelled with it.",
)
.rules(&[
    Custom(of(REENTRANT_LOCK, "lock()V"), || modelled(|cx, sync, _| lock(cx, sync)), NO_QUEUE),
    Custom(of(REENTRANT_LOCK, "lockInterruptibly()V"), || modelled(lock_interruptibly), NO_QUEUE),
    Custom(
        of(REENTRANT_LOCK, "tryLock()Z"),
        || modelled(|cx, sync, _| try_lock(cx, sync).map(u64::from)),
        NO_QUEUE,
    ),
    Custom(
        of(REENTRANT_LOCK, "tryLock(JLjava/util/concurrent/TimeUnit;)Z"),
        || modelled(lock_in_time),
        NO_QUEUE,
    ),
    Custom(of(REENTRANT_LOCK, "unlock()V"), || modelled(|cx, sync, _| unlock(cx, sync)), NO_QUEUE),
    Custom(
        of(REENTRANT_LOCK, "isLocked()Z"),
        || modelled(|cx, sync, _| is_locked(cx, sync)),
        NO_QUEUE,
    ),
])
.invalidated_by(&[
    Observer(of(REENTRANT_LOCK, queued::LOCK_OBSERVERS)),
    CallIf(
        of(THREAD, "isInterrupted()Z"),
        may_see_cleared_flag,
        "it asks about another thread, in a program that uses interrupts",
    ),
    CallIf(
        of(LOCKS, "enqueue"),
        blocks_fork_join_worker,
        "a worker of a `ForkJoinPool` waits on a condition without a timeout",
    ),
    READING_BLOCKERS,
    PARKING,
    PARKING_UNSAFELY,
])
.roles(&[
    (SPARES_INTERRUPTS, all_of("java/util/concurrent/**")),
    (CONDITION_WRAPPER, all_of(LOCKS)),
])
.waits(&[
    parked_on("locks/ReentrantLock$", "ReentrantLock", "waits for {}"),
    parked_on(
        "locks/AbstractQueuedSynchronizer$ConditionObject",
        "Condition",
        "waits for a signal on {}",
    ),
    parked_on(
        "locks/AbstractQueuedLongSynchronizer$ConditionObject",
        "Condition",
        "waits for a signal on {}",
    ),
    inside("CyclicBarrier", "await", "CyclicBarrier", "waits for the other parties of {}"),
    inside("Deque", "take", "empty deque", "waits to take from {}"),
    inside("Deque", "put", "full deque", "waits to put into {}"),
])
.with_own_waiters()
.under_test(UnderTest::DroppedFor(REENTRANT_LOCK));

/// The locks inside the JDK's classes are never tested, whatever the program does with its own.
pub static UNTESTED: Model = Model::new(
    "untested-locks",
    "Nobody tests whether a modelled lock is held, so taking and releasing it need no \
     switch of their own.",
)
.invalidated_by(&[
    CallIf(
        of(REENTRANT_LOCK, "tryLock()Z isLocked()Z"),
        tests_shared_lock,
        "threads share the lock",
    ),
    CallIf(
        of(LOCKS, "lockIfFree"),
        |cx, arguments| cx.is_shared(cx.raw_get(receiver(arguments), "sync")),
        "a `tryLock` with a timeout tests a lock that threads share",
    ),
])
.roles(&[(NEVER_TESTS_LOCKS, all_of("java/util/concurrent/*"))]);

/// A real `lock` clears its thread's interrupt flag for as long as it waits.
fn may_see_cleared_flag(cx: &mut Context, arguments: &[u64]) -> bool {
    let thread = receiver(arguments);
    // An interrupt from before the search has invalidated nothing.
    thread != cx.current_thread()
        && (checking(cx).may_be_interrupted() || cx.raw_get(thread, "interrupted"))
        && !is_called_by(cx, SPARES_INTERRUPTS)
}

/// The real code tells the worker's pool, which may start a spare thread.
fn blocks_fork_join_worker(cx: &mut Context, arguments: &[u64]) -> bool {
    let is_untimed = i64::from_register(arguments[1]) < 0;
    is_untimed
        && cx.class_of(cx.current_thread()).extends("java/util/concurrent/ForkJoinWorkerThread")
}

fn tests_shared_lock(cx: &mut Context, arguments: &[u64]) -> bool {
    let sync = cx.raw_get(receiver(arguments), "sync");
    is_modelled(cx, sync) && cx.is_shared(sync)
}

/// Whether the model stands in for this synchronizer.
pub(super) fn is_modelled(cx: &mut Context, sync: Ref) -> bool {
    // By watching the states of threads, a program can line them up in the real queue.
    MODEL.holds(cx)
        && UNOBSERVED_THREAD_STATES.holds(cx)
        && cx.class_of(sync).name == "java/util/concurrent/locks/ReentrantLock$NonfairSync"
}

/// How often the running thread holds the lock.
pub(super) fn holds(vm: &Vm, sync: Ref) -> i32 {
    if exclusive_owner(vm, sync) == vm.current_thread() { vm.raw_get(sync, "state") } else { 0 }
}

pub(super) fn is_free(vm: &Vm, sync: Ref) -> bool {
    exclusive_owner(vm, sync).is_null()
}

/// Takes a free lock.
pub(super) fn acquire(cx: &mut Context, sync: Ref, holds: i32) -> Outcome<()> {
    if cx.is_shared(sync) {
        announce(cx, sync, Operation::Acquire)?;
        checking(cx).rules.transition.has_contended = true;
    }
    set_holds(cx, sync, holds);
    Ok(())
}

/// Frees a lock, however often it is held.
pub(super) fn release(cx: &mut Context, sync: Ref) -> Outcome<()> {
    if cx.is_shared(sync) {
        announce(cx, sync, Operation::Release)?;
        // A waiter that has been signalled is about to take it, though it has made no attempt.
        if !cx.raw_get::<Ref>(sync, "head").is_null() {
            checking(cx).commit()?;
        }
    }
    set_holds(cx, sync, 0);
    Ok(())
}

pub(super) fn block(cx: &mut Context, sync: Ref, is_interruptible: bool) -> Trap {
    cx.block_on(Blocker::Synchronizer { object: sync, is_interruptible, wakes_spuriously: false })
}

pub(super) fn not_owner() -> Trap {
    Trap::raise_plain("java/lang/IllegalMonitorStateException")
}

fn set_holds(vm: &mut Vm, sync: Ref, holds: i32) {
    vm.raw_set(sync, "state", holds);
    vm.raw_set(
        sync,
        "exclusiveOwnerThread",
        if holds == 0 { Ref::NULL } else { vm.current_thread() },
    );
}

/// A change that somebody may test for is ordered like any other visible operation.
fn announce(cx: &mut Context, sync: Ref, change: fn(Lock) -> Operation<'static>) -> Outcome<()> {
    let is_untested =
        caller(cx).is_some_and(|it| it.has_role(NEVER_TESTS_LOCKS)) || UNTESTED.holds(cx);
    cx.synchronize(if is_untested {
        change(Lock::Library(sync))
    } else {
        Operation::VisibleOn(sync)
    })
}

/// The innermost method that is not of a support class.
pub(super) fn caller(vm: &Vm) -> Option<MethodRef> {
    vm.frames().map(|place| place.method).find(|it| !matches!(it.class.origin, Origin::Support))
}

/// Takes the lock if that needs no waiting.
fn enter(cx: &mut Context, sync: Ref) -> Outcome<bool> {
    match holds(cx, sync) {
        0 if is_free(cx, sync) => acquire(cx, sync, 1)?,
        0 => return Ok(false),
        i32::MAX => return Err(Trap::raise("java/lang/Error", "Maximum lock count exceeded")),
        held => set_holds(cx, sync, held + 1),
    }
    Ok(true)
}

fn lock(cx: &mut Context, sync: Ref) -> Outcome<u64> {
    if enter(cx, sync)? { Ok(0) } else { Err(block(cx, sync, false)) }
}

fn unlock(cx: &mut Context, sync: Ref) -> Outcome<u64> {
    match holds(cx, sync) {
        0 => return Err(not_owner()),
        1 => release(cx, sync)?,
        held => set_holds(cx, sync, held - 1),
    }
    Ok(0)
}

/// Announces a test of whether the lock is held.
fn test(cx: &mut Context, sync: Ref) -> Outcome<()> {
    if cx.is_shared(sync) {
        cx.synchronize(Operation::VisibleOn(sync))?;
    }
    Ok(())
}

fn try_lock(cx: &mut Context, sync: Ref) -> Outcome<bool> {
    test(cx, sync)?;
    enter(cx, sync)
}

fn is_locked(cx: &mut Context, sync: Ref) -> Outcome<u64> {
    test(cx, sync)?;
    Ok((!is_free(cx, sync)).to_register())
}

/// Having found the lock held matters only to how a later interrupt ends the wait.
fn lock_unless_contended(cx: &mut Context, lock: Ref) -> Outcome<bool> {
    let sync = cx.raw_get(lock, "sync");
    if enter(cx, sync)? {
        return Ok(true);
    }
    if !checking(cx).may_be_interrupted() {
        return Err(block(cx, sync, true));
    }
    cx.synchronize(Operation::Visible)?;
    Ok(false)
}

/// For a thread that has found the lock held. A negative timeout is none.
fn await_lock(cx: &mut Context, lock: Ref, nanos: i64) -> Outcome<bool> {
    let sync = cx.raw_get(lock, "sync");
    if cx.take_interrupt()? {
        cx.stop_timer();
        return Err(Trap::raise_plain("java/lang/InterruptedException"));
    }
    if is_free(cx, sync) {
        cx.synchronize(Operation::Visible)?;
        cx.stop_timer();
        return enter(cx, sync);
    }
    let blocker =
        Blocker::Synchronizer { object: sync, is_interruptible: true, wakes_spuriously: false };
    Ok(cx.await_wakeup(blocker, u64::try_from(nanos).ok())? != Wakeup::TimedOut)
}

/// A native that runs `operation` on a modelled lock's synchronizer and the call's arguments.
fn modelled(operation: fn(&mut Context, Ref, &[u64]) -> Outcome<u64>) -> Native {
    Box::new(move |cx, arguments| {
        let sync = cx.raw_get(receiver(arguments), "sync");
        if is_modelled(cx, sync) {
            operation(cx, sync, arguments)
        } else {
            Err(queued::LOCKS.original(cx))
        }
    })
}

fn lock_interruptibly(cx: &mut Context, _sync: Ref, arguments: &[u64]) -> Outcome<u64> {
    to_locks(cx, "lockInterruptibly", "(Ljava/util/concurrent/locks/ReentrantLock;)V", arguments)
}

fn lock_in_time(cx: &mut Context, _sync: Ref, arguments: &[u64]) -> Outcome<u64> {
    let descriptor =
        "(Ljava/util/concurrent/locks/ReentrantLock;JLjava/util/concurrent/TimeUnit;)Z";
    to_locks(cx, "tryLock", descriptor, arguments)
}

/// Hands a native over to a method of the support class `Locks`.
pub(super) fn to_locks(
    cx: &Context,
    name: &str,
    descriptor: &str,
    arguments: &[u64],
) -> Outcome<u64> {
    Err(Trap::tail_call(cx.jdk_method(LOCKS, name, descriptor)?, arguments))
}

pub fn register(natives: &mut Natives) {
    natives
        .class(LOCKS)
        .add("takeInterrupt", "()Z", |cx: &mut Context| cx.take_interrupt())
        .add("lockUnlessContended", ANY_DESCRIPTOR, lock_unless_contended)
        .add("lockIfFree", ANY_DESCRIPTOR, |cx: &mut Context, lock: Ref| {
            try_lock(cx, cx.raw_get(lock, "sync"))
        })
        .add("awaitLock", ANY_DESCRIPTOR, await_lock);
}
