//! `ReentrantLock`, if it is not fair. Like a monitor, it has no queue: a thread cannot move while
//! another holds the lock, and any thread may win it.

use jvm::{ANY_DESCRIPTOR, Blocker, Native, Natives, Outcome, Ref, Trap, Value, Vm, Wakeup};

use super::classes::{LOCKS, REENTRANT_LOCK, THREAD};
use super::parking::{READING_BLOCKERS, UNPARKING};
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
    Custom(of(REENTRANT_LOCK, "lock()V"), || modelled(|vm, sync, _| lock(vm, sync)), NO_QUEUE),
    Custom(of(REENTRANT_LOCK, "lockInterruptibly()V"), || modelled(lock_interruptibly), NO_QUEUE),
    Custom(
        of(REENTRANT_LOCK, "tryLock()Z"),
        || modelled(|vm, sync, _| try_lock(vm, sync).map(u64::from)),
        NO_QUEUE,
    ),
    Custom(
        of(REENTRANT_LOCK, "tryLock(JLjava/util/concurrent/TimeUnit;)Z"),
        || modelled(lock_in_time),
        NO_QUEUE,
    ),
    Custom(of(REENTRANT_LOCK, "unlock()V"), || modelled(|vm, sync, _| unlock(vm, sync)), NO_QUEUE),
    Custom(
        of(REENTRANT_LOCK, "isLocked()Z"),
        || modelled(|vm, sync, _| is_locked(vm, sync)),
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
    UNPARKING,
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
        |vm, arguments| vm.is_shared(vm.get(receiver(arguments), "sync")),
        "a `tryLock` with a timeout tests a lock that threads share",
    ),
])
.roles(&[(NEVER_TESTS_LOCKS, all_of("java/util/concurrent/*"))]);

/// A real `lock` clears its thread's interrupt flag for as long as it waits.
fn may_see_cleared_flag(vm: &mut Vm, arguments: &[u64]) -> bool {
    receiver(arguments) != vm.current_thread()
        && vm.may_be_interrupted()
        && !is_called_by(vm, SPARES_INTERRUPTS)
}

/// The real code tells the worker's pool, which may start a spare thread.
fn blocks_fork_join_worker(vm: &mut Vm, arguments: &[u64]) -> bool {
    let is_untimed = i64::from_register(arguments[1]) < 0;
    is_untimed
        && vm.class_of(vm.current_thread()).extends("java/util/concurrent/ForkJoinWorkerThread")
}

fn tests_shared_lock(vm: &mut Vm, arguments: &[u64]) -> bool {
    let sync = vm.get(receiver(arguments), "sync");
    is_modelled(vm, sync) && vm.is_shared(sync)
}

/// Whether the model stands in for this synchronizer.
pub(super) fn is_modelled(vm: &mut Vm, sync: Ref) -> bool {
    // By watching the states of threads, a program can line them up in the real queue.
    MODEL.holds(vm)
        && UNOBSERVED_THREAD_STATES.holds(vm)
        && vm.class_of(sync).name == "java/util/concurrent/locks/ReentrantLock$NonfairSync"
}

/// How often the running thread holds the lock.
pub(super) fn holds(vm: &Vm, sync: Ref) -> i32 {
    if owner(vm, sync) == vm.current_thread() { vm.get(sync, "state") } else { 0 }
}

pub(super) fn is_free(vm: &Vm, sync: Ref) -> bool {
    owner(vm, sync).is_null()
}

/// Takes a free lock.
pub(super) fn acquire(vm: &mut Vm, sync: Ref, holds: i32) -> Outcome<()> {
    if vm.is_shared(sync) {
        if is_untested(vm) { vm.acquire_library_lock(sync)? } else { vm.visible_step_on(sync)? }
    }
    set_holds(vm, sync, holds);
    Ok(())
}

/// Frees a lock, however often it is held.
pub(super) fn release(vm: &mut Vm, sync: Ref) -> Outcome<()> {
    if vm.is_shared(sync) {
        if is_untested(vm) { vm.release_library_lock(sync)? } else { vm.visible_step_on(sync)? }
    }
    set_holds(vm, sync, 0);
    Ok(())
}

pub(super) fn block(vm: &mut Vm, sync: Ref, is_interruptible: bool) -> Trap {
    vm.block_on(Blocker::Synchronizer { object: sync, is_interruptible, wakes_spuriously: false })
}

pub(super) fn not_owner() -> Trap {
    Trap::raise_plain("java/lang/IllegalMonitorStateException")
}

fn owner(vm: &Vm, sync: Ref) -> Ref {
    vm.get(sync, "exclusiveOwnerThread")
}

fn set_holds(vm: &mut Vm, sync: Ref, holds: i32) {
    vm.set(sync, "state", holds);
    vm.set(sync, "exclusiveOwnerThread", if holds == 0 { Ref::NULL } else { vm.current_thread() });
}

