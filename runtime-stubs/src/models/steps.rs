//! The natives from which the models that run the JDK's real code are put together.
//!
//! A *step* runs without a switch, up to where it blocks or where code that is not the JDK's does
//! something visible. It takes in all of the JDK that it calls, unless a native says otherwise.

use jvm::{ANY_DESCRIPTOR, Native, Natives, Outcome, Shortcut, Trap, Vm};

/// No step finds its thread interrupted. An interrupt that comes just after a step has looked for
/// one is then as good as one that comes after the whole step.
const UNINTERRUPTED: Shortcut = Shortcut::reduction("uninterrupted-steps");

/// Runs the method's real code, as one step if the shortcut is taken.
pub(super) fn original(vm: &mut Vm, shortcut: Shortcut) -> Trap {
    if vm.assumes(shortcut) { Trap::original().as_one_step() } else { Trap::original() }
}

/// Runs the method's real code outside its caller's step, and as one of its own if `is_step`.
pub fn original_apart(is_step: bool) -> Trap {
    let apart = Trap::original().apart_from_step();
    if is_step { apart.as_one_step() } else { apart }
}

/// A method that is a step, or part of its caller's.
pub fn step(shortcut: Shortcut) -> Native {
    Box::new(move |vm, _| Err(original(vm, shortcut)))
}

/// A method that is a step of its own, whoever calls it.
pub fn own_step(shortcut: Shortcut) -> Native {
    Box::new(move |vm, _| Err(original_apart(vm.assumes(shortcut))))
}

/// A method that is never part of a step.
pub fn no_step() -> Native {
    Box::new(|_, _| Err(original_apart(false)))
}

/// A method before which other threads may run, even in the middle of a step.
pub fn after_switch() -> Native {
    Box::new(|vm, _| {
        vm.end_step();
        Err(Trap::original())
    })
}

/// A method that revokes shortcuts, unless a step calls it.
pub(super) fn revoking(shortcuts: &[Shortcut]) -> Native {
    let shortcuts = shortcuts.to_vec();
    Box::new(move |vm, _| {
        if !vm.is_in_step() {
            shortcuts.iter().try_for_each(|&shortcut| vm.revoke(shortcut))?;
        }
        Err(Trap::original())
    })
}

/// Puts a native in front of each method of these names.
pub fn add_all(
    natives: &mut Natives,
    class: &'static str,
    names: &[&'static str],
    native: impl Fn() -> Native,
) {
    let mut class = natives.class(class);
    for name in names {
        class.add_raw(name, ANY_DESCRIPTOR, native());
    }
}

/// `Thread.interrupted`. A wait that has seen no interrupt may still get what it is for after one
/// has come, and then returns with the flag set.
fn interrupted(vm: &mut Vm) -> Outcome<bool> {
    if !vm.is_in_step() || is_pool_bookkeeping(vm) {
        return Err(Trap::original());
    }
    vm.access_interrupt_flag(jvm::Mode::Read)?;
    if vm.is_interrupted() {
        vm.revoke(UNINTERRUPTED)?;
    }
    let was_set = vm.take_interrupt()?;
    if !was_set && !vm.assumes(UNINTERRUPTED) {
        vm.end_step();
    }
    Ok(was_set)
}

/// Whether a worker is between two tasks. Its pool looks at the flag again before the next one.
pub(super) fn is_pool_bookkeeping(vm: &Vm) -> bool {
    let mut library = vm.frames().map(|place| place.method).take_while(|it| it.class.is_system);
    library.any(|method| method.name == "runWorker")
}

pub fn register(natives: &mut Natives) {
    natives.class("java/lang/Thread").add("interrupted", "()Z", interrupted);
}
