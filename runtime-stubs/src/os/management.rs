//! `sun.management`: what the management beans say about the process. Counters of the VM's own
//! work, such as processor time and collections, are `unsupported`.

use execution::{Premise, checking};
use vm::{ANY_DESCRIPTOR, Context, Natives, Outcome, Ref, Trap, Vm};

use super::channels::MAX_DESCRIPTORS;
use super::outside::PROCESS_ID;
use crate::jdk::chance::processors::available_processors;
use crate::jdk::lang::{FREE_MEMORY, TOTAL_MEMORY};

const MANAGEMENT: &str = "sun/management/VMManagementImpl";
const FLAG: &str = "com/sun/management/internal/Flag";

/// What the beans say of the memory that the program does not use itself.
const NON_HEAP_BYTES: i64 = 32 << 20;
const HOST_MEMORY: i64 = 4 * Vm::MAX_HEAP_BYTES as i64;
const HOST_SIZES: [(&str, i64); 5] = [
    ("getTotalMemorySize0", HOST_MEMORY),
    ("getFreeMemorySize0", HOST_MEMORY / 2),
    ("getCommittedVirtualMemorySize0", TOTAL_MEMORY + NON_HEAP_BYTES),
    ("getTotalSwapSpaceSize0", 0),
    ("getFreeSwapSpaceSize0", 0),
];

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
    checking(cx).note(Premise::MemorySizes);
    let (committed, used, max) = match is_heap {
        true => (TOTAL_MEMORY, TOTAL_MEMORY - FREE_MEMORY, Vm::MAX_HEAP_BYTES as i64),
        false => (NON_HEAP_BYTES, NON_HEAP_BYTES, -1),
    };
    let usage = cx.new_object(cx.jdk_class("java/lang/management/MemoryUsage")?)?;
    for (field, bytes) in
        [("init", committed), ("used", used), ("committed", committed), ("max", max)]
    {
        cx.raw_set(usage, field, bytes);
    }
    Ok(usage)
}

/// Finds one option of the VM: those from which libraries work out the sizes of objects and buffers.
fn find_option(cx: &mut Context, names: Ref, flags: Ref) -> Outcome<i32> {
    if names.is_null() {
        return Err(Trap::unsupported("a list of the VM's options"));
    }
    let name = cx.raw_element::<Ref>(names, 0).non_null()?;
    let value = match cx.text(name).as_str() {
        "UseCompressedOops" | "UseCompressedClassPointers" | "CompactStrings" => true.to_string(),
        "ObjectAlignmentInBytes" => 8.to_string(),
        "MaxDirectMemorySize" => 0.to_string(),
        "MaxHeapSize" => Vm::MAX_HEAP_BYTES.to_string(),
        other => return Err(Trap::unsupported(format!("the VM's option {other}"))),
    };
    let origins = cx.jdk_class("com/sun/management/VMOption$Origin")?;
    cx.initialize(origins)?;
    let flag = cx.new_object(cx.jdk_class(FLAG)?)?;
    let (value, origin) = (cx.new_string(&value), cx.raw_get_static(origins, "DEFAULT"));
    for (field, value) in [("name", name), ("value", value), ("origin", origin)] {
        cx.raw_set(flag, field, value);
    }
    cx.raw_set_element(flags, 0, flag);
    Ok(1)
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
    natives.class(FLAG).ignore("initialize", "()V").add(
        "getFlags",
        "([Ljava/lang/String;[Lcom/sun/management/internal/Flag;I)I",
        find_option,
    );
    let mut system = natives.class("com/sun/management/internal/OperatingSystemImpl");
    system.ignore("initialize0", "()V").add(
        "getMaxFileDescriptorCount0",
        "()J",
        |_: &mut Context| Ok(i64::from(MAX_DESCRIPTORS)),
    );
    for (name, bytes) in HOST_SIZES {
        system.add(name, "()J", move |cx: &mut Context| {
            checking(cx).note(Premise::MemorySizes);
            Ok(bytes)
        });
    }
}
