//! `heddle.StateMachine` and `heddle.Drive`.

use std::sync::Arc;

use classfile::access::PRIVATE;
use execution::{Chart, ChartState, ChartStep, ChartTransition, checking, rules};
use vm::{ANY_DESCRIPTOR, Context, MethodRef, Natives, Outcome, Ref};

use crate::jdk::reflect::nesting;

/// The outermost, since an inner one may give only a part of the declaration.
fn declaring_method(cx: &mut Context) -> Outcome<Ref> {
    let method = cx.frames().map(|place| place.method).filter(|&it| can_be_called(it)).last();
    let name = method.map(|it| format!("{}#{}", it.class.java_name(), it.name));
    Ok(name.map_or(Ref::NULL, |name| cx.new_string(&name)))
}

/// By a test in the same package.
fn can_be_called(method: MethodRef) -> bool {
    method.is_static()
        && method.descriptor == "()Lheddle/StateMachine;"
        && method.access & PRIVATE == 0
        && !method.is_hidden()
        && nesting::is_nameable(method.class)
}

fn declare(
    cx: &mut Context,
    chart: Ref,
    states: Ref,
    events: Ref,
    transitions: Ref,
) -> Outcome<i32> {
    let number = |state: Ref| cx.raw_get::<i32>(state, "number") as usize;
    let states = cx.raw_elements::<Ref>(states).into_iter().map(|state| ChartState {
        name: cx.text(cx.raw_get(state, "name")),
        parent: present(cx.raw_get(state, "parent")).map(number),
        is_concurrent: cx.raw_get(state, "isConcurrent"),
    });
    let transitions = cx.raw_elements::<Ref>(transitions).into_iter().map(|it| ChartTransition {
        from: number(cx.raw_get(it, "from")),
        event: cx.raw_get::<i32>(it, "event") as usize,
        to: number(cx.raw_get(it, "to")),
    });
    let chart = Chart {
        name: cx.text(cx.raw_get(chart, "name")),
        declared_by: present(cx.raw_get(chart, "declaringMethod")).map(|name| cx.text(name)),
        states: states.collect(),
        events: cx.raw_elements::<Ref>(events).into_iter().map(|event| cx.text(event)).collect(),
        transitions: transitions.collect(),
        must_reach_all: cx.raw_get(chart, "mustReachAll"),
    };
    Ok(checking(cx).declare_machine(chart)? as i32)
}

fn tell_sending(cx: &mut Context, event: Ref) -> Outcome<()> {
    cx.narrate(|vm| format!("sends {}", vm.text(event)));
    Ok(())
}

fn note(
    cx: &mut Context,
    machine: i32,
    event: i32,
    current: Ref,
    taken: Ref,
    fault: Ref,
) -> Outcome<()> {
    let numbers = |array| cx.raw_elements::<i32>(array).into_iter().map(|it| it as usize).collect();
    let step = ChartStep {
        machine: machine as usize,
        event: event.try_into().ok(),
        current: numbers(current),
        taken: numbers(taken),
        fault: present(fault).map(|fault| cx.text(fault)),
    };
    let charts = Arc::clone(&rules(cx).charts.declared);
    cx.narrate(|_| {
        let chart = &charts[step.machine];
        let names = chart.innermost(&step.current);
        let states = if names.is_empty() { "no declared state" } else { &names.join(" + ") };
        format!("finds {} in {states}", chart.name)
    });
    checking(cx).rules.charts.steps.push(step);
    Ok(())
}

fn present(object: Ref) -> Option<Ref> {
    (!object.is_null()).then_some(object)
}

pub fn register(natives: &mut Natives) {
    natives.class("heddle/StateMachine").add("declaringMethod", ANY_DESCRIPTOR, declaring_method);
    natives
        .class("heddle/Drive")
        .add("declare", ANY_DESCRIPTOR, declare)
        .add("tellSending", ANY_DESCRIPTOR, tell_sending)
        .add("note", ANY_DESCRIPTOR, note);
}
