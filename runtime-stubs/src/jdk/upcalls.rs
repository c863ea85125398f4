//! The natives of the support classes `Upcalls` and `Boot`.

use jvm::{ANY_DESCRIPTOR, Natives, Outcome, Ref, Trap, Value, Vm};

const SYSTEM: &str = "java/lang/System";
const GROUP: &str = "java/lang/ThreadGroup";

fn run_initializer(vm: &mut Vm, class: Ref) -> Outcome<()> {
    match vm.mirrored_class(class).declared_method("<clinit>", "()V") {
        Some(initializer) => Err(Trap::tail_call(initializer, &[])),
        None => Ok(()),
    }
}

fn record_loaded_class(vm: &mut Vm, loader: Ref, class: Ref) -> Outcome<()> {
    vm.record_loaded_class(loader, vm.mirrored_class(class));
    Ok(())
}

/// The class's own initialiser sets them to zero, and the VM fills them in afterwards.
fn set_unsafe_constants(vm: &mut Vm) -> Outcome<()> {
    let constants = vm.jdk_class("jdk/internal/misc/UnsafeConstants")?;
    vm.initialize(constants)?;
    vm.set_static(constants, "ADDRESS_SIZE0", 8);
    vm.set_static(constants, "PAGE_SIZE", 4096);
    vm.set_static(constants, "UNALIGNED_ACCESS", true);
    Ok(())
}

fn construct_thread(vm: &mut Vm, thread: Ref, group: Ref, name: Ref) -> Outcome<()> {
    const NORM_PRIORITY: i32 = 5;
    // On JDK 17 the thread is its own parent, and inherits its priority.
    if vm.class_of(thread).field_named("priority").is_some() {
        vm.set(thread, "priority", NORM_PRIORITY);
        // There the group lists its threads too. If the list grew, its size would split states.
        let members = vm.new_array(vm.class_of(thread), 16)?;
        vm.set(group, "threads", members);
    }
    let descriptor = "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V";
    let constructor = vm.jdk_method("java/lang/Thread", "<init>", descriptor)?;
    Err(Trap::tail_call(constructor, &[thread, group, name].map(Value::to_register)))
}

pub fn register(natives: &mut Natives) {
    natives
        .class("jdk/internal/heddle/Upcalls")
        .add("ensureInitialized", ANY_DESCRIPTOR, |vm: &mut Vm, class: Ref| {
            vm.initialize(vm.mirrored_class(class))
        })
        .add("initializeSupertypes", ANY_DESCRIPTOR, |vm: &mut Vm, class: Ref| {
            vm.initialize_supertypes(vm.mirrored_class(class))
        })
        .add("runInitializer", ANY_DESCRIPTOR, run_initializer)
        .add("endInitialization", ANY_DESCRIPTOR, |vm: &mut Vm, class: Ref, failure: Ref| {
            vm.end_initialization(vm.mirrored_class(class), failure)
        })
        .add("detailMessage", ANY_DESCRIPTOR, |vm: &mut Vm, throwable: Ref| {
            Ok(vm.get::<Ref>(throwable, "detailMessage"))
        })
        .add("recordLoadedClass", ANY_DESCRIPTOR, record_loaded_class);

    natives
        .class("jdk/internal/heddle/Boot")
        .add("allocate", ANY_DESCRIPTOR, |vm: &mut Vm, class: Ref| {
            vm.new_object(vm.mirrored_class(class))
        })
        .add("setUnsafeConstants", "()V", set_unsafe_constants)
        .forward("constructSystemGroup", ANY_DESCRIPTOR, [GROUP, "<init>", "()V"])
        .add("constructThread", ANY_DESCRIPTOR, construct_thread)
        .forward("initPhase1", "()V", [SYSTEM, "initPhase1", "()V"])
        .forward("initPhase2", "(ZZ)I", [SYSTEM, "initPhase2", "(ZZ)I"])
        .forward("initPhase3", "()V", [SYSTEM, "initPhase3", "()V"]);
}
