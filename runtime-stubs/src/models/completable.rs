//! `CompletableFuture`, as steps of its real code.
//!
//! A completion is not one step: others can see a future done before its dependents are, and a
//! thread that waits for it may run some of them. So other threads run before each result is set,
//! and before each dependent is taken off a stack. What lies between is bookkeeping.

use jvm::{ANY_DESCRIPTOR, Natives, Outcome, Ref, Shortcut, Trap, Vm};

use super::steps::{self, add_all, original_apart};

pub(super) const MODEL: Shortcut = Shortcut::reduction("completable-future");

const FUTURE: &str = "java/util/concurrent/CompletableFuture";

fn has_dependents(vm: &Vm, future: Ref) -> bool {
    !future.is_null() && !vm.get::<Ref>(future, "stack").is_null()
}

/// A dependent that is pushed after the result is set could as well have been pushed before, so an
/// empty stack needs no second look.
fn post_complete(vm: &mut Vm, future: Ref) -> Outcome<()> {
    match vm.assumes(MODEL) {
        true if !has_dependents(vm, future) => Ok(()),
        is_step => Err(original_apart(is_step)),
    }
}

/// It follows the completion of a dependent, and leads to the next one.
fn post_fire(vm: &mut Vm, dependent: Ref, source: Ref) -> Outcome<Ref> {
    if has_dependents(vm, dependent) || has_dependents(vm, source) {
        vm.end_step();
    }
    Err(Trap::original())
}

/// It hands an asynchronous dependent to its executor.
fn claim(vm: &mut Vm, completion: Ref) -> Outcome<bool> {
    if !vm.get::<Ref>(completion, "executor").is_null() {
        vm.end_step();
    }
    Err(Trap::original())
}

/// The thread that is woken may get to the next dependent first.
fn wake_waiter(vm: &mut Vm, signaller: Ref) -> Outcome<Ref> {
    if !vm.assumes(MODEL) {
        return Err(Trap::original());
    }
    vm.unpark(vm.get(signaller, "thread"))?;
    vm.set(signaller, "thread", Ref::NULL);
    vm.end_step();
    Ok(Ref::NULL)
}

pub fn register(natives: &mut Natives) {
    let bookkeeping = ["unipush", "bipush", "orpush", "cleanStack", "waitingGet", "timedGet"];
    add_all(natives, FUTURE, &bookkeeping, || steps::step(MODEL));
    add_all(natives, FUTURE, &["getNumberOfDependents"], || steps::revoking(&[MODEL]));
    let results =
        ["internalComplete", "completeNull", "completeValue", "completeThrowable", "completeRelay"];
    add_all(natives, FUTURE, &results, steps::after_switch);
    natives.class(FUTURE).add("postComplete", "()V", post_complete).add(
        "postFire",
        ANY_DESCRIPTOR,
        post_fire,
    );
    for task in [
        "java/util/concurrent/CompletableFuture$AsyncRun",
        "java/util/concurrent/CompletableFuture$AsyncSupply",
        "java/util/concurrent/CompletableFuture$Completion",
    ] {
        add_all(natives, task, &["run"], || steps::own_step(MODEL));
    }
    let completion = "java/util/concurrent/CompletableFuture$Completion";
    add_all(natives, completion, &["exec"], || steps::own_step(MODEL));
    let executor = "java/util/concurrent/CompletableFuture$ThreadPerTaskExecutor";
    add_all(natives, executor, &["execute"], || steps::step(MODEL));
    let dependent = "java/util/concurrent/CompletableFuture$UniCompletion";
    natives.class(dependent).add("claim", "()Z", claim);
    let signaller = "java/util/concurrent/CompletableFuture$Signaller";
    natives.class(signaller).add("tryFire", ANY_DESCRIPTOR, wake_waiter);
}
