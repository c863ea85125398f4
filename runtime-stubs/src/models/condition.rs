//! The conditions of a modelled `ReentrantLock`.
//!
//! Waiters are signalled in the order in which they came, and get the lock back in the order in
//! which they were signalled, as in the JDK. Each is a `ConditionNode` in a chain by `nextWaiter`:
//! first the condition's, then that of the lock's `head`. Only the lock makes anything happen
//! before anything else.

use execution::{Aspect, Awaited, Perturbation, checking, rules};
use vm::{
    ANY_DESCRIPTOR, Blocker, Context, Event, Native, Natives, Operation, Outcome, Ref, Trap, Value,
    Vm, Wakeup, Woken,
};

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
    vm.raw_get(condition, "this$0")
}

/// The lock stands for the waiters of all its conditions.
fn waiters_of(vm: &Vm, condition: Ref) -> Awaited {
    Awaited::Aspect(sync_of(vm, condition), Aspect::Model)
}

fn holds(cx: &mut Context, condition: Ref) -> Outcome<i32> {
    match reentrant_lock::holds(cx, sync_of(cx, condition)) {
        0 => Err(reentrant_lock::not_owner()),
        holds => Ok(holds),
    }
}

fn enqueue(cx: &mut Context, condition: Ref, nanos: i64) -> Outcome<Ref> {
    let node =
        cx.jdk_class("java/util/concurrent/locks/AbstractQueuedSynchronizer$ConditionNode")?;
    reentrant_lock::release(cx, sync_of(cx, condition))?;
    let waiter = cx.allocate(node);
    cx.raw_set(waiter, "status", if nanos < 0 { WAITING } else { WAITING_WITH_TIMEOUT });
    relink(cx, (condition, "firstWaiter"), Ref::NULL, waiter);
    Ok(waiter)
}

/// A negative timeout is none. Returns the time that is left, or why the wait failed.
fn await_signal(
    cx: &mut Context,
    condition: Ref,
    waiter: Ref,
    is_interruptible: bool,
    nanos: i64,
) -> Outcome<i64> {
    let timeout = u64::try_from(nanos).ok().filter(|_| !is_working_for(cx, EXECUTOR_CLOSE));
    let left = cx.time_left().or(timeout).unwrap_or(0) as i64;
    let awaited = waiters_of(cx, condition);
    if is_signalled(cx, waiter) {
        // Stopping a timer changes when the clock may move.
        checking(cx).ordered_for(timeout.is_some(), awaited)?;
        cx.stop_timer();
        return Ok(left);
    }
    let result = if is_interruptible && cx.take_interrupt()? {
        INTERRUPTED
    } else if timeout == Some(0) {
        checking(cx).ordered_for(true, awaited)?;
        TIMED_OUT
    } else {
        // The JDK's own classes wait in loops, where a wake-up for no reason changes nothing.
        let wakes_spuriously = !is_called_by_jdk(cx);
        let blocker =
            Blocker::Synchronizer { object: condition, is_interruptible, wakes_spuriously };
        if cx.await_wakeup(blocker, timeout)? == Wakeup::TimedOut { TIMED_OUT } else { left }
    };
    checking(cx).announce_awaited(awaited);
    cx.stop_timer();
    cx.raw_set(waiter, "status", LEFT);
    unlink(cx, (condition, "firstWaiter"), waiter);
    // The JDK's own classes look at their state again, so a signal that comes now is no different.
    if !is_called_by_jdk(cx) {
        cx.end_region();
    }
    Ok(result)
}

fn relock(cx: &mut Context, condition: Ref, waiter: Ref, holds: i32) -> Outcome<()> {
    let sync = sync_of(cx, condition);
    if must_wait(cx, sync, waiter) {
        return Err(reentrant_lock::block(cx, sync, false));
    }
    reentrant_lock::acquire(cx, sync, holds)?;
    if is_signalled(cx, waiter) {
        unlink(cx, (sync, "head"), waiter);
    }
    Ok(())
}

fn returns_late(cx: &mut Context, arguments: &[u64]) -> bool {
    must_wait(cx, sync_of(cx, receiver(arguments)), Ref::from_register(arguments[1]))
        && is_called_within(cx, 3, RETURNS_TIME_LEFT)
        && !is_called_by_jdk(cx)
}

/// Whether a waiter cannot have the lock back yet.
fn must_wait(vm: &Vm, sync: Ref, waiter: Ref) -> bool {
    !reentrant_lock::is_free(vm, sync)
        || is_signalled(vm, waiter) && vm.raw_get::<Ref>(sync, "head") != waiter
}

fn is_signalled(vm: &Vm, waiter: Ref) -> bool {
    vm.raw_get::<i32>(waiter, "status") == SIGNALLED
}

