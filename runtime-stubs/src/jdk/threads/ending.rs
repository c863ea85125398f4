//! The support class `Threads`, and `java.lang.Shutdown`.

use jvm::{ANY_DESCRIPTOR, Natives, Outcome, Ref, Trap, Value, Vm};

use crate::models::program::UNOBSERVED_THREAD_ENDS;
use crate::models::swallowed;

const THREAD: &str = "java/lang/Thread";

fn exit(vm: &mut Vm, thread: Ref) -> Outcome<()> {
    let exit = vm.jdk_method(THREAD, "exit", "()V")?;
    let call = Trap::tail_call(exit, &[thread.to_register()]);
    let is_unobserved = UNOBSERVED_THREAD_ENDS.holds(vm) && !is_in_flock(vm, thread);
    Err(if is_unobserved { call.unobserved() } else { call.as_one_step() })
}

/// The owner of a structured task scope learns of a thread's end from `Thread.exit`.
fn is_in_flock(vm: &Vm, thread: Ref) -> bool {
    let container = if vm.jdk_release() > 17 { vm.get(thread, "container") } else { Ref::NULL };
    !container.is_null() && vm.class_of(container).name.contains("ThreadFlock")
}

fn run_shutdown_hooks(vm: &mut Vm) -> Outcome<()> {
    // A daemon may still add the first hook, which initialises the class.
    vm.visible_step()?;
    let shutdown = vm.jdk_method("java/lang/Shutdown", "shutdown", "()V")?;
    // The hooks are no part of any one test.
    if vm.is_initialized(shutdown.class) && !vm.has_test_ended() {
        Err(Trap::tail_call(shutdown, &[]))
    } else {
        Ok(())
    }
}

fn halt(vm: &mut Vm, status: i32) -> Outcome<()> {
    let halted = vm.exit(status)?;
    swallowed::warn(vm);
    Err(halted)
}

fn report(vm: &mut Vm, chain: Ref, descriptions: Ref) -> Outcome<()> {
    let chain = vm.elements::<Ref>(chain).into_iter().zip(vm.elements::<Ref>(descriptions));
    let chain = chain.take_while(|link| !link.0.is_null()).map(|link| (link.0, vm.text(link.1)));
    vm.fail(&chain.collect::<Vec<_>>())
}

pub fn register(natives: &mut Natives) {
    let dispatch = [THREAD, "dispatchUncaughtException", "(Ljava/lang/Throwable;)V"];
    natives
        .class("jdk/internal/heddle/Threads")
        .forward("dispatchUncaughtException", ANY_DESCRIPTOR, dispatch)
        .add("exit", ANY_DESCRIPTOR, exit)
        .add("die", "()Z", Vm::end_thread)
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
