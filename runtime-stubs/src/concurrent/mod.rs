//! Models of `java.util.concurrent`, which `docs/concurrency.md` lists.
//!
//! A model works on the real object's fields, and rests on a [`jvm::Shortcut`]. When the program
//! does something that the model does not allow for, the search starts over on the real code.

mod condition;
mod future_task;
mod latch;
mod reentrant_lock;
mod single_steps;
pub mod swallowed;

use jvm::{Blocker, Natives, Outcome, Ref, Shortcut, Trap, Value, Vm, Wakeup};

pub fn register(natives: &mut Natives) {
    condition::register(natives);
    future_task::register(natives);
    latch::register(natives);
    reentrant_lock::register(natives);
    single_steps::register(natives);
    swallowed::register(natives);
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
        let is_ordered = !is_reached || vm.may_be_interrupted();
        vm.ordered_if(is_ordered)?;
        vm.stop_timer();
        return Ok(is_reached);
    }
    let blocker = Blocker::Synchronizer { object, is_interruptible: true, wakes_spuriously: false };
    Ok(vm.await_wakeup(blocker, timeout)? != Wakeup::TimedOut)
}

/// Hands a native over to a method of the support class `Locks`.
fn to_locks(vm: &Vm, name: &str, descriptor: &str, arguments: &[u64]) -> Outcome<u64> {
    Err(Trap::tail_call(vm.jdk_method("jdk/internal/heddle/Locks", name, descriptor)?, arguments))
}

/// The receiver among a native's raw arguments.
fn receiver(arguments: &[u64]) -> Ref {
    Ref::from_register(arguments[0])
}
