//! The natives of the support classes `Upcalls` and `Boot`.

use vm::{ANY_DESCRIPTOR, Context, Natives, Outcome, Ref, Trap, Value};

const SYSTEM: &str = "java/lang/System";
const GROUP: &str = "java/lang/ThreadGroup";

fn run_initializer(cx: &mut Context, class: Ref) -> Outcome<()> {
    match cx.mirrored_class(class).declared_method("<clinit>", "()V") {
        Some(initializer) => Err(Trap::tail_call(initializer, &[])),
        None => Ok(()),
    }
}

fn record_loaded_class(cx: &mut Context, loader: Ref, class: Ref) -> Outcome<()> {
    cx.record_loaded_class(loader, cx.mirrored_class(class));
    Ok(())
}

/// The class's own initialiser sets them to zero, and the VM fills them in afterwards.
fn set_unsafe_constants(cx: &mut Context) -> Outcome<()> {
    let constants = cx.jdk_class("jdk/internal/misc/UnsafeConstants")?;
    cx.initialize(constants)?;
    cx.raw_set_static(constants, "ADDRESS_SIZE0", 8);
    cx.raw_set_static(constants, "PAGE_SIZE", 4096);
    cx.raw_set_static(constants, "UNALIGNED_ACCESS", true);
    Ok(())
}

fn construct_thread(cx: &mut Context, thread: Ref, group: Ref, name: Ref) -> Outcome<()> {
    const NORM_PRIORITY: i32 = 5;
    // On JDK 17 the thread is its own parent, and inherits its priority.
    if cx.class_of(thread).field_named("priority").is_some() {
        cx.raw_set(thread, "priority", NORM_PRIORITY);
        // There the group lists its threads too. If the list grew, its size would split states.
        let members = cx.new_array(cx.class_of(thread), 16)?;
        cx.raw_set(group, "threads", members);
    }
    let descriptor = "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V";
    let constructor = cx.jdk_method("java/lang/Thread", "<init>", descriptor)?;
    Err(Trap::tail_call(constructor, &[thread, group, name].map(Value::to_register)))
}

pub fn register(natives: &mut Natives) {
    natives
        .class("jdk/internal/heddle/Upcalls")
        .add("ensureInitialized", ANY_DESCRIPTOR, |cx: &mut Context, class: Ref| {
            cx.initialize(cx.mirrored_class(class))
        })
        .add("initializeSupertypes", ANY_DESCRIPTOR, |cx: &mut Context, class: Ref| {
            cx.initialize_supertypes(cx.mirrored_class(class))
        })
        .add("runInitializer", ANY_DESCRIPTOR, run_initializer)
        .add("endInitialization", ANY_DESCRIPTOR, |cx: &mut Context, class: Ref, failure: Ref| {
            cx.end_initialization(cx.mirrored_class(class), failure)
        })
        .add("detailMessage", ANY_DESCRIPTOR, |cx: &mut Context, throwable: Ref| {
            Ok(cx.raw_get::<Ref>(throwable, "detailMessage"))
        })
        .add("recordLoadedClass", ANY_DESCRIPTOR, record_loaded_class);

    natives
        .class("jdk/internal/heddle/Boot")
        .add("allocate", ANY_DESCRIPTOR, |cx: &mut Context, class: Ref| {
            cx.new_object(cx.mirrored_class(class))
        })
        .add("setUnsafeConstants", "()V", set_unsafe_constants)
        .forward("constructSystemGroup", ANY_DESCRIPTOR, [GROUP, "<init>", "()V"])
        .add("constructThread", ANY_DESCRIPTOR, construct_thread)
        .forward("initPhase1", "()V", [SYSTEM, "initPhase1", "()V"])
        .forward("initPhase2", "(ZZ)I", [SYSTEM, "initPhase2", "(ZZ)I"])
        .forward("initPhase3", "()V", [SYSTEM, "initPhase3", "()V"]);
}
