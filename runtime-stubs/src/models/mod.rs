//! Models of `java.util.concurrent`, which `docs/concurrency.md` lists.
//!
//! A model works on the real object's fields, and rests on a [`jvm::Shortcut`]. When the program
//! does something that the model does not allow for, the search starts over on the real code.

mod attempts;
mod completable;
mod condition;
mod counters;
mod fork_join;
mod future_task;
mod latch;
mod lingering;
mod races;
pub mod real_code;
mod reentrant_lock;
mod single_steps;
pub mod steps;
pub mod swallowed;
mod synchronizer;
mod thread_pool;
pub mod vocabulary;
pub mod withdrawal;

use jvm::{
    ANY_DESCRIPTOR, Blocker, CodePlace, Natives, Outcome, Ref, Shortcut, Trap, Value, Vm, Wakeup,
};

pub fn register(natives: &mut Natives) {
    attempts::register(natives);
    completable::register(natives);
    condition::register(natives);
    counters::register(natives);
    fork_join::register(natives);
    future_task::register(natives);
    latch::register(natives);
    lingering::register(natives);
    reentrant_lock::register(natives);
    single_steps::register(natives);
    steps::register(natives);
    swallowed::register(natives);
    synchronizer::register(natives);
    thread_pool::register(natives);
    natives.class("java/lang/Thread").add("isInterrupted", "()Z", is_interrupted);
    natives
        .class(LOCK_SUPPORT)
        .add_raw("getBlocker", ANY_DESCRIPTOR, steps::revoking(&WITHOUT_PARKING))
        .add("unpark", ANY_DESCRIPTOR, unpark);
    let random = "java/util/concurrent/ThreadLocalRandom";
    natives.class(random).add("nextSecondarySeed", "()I", next_secondary_seed);
}

const LOCK_SUPPORT: &str = "java/util/concurrent/locks/LockSupport";
const LOCKS: &str = "jdk/internal/heddle/Locks";

/// The models whose waits never park.
const WITHOUT_PARKING: [Shortcut; 3] = [reentrant_lock::MODEL, latch::MODEL, future_task::MODEL];

/// A real wait uses up a permit that the program meant for a later `park` of its own. And a release
/// in small steps can leave one behind, for a waiter that has got the lock without parking.
fn unpark(vm: &mut Vm) -> Outcome<()> {
    let caller = vm.frames().next().map(|place| place.method.class);
    if caller.is_some_and(|class| !class.is_system) {
        WITHOUT_PARKING.iter().try_for_each(|&model| vm.revoke(model))?;
    }
    if caller.is_some_and(|class| class.is_user_code) {
        vm.revoke(single_steps::QUEUED_LOCKS)?;
    }
    Err(Trap::original())
}

/// A real `lock` clears its thread's interrupt flag for as long as it waits. The JDK's pools look
/// only to spare a second interrupt, which would change nothing.
fn is_interrupted(vm: &mut Vm, thread: Ref) -> Outcome<bool> {
    let is_pool = |place: CodePlace| place.method.class.name.starts_with("java/util/concurrent/");
    if thread == vm.current_thread() {
        withdrawal::look_at_interrupt(vm);
    } else if vm.may_be_interrupted() && !vm.frames().next().is_some_and(is_pool) {
        vm.revoke(reentrant_lock::MODEL)?;
    }
    Err(Trap::original())
}

/// A spinner draws a number only to decide whether to ask for the number of processors again.
fn next_secondary_seed(vm: &mut Vm) -> Outcome<i32> {
    if asks_for_spinning(vm) { Ok(1) } else { Err(Trap::original()) }
}

/// Whether the caller asks for the number of processors only to decide how long to spin. It is
/// told one: each round of a counted spin would be a state, and changes nothing.
pub fn asks_for_spinning(vm: &Vm) -> bool {
    const SPINNERS: [&str; 3] = ["Exchanger", "Phaser", "LinkedTransferQueue$DualNode"];
    let caller = vm.frames().next().map(|place| place.method.class.name);
    let class = caller.and_then(|name| name.strip_prefix("java/util/concurrent/"));
    class.is_some_and(|class| SPINNERS.contains(&class))
}

/// Waits for something that, once true, stays true. Returns false on a timeout.
///
/// The real code looks at the object and at the interrupt flag in turn, so a thread that has been
/// interrupted is left to that.
fn await_lasting(
    vm: &mut Vm,
    model: Shortcut,
    object: Ref,
    is_reached: bool,
    timeout: Option<u64>,
) -> Outcome<bool> {
    if vm.is_interrupted() {
        vm.revoke(model)?;
    }
    if is_reached || timeout == Some(0) {
        // `getState` can tell whether the thread has had to wait, and when it has stopped.
        let is_seen = !vm.assumes(Shortcut::UNOBSERVED_THREAD_STATES);
        let is_ordered =
            !is_reached || is_seen || vm.time_left().is_some() || vm.may_be_interrupted();
        vm.ordered_if(is_ordered)?;
        // Had this thread come first, it might have timed out.
        if timeout.is_some() {
            vm.look_too_late();
        }
        vm.stop_timer();
        return Ok(is_reached);
    }
    let blocker = Blocker::Synchronizer { object, is_interruptible: true, wakes_spuriously: false };
    let timeout = timeout.filter(|_| !thread_pool::is_closing(vm));
    Ok(vm.await_wakeup(blocker, timeout)? != Wakeup::TimedOut)
}

/// Hands a native over to a method of the support class `Locks`.
fn to_locks(vm: &Vm, name: &str, descriptor: &str, arguments: &[u64]) -> Outcome<u64> {
    Err(Trap::tail_call(vm.jdk_method(LOCKS, name, descriptor)?, arguments))
}

/// The receiver among a native's raw arguments.
fn receiver(arguments: &[u64]) -> Ref {
    Ref::from_register(arguments[0])
}
