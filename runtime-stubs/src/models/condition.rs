//! The conditions of a modelled `ReentrantLock`.
//!
//! Waiters are signalled in the order in which they came, and get the lock back in the order in
//! which they were signalled, as in the JDK. Each is a `ConditionNode` in a chain by `nextWaiter`:
//! first the condition's, then that of the lock's `head`. Only the lock makes anything happen
//! before anything else.

use jvm::{ANY_DESCRIPTOR, Blocker, Native, Natives, Outcome, Ref, Trap, Value, Vm, Wakeup};

use super::classes::{CONDITION, LOCKS, LONG_CONDITION};
use super::reentrant_lock::{self, is_modelled, to_locks};
use super::{queued, synchronizer};
use crate::table::invalidation::Invalidation::CallIf;
use crate::table::methods::of;
use crate::table::roles::{
    CONDITION_WRAPPER, EXECUTOR_CLOSE, RETURNS_TIME_LEFT, is_called_by, is_called_within,
    is_working_for,
};
use crate::table::{Model, receiver};

pub static PROMPT_RETURN: Model = Model::new(
    "prompt-await-nanos",
    "After `awaitNanos`, the program's threads never have to wait for the lock. So the \
     time that is left when the signal comes is the result, and nobody has to read the \
     clock.",
)
.invalidated_by(&[CallIf(
    of(LOCKS, "relock"),
    returns_late,
    "your call of `awaitNanos` has to wait for the lock",
)])
.roles(&[(RETURNS_TIME_LEFT, of(LOCKS, "awaitNanos"))]);

// The `status` of a waiter.
const LEFT: i32 = 0;
const WAITING: i32 = 1;
const WAITING_WITH_TIMEOUT: i32 = 2;
const SIGNALLED: i32 = 3;

// Results of `await_signal`, as in `Locks.java`.
const TIMED_OUT: i64 = -1;
const INTERRUPTED: i64 = -2;

