//! The support class `Threads`, and `java.lang.Shutdown`.

use execution::{checking, rules};
use vm::{ANY_DESCRIPTOR, Context, Natives, Operation, Outcome, Ref, Trap, Value, Vm};

use crate::models::program::UNOBSERVED_THREAD_ENDS;
use crate::models::swallowed;

const THREAD: &str = "java/lang/Thread";

fn exit(cx: &mut Context, thread: Ref) -> Outcome<()> {
    let exit = cx.jdk_method(THREAD, "exit", "()V")?;
    let call = Trap::tail_call(exit, &[thread.to_register()]);
    let is_unobserved = UNOBSERVED_THREAD_ENDS.holds(cx) && !is_in_flock(cx, thread);
    Err(if is_unobserved { call.unobserved() } else { call.atomically() })
}

/// The owner of a structured task scope learns of a thread's end from `Thread.exit`.
fn is_in_flock(vm: &Vm, thread: Ref) -> bool {
    let container = if vm.jdk_release() > 17 { vm.raw_get(thread, "container") } else { Ref::NULL };
    !container.is_null() && vm.class_of(container).name.contains("ThreadFlock")
}

fn run_shutdown_hooks(cx: &mut Context) -> Outcome<()> {
    // A daemon may still add the first hook, which initialises the class.
    cx.synchronize(Operation::Visible)?;
    let shutdown = cx.jdk_method("java/lang/Shutdown", "shutdown", "()V")?;
    // The hooks are no part of any one test.
    if cx.is_initialized(shutdown.class) && !rules(cx).has_test_ended(cx) {
        Err(Trap::tail_call(shutdown, &[]))
    } else {
        Ok(())
    }
}

fn halt(cx: &mut Context, status: i32) -> Outcome<()> {
    let halted = checking(cx).exit(status)?;
    swallowed::warn(cx);
    Err(halted)
}

fn report(cx: &mut Context, chain: Ref, descriptions: Ref) -> Outcome<()> {
    let chain = cx.raw_elements::<Ref>(chain).into_iter().zip(cx.raw_elements::<Ref>(descriptions));
    let chain = chain.take_while(|link| !link.0.is_null()).map(|link| (link.0, cx.text(link.1)));
    let chain = chain.collect::<Vec<_>>();
    checking(cx).fail(&chain)
}

pub fn register(natives: &mut Natives) {
    let dispatch = [THREAD, "dispatchUncaughtException", "(Ljava/lang/Throwable;)V"];
    natives
        .class("jdk/internal/heddle/Threads")
        .forward("dispatchUncaughtException", ANY_DESCRIPTOR, dispatch)
        .add("exit", ANY_DESCRIPTOR, exit)
        .add("die", "()Z", |cx: &mut Context| cx.end_thread())
        .add("runShutdownHooks", "()V", run_shutdown_hooks)
        .add("halt", "(I)V", halt)
        .add("report", ANY_DESCRIPTOR, report);
    natives
        .class("java/lang/Shutdown")
        .add("halt0", "(I)V", halt)
        .ignore("beforeHalt", "()V")
        // Since JDK 21 this starts the logging framework, for a message that is off by default.
        .ignore("logRuntimeExit", "(I)V");
}