fn signal(cx: &mut Context, condition: Ref, count: usize) -> Outcome<u64> {
    holds(cx, condition)?;
    let first = Some(cx.raw_get::<Ref>(condition, "firstWaiter"));
    let all =
        std::iter::successors(first, |&it| (!it.is_null()).then(|| cx.raw_get(it, "nextWaiter")));
    let waiters: Vec<Ref> = all.take_while(|waiter| !waiter.is_null()).collect();
    // Under the lock, only a waiter that leaves by itself can race with this.
    let may_leave = checking(cx).may_be_interrupted()
        || rules(cx).may_wake_spuriously(cx, true)
        || waiters.iter().any(|&it| cx.raw_get::<i32>(it, "status") == WAITING_WITH_TIMEOUT);
    let awaited = waiters_of(cx, condition);
    checking(cx).ordered_for(may_leave && !waiters.is_empty(), awaited)?;
    cx.emit(Event::Signal { object: condition, woken: Woken::Count(waiters.len().min(count)) });
    let sync = sync_of(cx, condition);
    for &waiter in waiters.iter().take(count) {
        unlink(cx, (condition, "firstWaiter"), waiter);
        cx.raw_set(waiter, "nextWaiter", Ref::NULL);
        cx.raw_set(waiter, "status", SIGNALLED);
        queue_for_lock(cx, sync, waiter);
    }
    Ok(0)
}

fn queue_for_lock(vm: &mut Vm, sync: Ref, waiter: Ref) {
    // A wait that ran the real code before the search may have left the head of an empty queue.
    if !vm.raw_get::<Ref>(sync, "tail").is_null() {
        vm.raw_set(sync, "head", Ref::NULL);
        vm.raw_set(sync, "tail", Ref::NULL);
    }
    relink(vm, (sync, "head"), Ref::NULL, waiter);
}

fn unlink(vm: &mut Vm, chain: Chain, waiter: Ref) {
    relink(vm, chain, waiter, vm.raw_get(waiter, "nextWaiter"));
}

/// Makes the link of a chain that points to `old` point to `new`. For null, that is its end.
fn relink(vm: &mut Vm, mut link: Chain, old: Ref, new: Ref) {
    while vm.raw_get::<Ref>(link.0, link.1) != old {
        link = (vm.raw_get(link.0, link.1), "nextWaiter");
    }
    vm.raw_set(link.0, link.1, new);
}

fn is_called_by_jdk(vm: &Vm) -> bool {
    reentrant_lock::caller(vm).is_some_and(|it| it.class.is_system)
}

/// The real code of a condition that is not modelled. It is atomic if its lock's operations are.
fn original(cx: &mut Context, condition: Ref) -> Trap {
    let is_jdks = cx.class_of(sync_of(cx, condition)).is_system;
    let model = if is_jdks { &queued::LOCKS } else { &synchronizer::MODEL };
    model.original(cx)
}

fn waiting(name: &'static str, parameters: &'static str) -> Native {
    let descriptor = format!("(Ljava/util/concurrent/locks/Condition;{parameters}");
    let in_vain = format!("{name}InVain");
    Box::new(move |cx, arguments| {
        let condition = receiver(arguments);
        if is_modelled(cx, sync_of(cx, condition)) {
            return to_locks(cx, name, &descriptor, arguments);
        }
        let is_direct = reentrant_lock::caller(cx).is_some_and(|it| it.class.acts_for_user());
        if !is_called_by_jdk(cx)
            && !is_called_by(cx, CONDITION_WRAPPER)
            && checking(cx).occasion(Perturbation::SpuriousWakeup)?
            && rules(cx).may_wake_spuriously(cx, is_direct)
        {
            cx.synchronize(Operation::Visible)?;
            if cx.choose(2) == 1 {
                checking(cx).perturbed(Perturbation::SpuriousWakeup);
                return to_locks(cx, &in_vain, &descriptor, arguments);
            }
        }
        Err(original(cx, condition))
    })
}

fn signalling(count: usize) -> Native {
    Box::new(move |cx, arguments| {
        let condition = receiver(arguments);
        if is_modelled(cx, sync_of(cx, condition)) {
            signal(cx, condition, count)
        } else {
            Err(original(cx, condition))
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
        .add("returnsPromptly", "()Z", |cx: &mut Context| {
            Ok(is_called_by_jdk(cx) || PROMPT_RETURN.holds(cx))
        })
        .add("holds", ANY_DESCRIPTOR, holds)
        .add("enqueue", ANY_DESCRIPTOR, enqueue)
        .add("awaitSignal", ANY_DESCRIPTOR, await_signal)
        .add("relock", ANY_DESCRIPTOR, relock);
}
