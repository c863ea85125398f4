//! `FutureTask`. The wait in `get` has no queue: a thread cannot move until the task is done.
//! Starting the task is one step, and completing it another.

use jvm::{ANY_DESCRIPTOR, Natives, Outcome, Ref, Shortcut, Trap, Vm};

use super::steps::{self, original_apart};
use super::{await_lasting, swallowed, thread_pool};

pub(super) const MODEL: Shortcut = Shortcut::reduction("future-task");

pub(super) const COMPLETION: Shortcut = Shortcut::reduction("future-completion");

/// No task is cancelled before it is done, which could come between the checks of `run`.
pub(super) const UNCANCELLED: Shortcut = Shortcut::reduction("uncancelled-futures");

const NEW: i32 = 0;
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

/// A `cancel` between the checks only leaves an interrupt behind, which a pool's worker clears.
fn run(vm: &mut Vm) -> Outcome<()> {
    if vm.assumes(UNCANCELLED) {
        return Err(Trap::original().as_one_step());
    }
    Err(original_apart(vm.is_in_step() && steps::is_pool_bookkeeping(vm)))
}

fn cancel(vm: &mut Vm, task: Ref) -> Outcome<bool> {
    if vm.get::<i32>(task, "state") == NEW {
        vm.revoke(UNCANCELLED)?;
    }
    Err(Trap::original())
}

fn set_exception(vm: &mut Vm, _task: Ref, throwable: Ref) -> Outcome<()> {
    swallowed::note_stored(vm, throwable);
    Err(original_apart(vm.assumes(COMPLETION)))
}

/// A `Runnable` that has been made a `Callable`.
fn call_adapted(vm: &mut Vm, adapter: Ref) -> Outcome<Ref> {
    let may_be_in_step = thread_pool::ends_steps(vm, vm.get(adapter, "task"));
    Err(if may_be_in_step { Trap::original() } else { original_apart(false) })
}

pub fn register(natives: &mut Natives) {
    natives
        .class("java/util/concurrent/FutureTask")
        .add("awaitDone", "(ZJ)I", await_done)
        .add("run", "()V", run)
        .add("cancel", "(Z)Z", cancel)
        .add_raw("set", ANY_DESCRIPTOR, steps::own_step(COMPLETION))
        .add("setException", ANY_DESCRIPTOR, set_exception)
        .add_raw("finishCompletion", "()V", steps::step(COMPLETION));
    let adapter = "java/util/concurrent/Executors$RunnableAdapter";
    natives.class(adapter).add("call", ANY_DESCRIPTOR, call_adapted);
}
