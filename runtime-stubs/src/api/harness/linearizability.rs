//! `heddle.Scenarios` and `heddle.History`.

use jvm::{ANY_DESCRIPTOR, FailingHistory, Natives, Outcome, Ref, Trap, Vm};

use crate::catalog::insist_on_real_code;

fn begin_check(vm: &mut Vm, object: Ref) -> Outcome<i32> {
    vm.end_prefix()?;
    insist_on_real_code(vm, vm.class_of(object))?;
    Err(Trap::original().unobserved())
}

fn begin_call(vm: &mut Vm, _history: Ref, name: Ref) -> Outcome<()> {
    vm.announce_call()?;
    vm.narrate(|vm| format!("calls {}", vm.text(name)));
    Err(Trap::original().unobserved())
}

fn end_call(vm: &mut Vm, _history: Ref, name: Ref) -> Outcome<()> {
    vm.announce_return()?;
    vm.narrate(|vm| format!("returns from {}", vm.text(name)));
    Err(Trap::original().unobserved())
}

fn failure(
    vm: &mut Vm,
    check: i32,
    size: i32,
    scenario: i32,
    overlaps: i32,
    text: Ref,
) -> Outcome<Ref> {
    let history = FailingHistory { check, size, overlaps, text: vm.text(text), scenario };
    let message = vm.note_failing_history(history)?;
    Ok(vm.new_string(&message))
}

pub fn register(natives: &mut Natives) {
    natives
        .class("heddle/Scenarios")
        .add("begin", ANY_DESCRIPTOR, begin_check)
        .add("focusOnSize", "(II)V", Vm::focus_on_size)
        .add("focusOnScenario", "(I)V", Vm::focus_on_scenario)
        .add("failure", ANY_DESCRIPTOR, failure)
        .add("end", "(I)V", Vm::end_linearizability_check);
    let mut history = natives.class("heddle/History");
    history.add("begin", ANY_DESCRIPTOR, begin_call).add("end", ANY_DESCRIPTOR, end_call);
}
