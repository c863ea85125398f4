//! `java.lang.ThreadGroup`.

use jvm::{ANY_DESCRIPTOR, Mode, Natives, Outcome, Ref, Trap, Value, Vm};

/// Where the JDK would print a throwable that no handler has taken, a check has found a violation.
fn uncaught_exception(vm: &mut Vm, group: Ref, _thread: Ref, throwable: Ref) -> Outcome<()> {
    if vm.has_one_schedule() || !vm.get::<Ref>(group, "parent").is_null() {
        return Err(Trap::original());
    }
    let thread_class = vm.jdk_class("java/lang/Thread")?;
    let mirror = vm.mirror(thread_class);
    if let Some(handler) = thread_class.field_named("defaultUncaughtExceptionHandler") {
        vm.access_field(mirror, handler, Mode::Read)?;
        if vm.read_field(mirror, handler) != 0 {
            return Err(Trap::original());
        }
    }
    let fail = vm.jdk_method("jdk/internal/heddle/Threads", "fail", "(Ljava/lang/Throwable;)V")?;
    Err(Trap::tail_call(fail, &[throwable.to_register()]))
}

pub fn register(natives: &mut Natives) {
    natives.class("java/lang/ThreadGroup").add(
        "uncaughtException",
        ANY_DESCRIPTOR,
        uncaught_exception,
    );
}
