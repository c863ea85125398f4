//! `sun.management`: what the management beans say about the process. Counters of the VM's own
//! work, such as processor time and collections, are `unsupported`.

use jvm::{ANY_DESCRIPTOR, Natives, Outcome, Ref, Trap, Vm};

use super::outside::PROCESS_ID;
use crate::jdk::lang::{EPOCH_MILLIS, FREE_MEMORY, TOTAL_MEMORY};

const MANAGEMENT: &str = "sun/management/VMManagementImpl";

/// Claims every optional feature, as HotSpot does. The JDK would otherwise answer a use of one with
/// an exception that the program could swallow.
fn claim_features(vm: &mut Vm) -> Outcome<()> {
    let class = vm.jdk_class(MANAGEMENT)?;
    for field in class.fields().iter().filter(|it| it.is_static() && it.name.ends_with("Support")) {
        vm.set_static(class, field.name, true);
    }
    Ok(())
}

/// Agrees with `Runtime`.
fn memory_usage(vm: &mut Vm, _bean: Ref, is_heap: bool) -> Outcome<Ref> {
    if !is_heap {
        return Err(Trap::unsupported("the use of memory outside the heap"));
    }
    let usage = vm.new_object(vm.jdk_class("java/lang/management/MemoryUsage")?)?;
    vm.set(usage, "init", TOTAL_MEMORY);
    vm.set(usage, "used", TOTAL_MEMORY - FREE_MEMORY);
    vm.set(usage, "committed", TOTAL_MEMORY);
    vm.set(usage, "max", Vm::MAX_HEAP_BYTES as i64);
    Ok(usage)
}

/// A native that returns an empty array.
fn none_of(class: &'static str) -> impl Fn(&mut Vm) -> Outcome<Ref> {
    move |vm| vm.new_array(vm.jdk_class(class)?, 0)
}

pub fn register(natives: &mut Natives) {
    let arguments = ["jdk/internal/misc/VM", "getRuntimeArguments", "()[Ljava/lang/String;"];
    natives
        .class(MANAGEMENT)
        .add("getVersion0", ANY_DESCRIPTOR, |vm: &mut Vm| Ok(vm.new_string("4.0")))
        .add("initOptionalSupportFields", "()V", claim_features)
        .ignore("isThreadContentionMonitoringEnabled", "()Z")
        .add("isThreadCpuTimeEnabled", "()Z", |_: &mut Vm| Ok(true))
        .add("isThreadAllocatedMemoryEnabled", "()Z", |_: &mut Vm| Ok(true))
        .ignore("getVerboseClass", "()Z")
        .ignore("getVerboseGC", "()Z")
        .add("getProcessId", "()I", |_: &mut Vm| Ok(PROCESS_ID as i32))
        .forward("getVmArguments0", ANY_DESCRIPTOR, arguments)
        .add("getStartupTime", "()J", |_: &mut Vm| Ok(EPOCH_MILLIS))
        .add("getUptime0", "()J", |vm: &mut Vm| Ok(vm.read_clock()? as i64 / 1_000_000))
        .add("getAvailableProcessors", "()I", |vm: &mut Vm| Ok(vm.launch().processors as i32));
    natives
        .class("sun/management/MemoryImpl")
        .add("getMemoryUsage0", ANY_DESCRIPTOR, memory_usage)
        .add("getMemoryPools0", ANY_DESCRIPTOR, none_of("java/lang/management/MemoryPoolMXBean"))
        .add(
            "getMemoryManagers0",
            ANY_DESCRIPTOR,
            none_of("java/lang/management/MemoryManagerMXBean"),
        );
    // The platform's MBean server asks these what to register.
    natives
        .class("com/sun/management/internal/DiagnosticCommandImpl")
        .add("getDiagnosticCommands", ANY_DESCRIPTOR, none_of("java/lang/String"))
        .add(
            "getDiagnosticCommandInfo",
            ANY_DESCRIPTOR,
            none_of("com/sun/management/internal/DiagnosticCommandInfo"),
        );
    natives.class("jdk/jfr/FlightRecorder").ignore("isAvailable", "()Z");
    natives.class("com/sun/management/internal/OperatingSystemImpl").ignore("initialize0", "()V");
}
