//! The natives of the support class `Tests`, and JUnit's time limits, which never fire.

use classfile::descriptor;
use jvm::{ANY_DESCRIPTOR, ClassRef, MethodRef, Natives, Outcome, Ref, TestNote, Trap, Value, Vm};

/// The main class of a test suite.
pub const TEST_DRIVER: &str = "jdk.internal.heddle.Tests";

fn invoke_named(vm: &mut Vm, class: Ref, target: Ref, name: Ref, arguments: Ref) -> Outcome<Ref> {
    let (class, name) = (vm.mirrored_class(class), vm.text(name));
    call(vm, class, target, &name, &vm.elements(arguments))
}

/// Calls the method of this name whose parameters, all references, take the arguments.
fn call<T>(vm: &mut Vm, class: ClassRef, target: Ref, name: &str, arguments: &[Ref]) -> Outcome<T> {
    vm.initialize(class)?;
    let supertypes = class.lineage().flat_map(|it| [it].into_iter().chain(it.interfaces.clone()));
    for method in supertypes.flat_map(|it| it.methods()).filter(|it| it.name == name) {
        if method.is_static() == target.is_null() && takes(vm, method, arguments)? {
            let method = if method.is_static() { method } else { class.select(method)? };
            let all =
                [target].into_iter().filter(|it| !it.is_null()).chain(arguments.iter().copied());
            return Err(Trap::tail_call(method, &all.map(Value::to_register).collect::<Vec<_>>()));
        }
    }
    Err(Trap::unsupported(format!("a version of JUnit without the method {class:?}.{name}")))
}

fn takes(vm: &mut Vm, method: MethodRef, arguments: &[Ref]) -> Outcome<bool> {
    let parameters: Vec<&str> = descriptor::parameters(method.descriptor).collect();
    if parameters.len() != arguments.len() {
        return Ok(false);
    }
    for (parameter, &argument) in parameters.into_iter().zip(arguments) {
        let class = vm.load_type(method.class, parameter)?;
        if !vm.is_instance(argument, class) {
            return Ok(false);
        }
    }
    Ok(true)
}

/// `assertTimeoutPreemptively` and `assertTimeout`: runs the body, on this thread.
fn without_limit(vm: &mut Vm, _limit: Ref, body: Ref) -> Outcome<Ref> {
    let class = vm.class_of(body.non_null()?);
    let is_executable = class.find_method("execute", "()V").is_some();
    call(vm, class, body, if is_executable { "execute" } else { "get" }, &[])
}

/// JUnit 4's `FailOnTimeout.evaluate`.
fn evaluate_without_limit(vm: &mut Vm, statement: Ref) -> Outcome<()> {
    let inner = vm.get(statement, "originalStatement");
    call(vm, vm.class_of(inner), inner, "evaluate", &[])
}

fn note_test(vm: &mut Vm, id: Ref, name: Ref, is_repeated: bool) -> Outcome<()> {
    vm.note_test(TestNote::Found { id: vm.text(id), name: vm.text(name), is_repeated });
    Ok(())
}

fn note_reached(vm: &mut Vm, is_test: bool) -> Outcome<()> {
    vm.note_test(if is_test { TestNote::Reached } else { TestNote::IsContainer });
    // What is inside a container is checked part by part, so there is nothing more to run.
    if is_test { Ok(()) } else { Err(vm.halt(0)?) }
}

pub fn register(natives: &mut Natives) {
    let noting = |note: TestNote| {
        move |vm: &mut Vm| {
            vm.note_test(note.clone());
            Ok(())
        }
    };
    natives
        .class("jdk/internal/heddle/Tests")
        .add("invokeNamed", ANY_DESCRIPTOR, invoke_named)
        .add(
            "execute",
            ANY_DESCRIPTOR,
            |vm: &mut Vm, launcher: Ref, request: Ref, listeners: Ref| {
                call::<()>(vm, vm.class_of(launcher), launcher, "execute", &[request, listeners])
                    .map_err(Trap::as_one_step)
            },
        )
        .add("isTest", ANY_DESCRIPTOR, |vm: &mut Vm, node: Ref| {
            call::<bool>(vm, vm.class_of(node), node, "isTest", &[])
        })
        .add("noteProblem", ANY_DESCRIPTOR, |vm: &mut Vm, description: Ref| {
            vm.note_test(TestNote::Problem(vm.text(description)));
            Ok(())
        })
        .add("noteTest", ANY_DESCRIPTOR, note_test)
        .add("awaitTest", ANY_DESCRIPTOR, Vm::await_test)
        .add("noteReached", "(Z)V", note_reached)
        .add("noteSkipped", "()V", noting(TestNote::Skipped))
        .add("notePassed", "()V", noting(TestNote::Passed))
        .add("endTest", "()V", Vm::end_test);
    natives
        .class("org/junit/jupiter/api/Assertions")
        .add("assertTimeout", ANY_DESCRIPTOR, without_limit)
        .add("assertTimeoutPreemptively", ANY_DESCRIPTOR, without_limit);
    natives.class("org/junit/internal/runners/statements/FailOnTimeout").add(
        "evaluate",
        "()V",
        evaluate_without_limit,
    );
}
