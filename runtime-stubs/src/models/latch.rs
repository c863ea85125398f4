//! `CountDownLatch`. It has no queue: a thread cannot move until the count is zero.

use jvm::{ANY_DESCRIPTOR, Mode, Natives, Outcome, Ref, Shortcut, Trap, Vm};

use super::await_lasting;

pub(super) const MODEL: Shortcut = Shortcut::reduction("count-down-latch");

/// `AbstractQueuedSynchronizer`'s waits, with a timeout in nanoseconds. Those on anything but a
/// latch run as they are.
pub(super) fn await_zero(vm: &mut Vm, sync: Ref, timeout: Option<i64>) -> Outcome<bool> {
    if vm.class_of(sync).name != "java/util/concurrent/CountDownLatch$Sync" || !vm.assumes(MODEL) {
        return Err(Trap::original());
    }
    let is_open = vm.get::<i32>(sync, "state") == 0;
    await_lasting(vm, MODEL, sync, is_open, timeout.map(|it| it.max(0) as u64))
}

fn count_down(vm: &mut Vm, latch: Ref) -> Outcome<()> {
    let sync = vm.get(latch, "sync");
    let state = vm.class_of(sync).field_named("state").filter(|_| vm.assumes(MODEL));
    vm.access_field(sync, state.ok_or_else(Trap::original)?, Mode::Write)?;
    vm.set(sync, "state", (vm.get::<i32>(sync, "state") - 1).max(0));
    Ok(())
}

pub fn register(natives: &mut Natives) {
    natives.class("java/util/concurrent/CountDownLatch").add("countDown", "()V", count_down);
    natives.class("java/util/concurrent/locks/AbstractQueuedSynchronizer").add(
        "acquireSharedInterruptibly",
        ANY_DESCRIPTOR,
        |vm: &mut Vm, sync: Ref| await_zero(vm, sync, None),
    );
}
