//! The support class `Threads`, and `java.lang.Shutdown`.

use execution::{checking, rules};
use vm::{ANY_DESCRIPTOR, Context, Natives, Operation, Outcome, Ref, Trap, Value, Vm};

use super::daemons::await_daemons;
use crate::models::program::UNOBSERVED_THREAD_ENDS;
use crate::models::swallowed;
use crate::support::Support;

const THREAD: &str = "java/lang/Thread";
const THREADS: &str = "jdk/internal/heddle/Threads";
const DISPATCH: [&str; 3] = [THREAD, "dispatchUncaughtException", "(Ljava/lang/Throwable;)V"];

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

/// A failure that no handler excuses is reported before one runs, which might exit or hang. Without
/// one, the thread's group reports it, unless the program has overridden that.
fn dispatch(cx: &mut Context, thread: Ref, throwable: Ref) -> Outcome<()> {
    if checking(cx).is_inexcusable(throwable) {
        let class = cx.jdk_class(THREAD)?;
        let has_handler = !cx.raw_get::<Ref>(thread, "uncaughtExceptionHandler").is_null()
            || !cx.raw_get_static::<Ref>(class, "defaultUncaughtExceptionHandler").is_null();
        let name = if has_handler { "failAndHandle" } else { "handleAndFail" };
        return Err(Support(THREADS).tail_call(cx, name, &[thread, throwable]));
    }
    let method = cx.jdk_method(DISPATCH[0], DISPATCH[1], DISPATCH[2])?;
    Err(Trap::tail_call(method, &[thread, throwable].map(Value::to_register)))
}

fn halt(cx: &mut Context, status: i32) -> Outcome<()> {
    let halted = checking(cx).exit(status)?;
    swallowed::judge_at_exit(cx)?;
    Err(halted)
}

fn report(cx: &mut Context, chain: Ref, descriptions: Ref) -> Outcome<()> {
    let chain = cx.raw_elements::<Ref>(chain).into_iter().zip(cx.raw_elements::<Ref>(descriptions));
    let chain = chain.take_while(|link| !link.0.is_null()).map(|link| (link.0, cx.text(link.1)));
    let chain = chain.collect::<Vec<_>>();
    checking(cx).fail(&chain)
}

pub fn register(natives: &mut Natives) {
    natives
        .class(THREADS)
        .add("dispatchUncaughtException", ANY_DESCRIPTOR, dispatch)
        .forward("handle", ANY_DESCRIPTOR, DISPATCH)
        .add("exit", ANY_DESCRIPTOR, exit)
        .add("die", "()Z", |cx: &mut Context| cx.end_thread())
        .add("runShutdownHooks", "()V", run_shutdown_hooks)
        .add("halt", "(I)V", |cx: &mut Context, status: i32| {
            await_daemons(cx)?;
            halt(cx, status)
        })
        .add("report", ANY_DESCRIPTOR, report);
    natives
        .class("java/lang/Shutdown")
        .add("halt0", "(I)V", halt)
        .ignore("beforeHalt", "()V")
        // Since JDK 21 this starts the logging framework, for a message that is off by default.
        .ignore("logRuntimeExit", "(I)V");
}
