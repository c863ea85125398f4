//! `heddle.StateMachine` and `heddle.Drive`.

use classfile::access::PRIVATE;
use jvm::report::{Chart, ChartState, ChartStep, ChartTransition};
use jvm::{ANY_DESCRIPTOR, MethodRef, Natives, Outcome, Ref, Vm};

use crate::jdk::reflect::nesting;

/// The outermost, since an inner one may give only a part of the declaration.
fn declaring_method(vm: &mut Vm) -> Outcome<Ref> {
    let method = vm.frames().map(|place| place.method).filter(|&it| can_be_called(it)).last();
    let name = method.map(|it| format!("{}#{}", it.class.java_name(), it.name));
    Ok(name.map_or(Ref::NULL, |name| vm.new_string(&name)))
}

/// By a test in the same package.
fn can_be_called(method: MethodRef) -> bool {
    method.is_static()
        && method.descriptor == "()Lheddle/StateMachine;"
        && method.access & PRIVATE == 0
        && !method.is_hidden()
        && nesting::is_nameable(method.class)
}

fn declare(vm: &mut Vm, chart: Ref, states: Ref, events: Ref, transitions: Ref) -> Outcome<i32> {
    let number = |state: Ref| vm.get::<i32>(state, "number") as usize;
    let states = vm.elements::<Ref>(states).into_iter().map(|state| ChartState {
        name: vm.text(vm.get(state, "name")),
        parent: present(vm.get(state, "parent")).map(number),
        is_concurrent: vm.get(state, "isConcurrent"),
    });
    let transitions = vm.elements::<Ref>(transitions).into_iter().map(|it| ChartTransition {
        from: number(vm.get(it, "from")),
        event: vm.get::<i32>(it, "event") as usize,
        to: number(vm.get(it, "to")),
    });
    let chart = Chart {
        name: vm.text(vm.get(chart, "name")),
        declared_by: present(vm.get(chart, "declaringMethod")).map(|name| vm.text(name)),
        states: states.collect(),
        events: vm.elements::<Ref>(events).into_iter().map(|event| vm.text(event)).collect(),
        transitions: transitions.collect(),
        must_reach_all: vm.get(chart, "mustReachAll"),
    };
    Ok(vm.declare_machine(chart)? as i32)
}

fn tell_sending(vm: &mut Vm, event: Ref) -> Outcome<()> {
    vm.narrate(|vm| format!("sends {}", vm.text(event)));
    Ok(())
}

fn note(
    vm: &mut Vm,
    machine: i32,
    event: i32,
    current: Ref,
    taken: Ref,
    fault: Ref,
) -> Outcome<()> {
    let marked = |flags: Ref| {
        let flags = vm.array_bytes(flags).iter().enumerate();
        flags.filter(|flag| *flag.1 != 0).map(|flag| flag.0).collect()
    };
    let step = ChartStep {
        machine: machine as usize,
        event: event.try_into().ok(),
        current: marked(current),
        taken: marked(taken),
        fault: present(fault).map(|fault| vm.text(fault)),
    };
    vm.note_chart_step(step);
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
