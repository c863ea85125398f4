//! `heddle.Verify`, through which a program speaks to the search.

use execution::{Predicate, checking, rules};
use vm::{ANY_DESCRIPTOR, Context, Natives, Outcome, Ref, Trap};

pub fn register(natives: &mut Natives) {
    let predicate = |kind| {
        move |cx: &mut Context, name: Ref, predicate: Ref| {
            checking(cx).state_predicate(kind, name, predicate)
        }
    };
    let guide = |kind, name| {
        move |cx: &mut Context, function: Ref| {
            let name = cx.literal(name);
            checking(cx).state_predicate(kind, name, function)
        }
    };
    natives
        .class("heddle/Verify")
        .add("atomicDepth", "()I", |cx: &mut Context| Ok(rules(cx).transition.atomic_depth as i32))
        .add("awaitInBlocks", ANY_DESCRIPTOR, |cx: &mut Context, condition: Ref, depth: i32| {
            checking(cx).await_condition(condition, depth as u32)
        })
        .add("score", ANY_DESCRIPTOR, guide(Predicate::Score, "Verify.score"))
        .add("schedule", ANY_DESCRIPTOR, guide(Predicate::Policy, "Verify.schedule"))
        .add("choose", "(I)I", choose)
        .add("assume", "(Z)V", assume)
        .add("beginAtomic", "()V", |cx: &mut Context| checking(cx).begin_atomic())
        .add("endAtomic", "()V", |cx: &mut Context| checking(cx).end_atomic())
        .add("invariant", ANY_DESCRIPTOR, predicate(Predicate::Invariant))
        .add("proposition", ANY_DESCRIPTOR, predicate(Predicate::Proposition))
        .add("reachable", ANY_DESCRIPTOR, predicate(Predicate::Reachable))
        .add("ltl", ANY_DESCRIPTOR, |cx: &mut Context, text: Ref| checking(cx).state_formula(text))
        .add("violation", ANY_DESCRIPTOR, violation)
        .add("misuse", ANY_DESCRIPTOR, misuse)
        .add("priority", "(I)V", priority)
        .add("interesting", "(Z)V", |cx: &mut Context, condition| mark(cx, condition, true))
        .add("boring", "(Z)V", |cx: &mut Context, condition| mark(cx, condition, false));
}

fn choose(cx: &mut Context, count: i32) -> Outcome<i32> {
    match u16::try_from(count) {
        Ok(count @ 1..) if !rules(cx).has_one_schedule() => {
            Ok(checking(cx).choose_for_program(count)? as i32)
        }
        _ => Err(Trap::original()),
    }
}

fn assume(cx: &mut Context, condition: bool) -> Outcome<()> {
    if condition { Ok(()) } else { checking(cx).drop_execution() }
}

fn violation(cx: &mut Context, message: Ref) -> Outcome<Ref> {
    let message = cx.text(message.non_null()?);
    Err(checking(cx).violation(message)?)
}

fn misuse(cx: &mut Context, message: Ref) -> Outcome<Ref> {
    let message = cx.text(message.non_null()?);
    Err(checking(cx).misuse(message))
}

fn priority(cx: &mut Context, priority: i32) -> Outcome<()> {
    checking(cx).rules.hints.priority = Some(priority);
    Ok(())
}

fn mark(cx: &mut Context, condition: bool, is_interesting: bool) -> Outcome<()> {
    if condition {
        checking(cx).rules.hints.is_interesting = Some(is_interesting);
    }
    Ok(())
}
