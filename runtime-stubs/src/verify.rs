//! `heddle.Verify`, through which a program speaks to the search.

use jvm::{Natives, Outcome, Vm};

pub fn register(natives: &mut Natives) {
    natives
        .class("heddle/Verify")
        .add("priority", "(I)V", priority)
        .add("interesting", "(Z)V", |vm: &mut Vm, condition| mark(vm, condition, true))
        .add("boring", "(Z)V", |vm: &mut Vm, condition| mark(vm, condition, false));
}

fn priority(vm: &mut Vm, priority: i32) -> Outcome<()> {
    vm.hint_priority(priority);
    Ok(())
}

fn mark(vm: &mut Vm, condition: bool, is_interesting: bool) -> Outcome<()> {
    if condition {
        vm.hint_interest(is_interesting);
    }
    Ok(())
}
