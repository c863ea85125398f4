//! The natives of the support classes that run jcstress's tests, in `jdk.internal.heddle.jcstress`.

use execution::{Expectation, Grade, checking};
use vm::{ANY_DESCRIPTOR, Context, Failure, Natives, Outcome, Ref, Trap, Value, Vm};

use crate::jdk::reflect::reflected_method;

/// The descriptor of the annotation that makes a class a test.
pub const TEST_ANNOTATION: &str = "Lorg/openjdk/jcstress/annotations/JCStressTest;";

/// Whether the test with this unique id is one of jcstress's.
pub fn is_stress_test(id: &str) -> bool {
    id.starts_with("[jcstress:")
}

/// Unlike reflection, this touches nothing that two actors share, so it orders none of them.
fn call<T: Value>(cx: &mut Context, method: Ref, arguments: Ref) -> Outcome<T> {
    let arguments = cx.raw_elements::<Ref>(arguments).into_iter().map(Value::to_register);
    Err(Trap::tail_call(reflected_method(cx, method), &arguments.collect::<Vec<_>>()))
}

/// Reads an instance of the support class of the same name.
fn expectation(vm: &Vm, object: Ref) -> Expectation {
    let [id, expect, description] =
        ["id", "expect", "description"].map(|field| vm.text(vm.raw_get(object, field)));
    let grade = match &expect[..] {
        "ACCEPTABLE" => Grade::Acceptable,
        "ACCEPTABLE_INTERESTING" => Grade::Interesting,
        "FORBIDDEN" => Grade::Forbidden,
        _ => Grade::Unknown,
    };
    Expectation { id, grade, description }
}

fn declare(cx: &mut Context, declared: Ref) -> Outcome<()> {
    let declared = expectation(cx, declared);
    checking(cx).rules.notes.grading.declare(declared);
    Ok(())
}

/// Says whether the outcome passes.
fn note_outcome(cx: &mut Context, outcome: Ref, matched: Ref) -> Outcome<bool> {
    let (outcome, matched) = (cx.text(outcome), expectation(cx, matched));
    let passes = matched.grade.passes();
    checking(cx).rules.note_outcome(outcome, matched);
    Ok(passes)
}

fn begin_wait(cx: &mut Context, outcome: Ref, matched: Ref) -> Outcome<()> {
    let (outcome, matched) = (cx.text(outcome), expectation(cx, matched));
    checking(cx).begin_graded_wait(outcome, matched)
}

fn refuse(cx: &mut Context, message: Ref) -> Outcome<()> {
    Err(Failure::BadInput(cx.text(message)).into())
}

pub fn register(natives: &mut Natives) {
    natives
        .class("jdk/internal/heddle/jcstress/Call")
        .add("callVoid", ANY_DESCRIPTOR, call::<()>)
        .add("callObject", ANY_DESCRIPTOR, call::<Ref>)
        .add("callPrimitive", ANY_DESCRIPTOR, call::<i64>);
    natives
        .class("jdk/internal/heddle/jcstress/Grading")
        .add("declare", ANY_DESCRIPTOR, declare)
        .add("noteOutcome", ANY_DESCRIPTOR, note_outcome)
        .add("beginWait", ANY_DESCRIPTOR, begin_wait)
        .add("endWait", "()V", |cx: &mut Context| {
            checking(cx).end_graded_wait();
            Ok(())
        });
    natives.class("jdk/internal/heddle/jcstress/TestClass").add("refuse", ANY_DESCRIPTOR, refuse);
}
