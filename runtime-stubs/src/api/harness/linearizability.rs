//! `heddle.Scenarios` and `heddle.History`.

use execution::{FailingHistory, checking};
use vm::{ANY_DESCRIPTOR, Context, Natives, Outcome, Ref, Trap};

use crate::catalog::insist_on_real_code;

fn begin_check(cx: &mut Context, object: Ref) -> Outcome<i32> {
    checking(cx).end_prefix()?;
    insist_on_real_code(cx, cx.class_of(object))?;
    Err(Trap::original().unobserved())
}

fn focus_on_size(cx: &mut Context, check: i32, size: i32) -> Outcome<()> {
    checking(cx).focus_on_size(check, size)
}

fn focus_on_scenario(cx: &mut Context, scenario: i32) -> Outcome<()> {
    checking(cx).end_if(|focus| focus.wanted.as_ref().is_some_and(|it| it.scenario != scenario))
}

fn end_check(cx: &mut Context, check: i32) -> Outcome<()> {
    checking(cx).end_if(|focus| check == focus.check)
}

fn begin_call(cx: &mut Context, _history: Ref, name: Ref) -> Outcome<()> {
    checking(cx).announce_call()?;
    cx.narrate(|vm| format!("calls {}", vm.text(name)));
    Err(Trap::original().unobserved())
}

fn end_call(cx: &mut Context, _history: Ref, name: Ref) -> Outcome<()> {
    checking(cx).announce_return()?;
    cx.narrate(|vm| format!("returns from {}", vm.text(name)));
    Err(Trap::original().unobserved())
}

fn failure(
    cx: &mut Context,
    check: i32,
    size: i32,
    scenario: i32,
    overlaps: i32,
    text: Ref,
) -> Outcome<Ref> {
    let history = FailingHistory { check, size, overlaps, text: cx.text(text), scenario };
    let message = match checking(cx).note_failing_history(&history)? {
        true => history.text,
        false => format!("check {check} is not linearizable"),
    };
    Ok(cx.new_string(&message))
}

pub fn register(natives: &mut Natives) {
    natives
        .class("heddle/Scenarios")
        .add("begin", ANY_DESCRIPTOR, begin_check)
        .add("focusOnSize", "(II)V", focus_on_size)
        .add("focusOnScenario", "(I)V", focus_on_scenario)
        .add("failure", ANY_DESCRIPTOR, failure)
        .add("end", "(I)V", end_check);
    let mut history = natives.class("heddle/History");
    history.add("begin", ANY_DESCRIPTOR, begin_call).add("end", ANY_DESCRIPTOR, end_call);
}