/// The field that a chain of waiters starts at.
type Chain = (Ref, &'static str);

fn sync_of(vm: &Vm, condition: Ref) -> Ref {
    vm.get(condition, "this$0")
}

fn holds(vm: &mut Vm, condition: Ref) -> Outcome<i32> {
    match reentrant_lock::holds(vm, sync_of(vm, condition)) {
        0 => Err(reentrant_lock::not_owner()),
        holds => Ok(holds),
    }
}

fn enqueue(vm: &mut Vm, condition: Ref, nanos: i64) -> Outcome<Ref> {
    let node =
        vm.jdk_class("java/util/concurrent/locks/AbstractQueuedSynchronizer$ConditionNode")?;
    reentrant_lock::release(vm, sync_of(vm, condition))?;
    let waiter = vm.allocate(node);
    vm.set(waiter, "status", if nanos < 0 { WAITING } else { WAITING_WITH_TIMEOUT });
    relink(vm, (condition, "firstWaiter"), Ref::NULL, waiter);
    Ok(waiter)
}

/// A negative timeout is none. Returns the time that is left, or why the wait failed.
fn await_signal(
    vm: &mut Vm,
    condition: Ref,
    waiter: Ref,
    is_interruptible: bool,
    nanos: i64,
) -> Outcome<i64> {
    let timeout = u64::try_from(nanos).ok().filter(|_| !is_working_for(vm, EXECUTOR_CLOSE));
    let left = vm.time_left().or(timeout).unwrap_or(0) as i64;
    if is_signalled(vm, waiter) {
        // Stopping a timer changes when the clock may move.
        vm.ordered_in_time(timeout.is_some())?;
        vm.stop_timer();
        return Ok(left);
    }
    let result = if is_interruptible && vm.take_interrupt()? {
        INTERRUPTED
    } else if timeout == Some(0) {
        vm.ordered_in_time(true)?;
        TIMED_OUT
    } else {
        // The JDK's own classes wait in loops, where a wake-up for no reason changes nothing.
        let wakes_spuriously = !is_called_by_jdk(vm);
        let blocker =
            Blocker::Synchronizer { object: condition, is_interruptible, wakes_spuriously };
        if vm.await_wakeup(blocker, timeout)? == Wakeup::TimedOut { TIMED_OUT } else { left }
    };
    vm.stop_timer();
    vm.set(waiter, "status", LEFT);
    relink(vm, (condition, "firstWaiter"), waiter, vm.get(waiter, "nextWaiter"));
    // The JDK's own classes look at their state again, so a signal that comes now is no different.
    if !is_called_by_jdk(vm) {
        vm.end_step();
    }
    Ok(result)
}

fn relock(vm: &mut Vm, condition: Ref, waiter: Ref, holds: i32) -> Outcome<()> {
    let sync = sync_of(vm, condition);
    if must_wait(vm, sync, waiter) {
        return Err(reentrant_lock::block(vm, sync, false));
    }
    reentrant_lock::acquire(vm, sync, holds)?;
    if is_signalled(vm, waiter) {
        relink(vm, (sync, "head"), waiter, vm.get(waiter, "nextWaiter"));
    }
    Ok(())
}

fn returns_late(vm: &mut Vm, arguments: &[u64]) -> bool {
    must_wait(vm, sync_of(vm, receiver(arguments)), Ref::from_register(arguments[1]))
        && is_called_within(vm, 3, RETURNS_TIME_LEFT)
        && !is_called_by_jdk(vm)
}

/// Whether a waiter cannot have the lock back yet.
fn must_wait(vm: &Vm, sync: Ref, waiter: Ref) -> bool {
    !reentrant_lock::is_free(vm, sync)
        || is_signalled(vm, waiter) && vm.get::<Ref>(sync, "head") != waiter
}

fn is_signalled(vm: &Vm, waiter: Ref) -> bool {
    vm.get::<i32>(waiter, "status") == SIGNALLED
}

fn signal(vm: &mut Vm, condition: Ref, count: usize) -> Outcome<u64> {
    holds(vm, condition)?;
    let first = Some(vm.get::<Ref>(condition, "firstWaiter"));
    let all = std::iter::successors(first, |&it| (!it.is_null()).then(|| vm.get(it, "nextWaiter")));
    let waiters: Vec<Ref> = all.take_while(|waiter| !waiter.is_null()).collect();
    // Under the lock, only a waiter that leaves by itself can race with this.
    let may_leave = vm.may_be_interrupted()
        || vm.has_spurious_wakeups()
        || waiters.iter().any(|&it| vm.get::<i32>(it, "status") == WAITING_WITH_TIMEOUT);
    vm.ordered_in_time(may_leave && !waiters.is_empty())?;
    vm.narrate_signal(condition, |_| match waiters.len().min(count) {
        0 => None,
        1 => Some("one waiter".to_owned()),
        woken => Some(format!("{woken} waiters")),
    });
    for &waiter in waiters.iter().take(count) {
        relink(vm, (condition, "firstWaiter"), waiter, vm.get(waiter, "nextWaiter"));
        vm.set(waiter, "nextWaiter", Ref::NULL);
        vm.set(waiter, "status", SIGNALLED);
        queue_for_lock(vm, sync_of(vm, condition), waiter);
    }
    Ok(0)
}

fn queue_for_lock(vm: &mut Vm, sync: Ref, waiter: Ref) {
    // A wait that ran the real code before the search may have left the head of an empty queue.
    if !vm.get::<Ref>(sync, "tail").is_null() {
        vm.set(sync, "head", Ref::NULL);
        vm.set(sync, "tail", Ref::NULL);
    }
    relink(vm, (sync, "head"), Ref::NULL, waiter);
}

/// Makes the link of a chain that points to `old` point to `new`. For null, that is its end.
fn relink(vm: &mut Vm, mut link: Chain, old: Ref, new: Ref) {
    while vm.get::<Ref>(link.0, link.1) != old {
        link = (vm.get(link.0, link.1), "nextWaiter");
    }
    vm.set(link.0, link.1, new);
}

fn is_called_by_jdk(vm: &Vm) -> bool {
    reentrant_lock::caller(vm).is_some_and(|it| it.class.is_system)
}

/// The real code of a condition that is not modelled. It is atomic if its lock's operations are.
fn original(vm: &mut Vm, condition: Ref) -> Trap {
    let is_jdks = vm.class_of(sync_of(vm, condition)).is_system;
    let model = if is_jdks { &queued::LOCKS } else { &synchronizer::MODEL };
    model.original(vm)
}

fn waiting(name: &'static str, parameters: &'static str) -> Native {
    let descriptor = format!("(Ljava/util/concurrent/locks/Condition;{parameters}");
    let in_vain = format!("{name}InVain");
    Box::new(move |vm, arguments| {
        let condition = receiver(arguments);
        if is_modelled(vm, sync_of(vm, condition)) {
            return to_locks(vm, name, &descriptor, arguments);
        }
        if vm.has_spurious_wakeups()
            && vm.is_searching()
            && !is_called_by_jdk(vm)
            && !is_called_by(vm, CONDITION_WRAPPER)
        {
            vm.visible_step()?;
            if vm.choose(2) == 1 {
                return to_locks(vm, &in_vain, &descriptor, arguments);
            }
        }
        Err(original(vm, condition))
    })
}

fn signalling(count: usize) -> Native {
    Box::new(move |vm, arguments| {
        let condition = receiver(arguments);
        if is_modelled(vm, sync_of(vm, condition)) {
            signal(vm, condition, count)
        } else {
            Err(original(vm, condition))
        }
    })
}

pub fn register(natives: &mut Natives) {
    const WAITS: [(&str, &str); 5] = [
        ("await", "()V"),
        ("awaitUninterruptibly", "()V"),
        ("awaitNanos", "(J)J"),
        ("await", "(JLjava/util/concurrent/TimeUnit;)Z"),
        ("awaitUntil", "(Ljava/util/Date;)Z"),
    ];
    for class in [CONDITION, LONG_CONDITION] {
        let mut class = natives.class(class);
        for (name, descriptor) in WAITS {
            class.add_raw(name, descriptor, waiting(name, &descriptor[1..]));
        }
        class.add_raw("signal", "()V", signalling(1)).add_raw(
            "signalAll",
            "()V",
            signalling(usize::MAX),
        );
    }
    natives
        .class(LOCKS)
        .add("returnsPromptly", "()Z", |vm: &mut Vm| {
            Ok(is_called_by_jdk(vm) || PROMPT_RETURN.holds(vm))
        })
        .add("holds", ANY_DESCRIPTOR, holds)
        .add("enqueue", ANY_DESCRIPTOR, enqueue)
        .add("awaitSignal", ANY_DESCRIPTOR, await_signal)
        .add("relock", ANY_DESCRIPTOR, relock);
}
