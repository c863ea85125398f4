//! What the JDK asks about the VM that it runs on: `Runtime`, `VM`, `CDS`, `Signal` and the like.

use execution::{Premise, checking};
use vm::{ANY_DESCRIPTOR, Context, Natives, Outcome, Ref, Trap, Value, Vm};

pub const TOTAL_MEMORY: i64 = 256 << 20;
pub const FREE_MEMORY: i64 = 192 << 20;

/// It decides the order of `Set.of` and `Map.of`. With zero, the JDK would ask the clock.
const COLLECTION_SEED: i64 = 0x4865_6464_6c65;

/// Linux's numbers, from 1.
const SIGNALS: [&str; 31] = [
    "HUP", "INT", "QUIT", "ILL", "TRAP", "ABRT", "BUS", "FPE", "KILL", "USR1", "SEGV", "USR2",
    "PIPE", "ALRM", "TERM", "STKFLT", "CHLD", "CONT", "STOP", "TSTP", "TTIN", "TTOU", "URG",
    "XCPU", "XFSZ", "VTALRM", "PROF", "WINCH", "IO", "PWR", "SYS",
];

fn find_signal(cx: &mut Context, name: Ref) -> Outcome<i32> {
    let name = cx.text(name.non_null()?);
    Ok(SIGNALS.iter().position(|&signal| signal == name).map_or(-1, |index| index as i32 + 1))
}

fn runtime_arguments(cx: &mut Context) -> Outcome<Ref> {
    let properties = cx.launch().properties.iter().map(|(key, value)| format!("-D{key}={value}"));
    let arguments = ["-ea".to_owned()].into_iter().chain(properties);
    Ok(cx.new_strings(&arguments.collect::<Vec<_>>()))
}

/// The loader of the innermost frame that is not the JDK's.
fn latest_user_defined_loader(cx: &mut Context) -> Outcome<Ref> {
    let class = cx.frames().map(|place| place.method.class).find(|class| !class.is_system);
    Ok(class.map_or(Ref::NULL, |class| cx.loader_of(class)))
}

/// Nobody outside can read a counter, so a buffer in the heap will do.
fn create_counter(cx: &mut Context) -> Outcome<Ref> {
    let allocate = cx.jdk_method("java/nio/ByteBuffer", "allocate", "(I)Ljava/nio/ByteBuffer;")?;
    cx.initialize(allocate.class)?;
    Err(Trap::tail_call(allocate, &[8.to_register()]))
}

/// Without a security manager, no stack has a context of its own.
fn stack_access_control_context(cx: &mut Context) -> Outcome<Ref> {
    let system = cx.jdk_class("java/lang/System")?;
    match cx.raw_get_static(system, "security") {
        Ref::NULL => Ok(Ref::NULL),
        _ => Err(Trap::unsupported("the permissions of a stack under a security manager")),
    }
}

pub fn register(natives: &mut Natives) {
    let max_memory = Vm::MAX_HEAP_BYTES as i64;
    for (name, bytes) in
        [("maxMemory", max_memory), ("totalMemory", TOTAL_MEMORY), ("freeMemory", FREE_MEMORY)]
    {
        natives.class("java/lang/Runtime").add(name, "()J", move |cx: &mut Context| {
            checking(cx).note_outside_jdk(Premise::MemorySizes);
            Ok(bytes)
        });
    }
    natives
        .class("jdk/internal/misc/VM")
        .ignore("initialize", "()V")
        .add("getRuntimeArguments", "()[Ljava/lang/String;", runtime_arguments)
        .add("latestUserDefinedLoader0", "()Ljava/lang/ClassLoader;", latest_user_defined_loader);
    let mut sharing = natives.class("jdk/internal/misc/CDS");
    sharing.add("getRandomSeedForDumping", "()J", |_: &mut Context| Ok(COLLECTION_SEED));
    for name in [
        "isDumpingClassList0",
        "isDumpingArchive0",
        "isSharingEnabled0",
        "getCDSConfigStatus",
        "initializeFromArchive",
        "needsClassInitBarrier0",
    ] {
        sharing.ignore(name, ANY_DESCRIPTOR);
    }
    // No signal ever arrives, so a handler needs no installing.
    natives
        .class("jdk/internal/misc/Signal")
        .add("findSignal0", "(Ljava/lang/String;)I", find_signal)
        .ignore("handle0", "(IJ)J");
    // Switches over primitive patterns link only with this. On JDK 21 it would rename classes.
    natives.class("jdk/internal/misc/PreviewFeatures").add(
        "isPreviewEnabled",
        "()Z",
        |cx: &mut Context| Ok(cx.jdk_release() > 21),
    );
    natives.class("jdk/internal/vm/ForeignLinkerSupport").ignore("isSupported0", "()Z");
    natives.class("jdk/internal/perf/Perf").ignore("registerNatives", "()V").add(
        "createLong",
        ANY_DESCRIPTOR,
        create_counter,
    );
    // Counting would split states.
    natives.class("jdk/internal/perf/PerfCounter").ignore("add", "(J)V").ignore("set", "(J)V");
    natives
        .class("java/security/AccessController")
        .add("getStackAccessControlContext", ANY_DESCRIPTOR, stack_access_control_context)
        .ignore("getInheritedAccessControlContext", ANY_DESCRIPTOR)
        .ignore("getProtectionDomain", ANY_DESCRIPTOR)
        .ignore("ensureMaterializedForStackWalk", ANY_DESCRIPTOR);
}
