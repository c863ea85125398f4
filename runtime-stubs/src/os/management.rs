//! `sun.management`: what the management beans say about the process. Counters of the VM's own
//! work, such as processor time and collections, are `unsupported`.

use execution::checking;
use vm::{ANY_DESCRIPTOR, Context, Natives, Outcome, Ref, Trap, Vm};

use super::outside::PROCESS_ID;
use crate::jdk::chance::processors::available_processors;
use crate::jdk::lang::{FREE_MEMORY, TOTAL_MEMORY};

const MANAGEMENT: &str = "sun/management/VMManagementImpl";

/// Claims every optional feature, as HotSpot does. The JDK would otherwise answer a use of one with
/// an exception that the program could swallow.
fn claim_features(cx: &mut Context) -> Outcome<()> {
    let class = cx.jdk_class(MANAGEMENT)?;
    for field in class.fields().iter().filter(|it| it.is_static() && it.name.ends_with("Support")) {
        cx.raw_set_static(class, field.name, true);
    }
    Ok(())
}

/// Agrees with `Runtime`.
fn memory_usage(cx: &mut Context, _bean: Ref, is_heap: bool) -> Outcome<Ref> {
    if !is_heap {
        return Err(Trap::unsupported("the use of memory outside the heap"));
    }
    let usage = cx.new_object(cx.jdk_class("java/lang/management/MemoryUsage")?)?;
    cx.raw_set(usage, "init", TOTAL_MEMORY);
    cx.raw_set(usage, "used", TOTAL_MEMORY - FREE_MEMORY);
    cx.raw_set(usage, "committed", TOTAL_MEMORY);
    cx.raw_set(usage, "max", Vm::MAX_HEAP_BYTES as i64);
    Ok(usage)
}

/// A native that returns an empty array.
fn none_of(class: &'static str) -> impl Fn(&mut Context) -> Outcome<Ref> {
    move |cx| cx.new_array(cx.jdk_class(class)?, 0)
}

pub fn register(natives: &mut Natives) {
    let arguments = ["jdk/internal/misc/VM", "getRuntimeArguments", "()[Ljava/lang/String;"];
    natives
        .class(MANAGEMENT)
        .add("getVersion0", ANY_DESCRIPTOR, |cx: &mut Context| Ok(cx.new_string("4.0")))
        .add("initOptionalSupportFields", "()V", claim_features)
        .ignore("isThreadContentionMonitoringEnabled", "()Z")
        .add("isThreadCpuTimeEnabled", "()Z", |_: &mut Context| Ok(true))
        .add("isThreadAllocatedMemoryEnabled", "()Z", |_: &mut Context| Ok(true))
        .ignore("getVerboseClass", "()Z")
        .ignore("getVerboseGC", "()Z")
        .add("getProcessId", "()I", |_: &mut Context| Ok(PROCESS_ID as i32))
        .forward("getVmArguments0", ANY_DESCRIPTOR, arguments)
        .add("getStartupTime", "()J", |cx: &mut Context| {
            Ok((cx.launch().clock.start / vm::MILLISECOND) as i64)
        })
        .add("getUptime0", "()J", |cx: &mut Context| {
            Ok(checking(cx).read_clock()? as i64 / 1_000_000)
        })
        .add("getAvailableProcessors", "()I", available_processors);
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
