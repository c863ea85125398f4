//! `heddle.Verify`, through which a program speaks to the search.

use jvm::{ANY_DESCRIPTOR, Natives, Outcome, Predicate, Ref, Trap, Vm};

pub fn register(natives: &mut Natives) {
    let predicate = |kind| {
        move |vm: &mut Vm, name: Ref, predicate: Ref| vm.state_predicate(kind, name, predicate)
    };
    natives
        .class("heddle/Verify")
        .add("choose", "(I)I", choose)
        .add("assume", "(Z)V", assume)
        .add("beginAtomic", "()V", Vm::begin_atomic)
        .add("endAtomic", "()V", Vm::end_atomic)
        .add("invariant", ANY_DESCRIPTOR, predicate(Predicate::Invariant))
        .add("proposition", ANY_DESCRIPTOR, predicate(Predicate::Proposition))
        .add("reachable", ANY_DESCRIPTOR, predicate(Predicate::Reachable))
        .add("ltl", ANY_DESCRIPTOR, Vm::state_formula)
        .add("violation", ANY_DESCRIPTOR, violation)
        .add("misuse", ANY_DESCRIPTOR, misuse)
        .add("priority", "(I)V", priority)
        .add("interesting", "(Z)V", |vm: &mut Vm, condition| mark(vm, condition, true))
        .add("boring", "(Z)V", |vm: &mut Vm, condition| mark(vm, condition, false));
}

fn choose(vm: &mut Vm, count: i32) -> Outcome<i32> {
    match u16::try_from(count) {
        Ok(count @ 1..) if !vm.has_one_schedule() => Ok(vm.choose_for_program(count)? as i32),
        _ => Err(Trap::original()),
    }
}

fn assume(vm: &mut Vm, condition: bool) -> Outcome<()> {
    if condition { Ok(()) } else { vm.drop_execution() }
}

fn violation(vm: &mut Vm, message: Ref) -> Outcome<Ref> {
    Err(vm.violation(vm.text(message.non_null()?))?)
}

fn misuse(vm: &mut Vm, message: Ref) -> Outcome<Ref> {
    Err(vm.misuse(vm.text(message.non_null()?)))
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