fn is_untested(vm: &mut Vm) -> bool {
    caller(vm).is_some_and(|it| it.has_role(NEVER_TESTS_LOCKS)) || UNTESTED.holds(vm)
}

/// The innermost method that is not of a support class.
pub(super) fn caller(vm: &Vm) -> Option<jvm::MethodRef> {
    vm.frames()
        .map(|place| place.method)
        .find(|it| !matches!(it.class.origin, jvm::Origin::Support))
}

/// Takes the lock if that needs no waiting.
fn enter(vm: &mut Vm, sync: Ref) -> Outcome<bool> {
    match holds(vm, sync) {
        0 if is_free(vm, sync) => acquire(vm, sync, 1)?,
        0 => return Ok(false),
        i32::MAX => return Err(Trap::raise("java/lang/Error", "Maximum lock count exceeded")),
        held => set_holds(vm, sync, held + 1),
    }
    Ok(true)
}

fn lock(vm: &mut Vm, sync: Ref) -> Outcome<u64> {
    if enter(vm, sync)? { Ok(0) } else { Err(block(vm, sync, false)) }
}

fn unlock(vm: &mut Vm, sync: Ref) -> Outcome<u64> {
    match holds(vm, sync) {
        0 => return Err(not_owner()),
        1 => release(vm, sync)?,
        held => set_holds(vm, sync, held - 1),
    }
    Ok(0)
}

/// Announces a test of whether the lock is held.
fn test(vm: &mut Vm, sync: Ref) -> Outcome<()> {
    if vm.is_shared(sync) {
        vm.visible_step_on(sync)?;
    }
    Ok(())
}

fn try_lock(vm: &mut Vm, sync: Ref) -> Outcome<bool> {
    test(vm, sync)?;
    enter(vm, sync)
}

fn is_locked(vm: &mut Vm, sync: Ref) -> Outcome<u64> {
    test(vm, sync)?;
    Ok((!is_free(vm, sync)).to_register())
}

/// Having found the lock held matters only to how a later interrupt ends the wait.
fn lock_unless_contended(vm: &mut Vm, lock: Ref) -> Outcome<bool> {
    let sync = vm.get(lock, "sync");
    if enter(vm, sync)? {
        return Ok(true);
    }
    if !vm.may_be_interrupted() {
        return Err(block(vm, sync, true));
    }
    vm.visible_step()?;
    Ok(false)
}

/// For a thread that has found the lock held. A negative timeout is none.
fn await_lock(vm: &mut Vm, lock: Ref, nanos: i64) -> Outcome<bool> {
    let sync = vm.get(lock, "sync");
    if vm.take_interrupt()? {
        vm.stop_timer();
        return Err(Trap::raise_plain("java/lang/InterruptedException"));
    }
    if is_free(vm, sync) {
        vm.visible_step()?;
        vm.stop_timer();
        return enter(vm, sync);
    }
    let blocker =
        Blocker::Synchronizer { object: sync, is_interruptible: true, wakes_spuriously: false };
    Ok(vm.await_wakeup(blocker, u64::try_from(nanos).ok())? != Wakeup::TimedOut)
}

/// A native that runs `operation` on a modelled lock's synchronizer and the call's arguments.
fn modelled(operation: fn(&mut Vm, Ref, &[u64]) -> Outcome<u64>) -> Native {
    Box::new(move |vm, arguments| {
        let sync = vm.get(receiver(arguments), "sync");
        if is_modelled(vm, sync) {
            operation(vm, sync, arguments)
        } else {
            Err(queued::LOCKS.original(vm))
        }
    })
}

fn lock_interruptibly(vm: &mut Vm, _sync: Ref, arguments: &[u64]) -> Outcome<u64> {
    to_locks(vm, "lockInterruptibly", "(Ljava/util/concurrent/locks/ReentrantLock;)V", arguments)
}

fn lock_in_time(vm: &mut Vm, _sync: Ref, arguments: &[u64]) -> Outcome<u64> {
    let descriptor =
        "(Ljava/util/concurrent/locks/ReentrantLock;JLjava/util/concurrent/TimeUnit;)Z";
    to_locks(vm, "tryLock", descriptor, arguments)
}

/// Hands a native over to a method of the support class `Locks`.
pub(super) fn to_locks(vm: &Vm, name: &str, descriptor: &str, arguments: &[u64]) -> Outcome<u64> {
    Err(Trap::tail_call(vm.jdk_method(LOCKS, name, descriptor)?, arguments))
}

pub fn register(natives: &mut Natives) {
    natives
        .class(LOCKS)
        .add("takeInterrupt", "()Z", Vm::take_interrupt)
        .add("lockUnlessContended", ANY_DESCRIPTOR, lock_unless_contended)
        .add("lockIfFree", ANY_DESCRIPTOR, |vm: &mut Vm, lock: Ref| {
            try_lock(vm, vm.get(lock, "sync"))
        })
        .add("awaitLock", ANY_DESCRIPTOR, await_lock);
}
