//! The frameworks' time limits, which the support class `TimeLimits` runs on the virtual clock. Their
//! own would hide a hang behind a timeout, and add a thread with a deadline to every state.
//!
//! A trace may have been made without them. What a limit guards is then simply called.

use classfile::Constant;
use classfile::code::{Handler, actions};
use execution::{Check, Overrun, checking, rules};
use vm::{
    ANY_DESCRIPTOR, Blocker, Context, Frame, Native, Natives, Operation, Outcome, Ref, Timer, Trap,
    Value, Vm,
};

use super::PACKAGES;
use super::foreign::{call, call_on};
use super::testng::INVOKERS;
use crate::support::Support;

const TIME_LIMITS: Support = Support("jdk/internal/heddle/junit/TimeLimits");
const GUARDED: Support = Support("jdk/internal/heddle/junit/TimeLimits$Guarded");

/// What a limit's failure is an instance of.
const FAILURE_CLASSES: [&str; 4] = [
    "org/opentest4j/AssertionFailedError",
    "java/lang/AssertionError",
    "java/lang/Error",
    "java/lang/Throwable",
];

fn are_on(cx: &Context) -> bool {
    rules(cx).failures.include(Check::TimeLimits)
}

fn stand_in(cx: &Context, name: &str, arguments: &[u64]) -> Outcome<u64> {
    Err(Trap::tail_call(TIME_LIMITS.method(cx, name)?, arguments))
}

/// For each overload of `assertTimeout` or `assertTimeoutPreemptively`.
fn assertion(name: &'static str) -> Native {
    Box::new(move |cx, arguments| {
        let body = Ref::from_register(arguments[1]).non_null()?;
        if are_on(cx) {
            let message = arguments.get(2).copied().unwrap_or(Ref::NULL.to_register());
            let may_be_caught = may_be_caught(cx).to_register();
            stand_in(cx, name, &[arguments[0], arguments[1], message, may_be_caught])
        } else if cx.class_of(body).find_method("execute", "()V").is_some() {
            call_on::<()>(cx, body, "execute", &[]).map(Value::to_register)
        } else {
            call_on::<Ref>(cx, body, "get", &[]).map(Value::to_register)
        }
    })
}

/// Whether the test may expect the assertion that it is making to fail.
fn may_be_caught(vm: &Vm) -> bool {
    vm.running.stack.frames.iter().any(|frame| {
        let class = frame.body.method.class;
        let only_reports = PACKAGES.iter().any(|package| class.name.starts_with(package))
            && !class.name.contains("AssertThrows");
        !class.is_system
            && !only_reports
            && frame.body.code.handlers_at(frame.pc).any(|handler| may_swallow(frame, handler))
    })
}

/// A `finally` throws again, and so does what a `try` with resources is compiled to.
fn may_swallow(frame: &Frame, handler: &Handler) -> bool {
    let file = frame.body.method.file();
    let Ok(Constant::Class(caught)) = file.pool.get(handler.catch_index) else { return false };
    let start = Frame { pc: handler.target, ..*frame }.place().bytecode_offset;
    let closes_resource = || {
        let actions = actions(file, frame.body.method.member).unwrap_or_default();
        let second = actions.iter().filter(|action| action.0 >= start).nth(1);
        second.is_some_and(|action| action.1 == "call java/lang/Throwable.addSuppressed")
    };
    FAILURE_CLASSES.contains(&caught) && !closes_resource()
}

/// For the invocations that `@Timeout` wraps around a method.
fn invocation(has_own_thread: bool) -> Native {
    Box::new(move |cx, arguments| {
        let field = |name| cx.raw_get::<Ref>(Ref::from_register(arguments[0]), name);
        let (delegate, limit, name) =
            (field("delegate"), field("timeout"), field("descriptionSupplier"));
        if !are_on(cx) {
            return call_on::<Ref>(cx, delegate, "proceed", &[]).map(Value::to_register);
        }
        let (amount, unit) = (cx.raw_get::<i64>(limit, "value"), cx.raw_get::<Ref>(limit, "unit"));
        let [delegate, unit, limit, name] = [delegate, unit, limit, name].map(Value::to_register);
        let (amount, has_own_thread) = (amount.to_register(), has_own_thread.to_register());
        stand_in(cx, "proceed", &[delegate, amount, unit, limit, name, has_own_thread])
    })
}

