//! JUnit's time limits, which never fire. What they guard runs on the test's own thread.

use vm::{ANY_DESCRIPTOR, Context, Natives, Outcome, Ref, Trap};

use super::foreign::call_on;

/// `assertTimeoutPreemptively` and `assertTimeout`.
fn assert_without_limit(cx: &mut Context, _limit: Ref, body: Ref) -> Outcome<Ref> {
    if cx.class_of(body.non_null()?).find_method("execute", "()V").is_some() {
        call_on::<()>(cx, body, "execute", &[]).map(|()| Ref::NULL)
    } else {
        call_on(cx, body, "get", &[])
    }
}

/// JUnit 4's `FailOnTimeout.evaluate`. The field's name differs between versions.
fn evaluate_without_limit(cx: &mut Context, statement: Ref) -> Outcome<()> {
    let mut fields = cx.class_of(statement).lineage().flat_map(|class| class.fields());
    let field = fields.find(|field| field.descriptor == "Lorg/junit/runners/model/Statement;");
    let field = field.ok_or_else(|| Trap::unsupported("this version of JUnit's FailOnTimeout"))?;
    call_on(cx, cx.raw_get(statement, field.name), "evaluate", &[])
}

/// JUnit 5.5 has `@Timeout`, but no parameter that turns it off.
fn proceed_without_limit(cx: &mut Context, invocation: Ref) -> Outcome<Ref> {
    call_on(cx, cx.raw_get(invocation, "delegate"), "proceed", &[])
}

pub fn register(natives: &mut Natives) {
    natives
        .class("org/junit/jupiter/api/Assertions")
        .add("assertTimeout", ANY_DESCRIPTOR, assert_without_limit)
        .add("assertTimeoutPreemptively", ANY_DESCRIPTOR, assert_without_limit);
    natives.class("org/junit/jupiter/engine/extension/TimeoutInvocation").add(
        "proceed",
        ANY_DESCRIPTOR,
        proceed_without_limit,
    );
    natives.class("org/junit/internal/runners/statements/FailOnTimeout").add(
        "evaluate",
        "()V",
        evaluate_without_limit,
    );
}
