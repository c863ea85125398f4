//! The wait in `FutureTask.get`. It has no queue: a thread cannot move until the task is done.

use jvm::{Natives, Outcome, Ref, Shortcut, Trap, Vm};

use super::await_lasting;

pub(super) const MODEL: Shortcut = Shortcut::reduction("future-task");

/// The states after this one are final, as far as `get` can tell.
const COMPLETING: i32 = 1;

fn await_done(vm: &mut Vm, task: Ref, is_timed: bool, nanos: i64) -> Outcome<i32> {
    if !vm.assumes(MODEL) {
        return Err(Trap::original());
    }
    let state = vm.get::<i32>(task, "state");
    // The JDK lets a task that is completing finish, however late that is.
    let timeout = (is_timed && state != COMPLETING).then_some(nanos.max(0) as u64);
    if state == COMPLETING && vm.time_left().is_some() {
        vm.visible_step()?;
        vm.stop_timer();
    }
    await_lasting(vm, MODEL, task, state > COMPLETING, timeout)?;
    Ok(state)
}

pub fn register(natives: &mut Natives) {
    natives.class("java/util/concurrent/FutureTask").add("awaitDone", "(ZJ)I", await_done);
}
