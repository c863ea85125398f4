//! `ReentrantLock`, if it is not fair. Like a monitor, it has no queue: a thread cannot move while
//! another holds the lock, and any thread may win it.

use jvm::{ANY_DESCRIPTOR, Blocker, Natives, Outcome, Ref, Shortcut, Trap, Value, Vm, Wakeup};

use super::{receiver, single_steps, steps, to_locks};

/// Nobody looks at the queue of a lock.
pub(super) const MODEL: Shortcut = Shortcut::reduction("reentrant-lock");

/// Nobody tests whether a lock is held, so taking and releasing it need no switch of their own.
/// The locks inside the JDK's classes are never tested, whatever the program does with its own.
const UNTESTED: Shortcut = Shortcut::reduction("untested-locks");

const LOCK: &str = "Ljava/util/concurrent/locks/ReentrantLock;";

/// Whether the model stands in for this synchronizer.
pub(super) fn is_modelled(vm: &mut Vm, sync: Ref) -> bool {
    // By watching the states of threads, a program can line them up in the real queue.
    vm.assumes(MODEL)
        && vm.assumes(Shortcut::UNOBSERVED_THREAD_STATES)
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
    let mut callers = vm.frames().map(|place| place.method.class);
    let is_in_jdk = callers
        .find(|it| !matches!(it.origin, jvm::Origin::Support))
        .is_some_and(|class| class.is_system && class.package() == "java/util/concurrent");
    drop(callers);
    is_in_jdk || vm.assumes(UNTESTED)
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

/// Announces a look at whether the lock is held.
fn test(vm: &mut Vm, sync: Ref) -> Outcome<()> {
    if vm.is_shared(sync) {
        vm.revoke(UNTESTED)?;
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
fn modelled(operation: fn(&mut Vm, Ref, &[u64]) -> Outcome<u64>) -> jvm::Native {
    Box::new(move |vm, arguments| {
        let sync = vm.get(receiver(arguments), "sync");
        if is_modelled(vm, sync) {
            operation(vm, sync, arguments)
        } else {
            Err(steps::original(vm, single_steps::QUEUED_LOCKS))
        }
    })
}

pub fn register(natives: &mut Natives) {
    let mut class = natives.class("java/util/concurrent/locks/ReentrantLock");
    class
        .add_raw("lock", "()V", modelled(|vm, sync, _| lock(vm, sync)))
        .add_raw("unlock", "()V", modelled(|vm, sync, _| unlock(vm, sync)))
        .add_raw("isLocked", "()Z", modelled(|vm, sync, _| is_locked(vm, sync)))
        .add_raw("tryLock", "()Z", modelled(|vm, sync, _| try_lock(vm, sync).map(u64::from)))
        .add_raw(
            "tryLock",
            ANY_DESCRIPTOR,
            modelled(|vm, _, arguments| {
                to_locks(
                    vm,
                    "tryLock",
                    &format!("({LOCK}JLjava/util/concurrent/TimeUnit;)Z"),
                    arguments,
                )
            }),
        )
        .add_raw(
            "lockInterruptibly",
            "()V",
            modelled(|vm, _, arguments| {
                to_locks(
                    vm,
                    "lockInterruptibly",
                    "(Ljava/util/concurrent/locks/ReentrantLock;)V",
                    arguments,
                )
            }),
        );
    for observer in single_steps::LOCK_OBSERVERS {
        class.add_raw(
            observer,
            ANY_DESCRIPTOR,
            steps::revoking(&[MODEL, single_steps::QUEUED_LOCKS]),
        );
    }
    natives
        .class(super::LOCKS)
        .add("takeInterrupt", "()Z", Vm::take_interrupt)
        .add("lockUnlessContended", ANY_DESCRIPTOR, lock_unless_contended)
        .add("lockIfFree", ANY_DESCRIPTOR, |vm: &mut Vm, lock: Ref| {
            try_lock(vm, vm.get(lock, "sync"))
        })
        .add("awaitLock", ANY_DESCRIPTOR, await_lock);
}
