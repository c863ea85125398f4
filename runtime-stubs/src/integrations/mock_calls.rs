//! A call of a mock in a few steps, where Mockito's own locks and volatile fields would make dozens.
//!
//! The steps end where another thread could tell: a call gets its place in the order of all calls,
//! is recorded for `verify`, and is answered.

use jvm::{ANY_DESCRIPTOR, Natives, Outcome, Ref, Shortcut, Trap, Vm};

use crate::models::steps::{add_all, after_switch, no_step, original_apart, own_step, step};

/// No mock is stubbed or reset while another thread could be calling it.
const STUBBED_ALONE: Shortcut = Shortcut::reduction("mock-calls");

/// Nobody can tell which thread made the class for a mock.
const GENERATED_CLASSES: Shortcut = Shortcut::reduction("generated-classes");

/// It has moved between versions.
const INTERCEPTORS: [&str; 2] = [
    "org/mockito/internal/creation/bytebuddy/MockMethodInterceptor",
    "org/mockito/internal/creation/bytebuddy/access/MockMethodInterceptor",
];
const CONTAINER: &str = "org/mockito/internal/stubbing/InvocationContainerImpl";

const STUBBING: [(&str, &[&str]); 2] = [
    (CONTAINER, &["addAnswer", "setAnswersForStubbing", "clearInvocations"]),
    ("org/mockito/internal/util/MockUtil", &["resetMock"]),
];

/// These call real objects, which may be the JDK's and shared.
const REAL_CALLS: [(&str, &str); 2] = [
    ("org/mockito/internal/invocation/InterceptedInvocation", "callRealMethod"),
    ("org/mockito/internal/stubbing/defaultanswers/ForwardsInvocations", "answer"),
];

fn record(vm: &mut Vm, container: Ref) -> Outcome<()> {
    vm.end_step();
    vm.visible_step()?;
    super::polling::note_call(vm, container);
    Err(Trap::original())
}

fn stub(vm: &mut Vm) -> Outcome<()> {
    if vm.live_threads().len() > 1 {
        vm.revoke(STUBBED_ALONE)?;
    }
    Err(Trap::original())
}

/// An argument may be a collection that another thread is changing.
fn compare_arguments(vm: &mut Vm, wanted: Ref) -> Outcome<bool> {
    let is_value = wanted.is_null() || {
        let class = vm.class_of(wanted);
        class.name == "java/lang/String"
            || class.package() == "java/lang" && class.extends("java/lang/Number")
    };
    Err(if is_value { Trap::original() } else { original_apart(false) })
}

pub fn register(natives: &mut Natives) {
    for class in INTERCEPTORS {
        add_all(natives, class, &["doIntercept"], || own_step(STUBBED_ALONE));
    }
    natives.class(CONTAINER).add("setInvocationForPotentialStubbing", ANY_DESCRIPTOR, record);
    add_all(natives, CONTAINER, &["findAnswerFor"], after_switch);
    for (class, methods) in STUBBING {
        for method in methods {
            natives.class(class).add(method, ANY_DESCRIPTOR, stub);
        }
    }
    for (class, method) in REAL_CALLS {
        add_all(natives, class, &[method], no_step);
    }
    natives.class("org/mockito/internal/matchers/Equality").add(
        "areEqual",
        ANY_DESCRIPTOR,
        compare_arguments,
    );
    add_all(natives, super::mockito::SUBCLASS_MAKER, &["createMockType"], || {
        step(GENERATED_CLASSES)
    });
}
