//! `java.lang.ThreadGroup`.

use execution::{checking, rules};
use vm::{ANY_DESCRIPTOR, Context, Natives, Outcome, Ref, Trap, Value};

/// Where the JDK would print a throwable that no handler has taken, a check has found a violation.
fn uncaught_exception(cx: &mut Context, group: Ref, _thread: Ref, throwable: Ref) -> Outcome<()> {
    if rules(cx).has_one_schedule() || !cx.raw_get::<Ref>(group, "parent").is_null() {
        return Err(Trap::original());
    }
    let thread_class = cx.jdk_class("java/lang/Thread")?;
    if !cx.get_static::<Ref>(thread_class, "defaultUncaughtExceptionHandler")?.is_null() {
        return Err(Trap::original());
    }
    if checking(cx).ignores(throwable) {
        return Ok(());
    }
    let fail = cx.jdk_method("jdk/internal/heddle/Threads", "fail", "(Ljava/lang/Throwable;)V")?;
    Err(Trap::tail_call(fail, &[throwable.to_register()]))
}

pub fn register(natives: &mut Natives) {
    natives.class("java/lang/ThreadGroup").add(
        "uncaughtException",
        ANY_DESCRIPTOR,
        uncaught_exception,
    );
}