/// JUnit 4's `FailOnTimeout.evaluate`. The names of its fields differ between versions.
fn evaluate(cx: &mut Context, wrapper: Ref) -> Outcome<()> {
    let of_type = |descriptor| {
        let classes = cx.class_of(wrapper).lineage().filter(|it| it.name.starts_with("org/junit/"));
        let mut fields = classes.flat_map(|class| class.fields());
        fields.find(|it| it.descriptor == descriptor).map(|it| cx.raw_read(wrapper, it))
    };
    let (Some(statement), Some(amount)) =
        (of_type("Lorg/junit/runners/model/Statement;"), of_type("J"))
    else {
        return Err(Trap::unsupported("this version of JUnit's FailOnTimeout"));
    };
    let unit = of_type("Ljava/util/concurrent/TimeUnit;").unwrap_or(Ref::NULL.to_register());
    match are_on(cx) {
        true => stand_in(cx, "evaluate", &[statement, amount, unit]).map(drop),
        false => call_on(cx, Ref::from_register(statement), "evaluate", &[]),
    }
}

/// For TestNG's two ways to call a method that has a `timeOut`. Some versions pass their
/// configuration first.
fn testng_invocation(has_own_thread: bool) -> Native {
    Box::new(move |cx, arguments| {
        let &[.., method, instance, values, result, hook] = arguments else {
            return Err(Trap::unsupported("this version of TestNG's timeOut"));
        };
        stand_in(
            cx,
            "invoke",
            &[method, instance, values, result, hook, has_own_thread.to_register()],
        )
    })
}

fn testng_limit(cx: &mut Context, method: Ref) -> Outcome<i64> {
    let helper = cx.load_type(cx.class_of(method), "Lorg/testng/internal/MethodHelper;")?;
    call(cx, helper, Ref::NULL, "calculateTimeOut", &[method])
}

fn begin(cx: &mut Context, nanos: i64, is_assertion: bool, may_be_caught: bool) -> Outcome<()> {
    let overrun = match (may_be_caught, is_assertion) {
        (true, _) => Overrun::Unknown,
        (false, true) => Overrun::Assertion,
        (false, false) => Overrun::Exception,
    };
    checking(cx).begin_limit(nanos.max(0) as u64, overrun)
}

fn outlasts(cx: &mut Context, thread: Ref, nanos: i64) -> Outcome<bool> {
    checking(cx).announce_thread_read(Some(thread));
    if !cx.is_thread_alive(thread) || cx.is_interrupted() {
        cx.synchronize(Operation::Visible)?;
        cx.stop_timer();
        return Ok(false);
    }
    if cx.time_left().is_none() {
        cx.start_timer(Timer::Limit(nanos.max(1) as u64))?;
    }
    cx.await_wakeup(Blocker::Join { thread }, None).map(|_| true)
}

pub fn register(natives: &mut Natives) {
    for name in ["assertTimeout", "assertTimeoutPreemptively"] {
        natives.class("org/junit/jupiter/api/Assertions").add_raw(
            name,
            ANY_DESCRIPTOR,
            assertion(name),
        );
    }
    for (class, has_own_thread) in [
        ("org/junit/jupiter/engine/extension/TimeoutInvocation", false),
        ("org/junit/jupiter/engine/extension/SameThreadTimeoutInvocation", false),
        ("org/junit/jupiter/engine/extension/SeparateThreadTimeoutInvocation", true),
    ] {
        natives.class(class).add_raw("proceed", ANY_DESCRIPTOR, invocation(has_own_thread));
    }
    natives
        .class("org/junit/internal/runners/statements/FailOnTimeout")
        .add("evaluate", "()V", evaluate);
    for package in INVOKERS {
        natives
            .class(format!("{package}/MethodInvocationHelper").leak())
            .add_raw("invokeWithTimeoutWithNewExecutor", ANY_DESCRIPTOR, testng_invocation(true))
            .add_raw("invokeWithTimeoutWithNoExecutor", ANY_DESCRIPTOR, testng_invocation(false));
    }
    natives.class("jdk/internal/heddle/junit/Configuration").add(
        "keepsTimeLimits",
        "()Z",
        |cx: &mut Context| Ok(are_on(cx)),
    );
    natives
        .class(TIME_LIMITS.0)
        .add("limitOf", ANY_DESCRIPTOR, testng_limit)
        .add("begin", "(JZZ)V", begin)
        .add("end", "()J", |cx: &mut Context| Ok(checking(cx).end_limit()? as i64))
        .add("outlasts", "(Ljava/lang/Thread;J)Z", outlasts);
    natives.class(GUARDED.0).add("callInRegions", "()V", |cx: &mut Context, guarded: Ref| {
        Err::<(), _>(GUARDED.tail_call(cx, "call", &[guarded]).as_framework_regions())
    });
}
