//! `java.lang.StackWalker`, which the support class `StackWalk` serves from a copy of the stack.

use jvm::{ANY_DESCRIPTOR, CodePlace, MethodRef, Natives, Origin, Outcome, Ref, Trap, Vm};

use super::reflection::passes_calls_on;
use super::stack_trace::init_element;
use super::{class_array, new_instance, object_array};

const WALK: &str = "jdk/internal/heddle/StackWalk";
const FRAME: &str = "jdk/internal/heddle/StackWalk$Frame";

/// The frames of the running thread, from the caller of the walker on.
fn snapshot(vm: &mut Vm, walker: Ref, shows_reflection: bool, shows_hidden: bool) -> Outcome<Ref> {
    let is_shown = |method: MethodRef| match method.class.origin {
        Origin::Support => false,
        _ if shows_hidden => true,
        _ => !method.is_hidden() && (shows_reflection || !is_reflection(method)),
    };
    let frame_class = vm.jdk_class(FRAME)?;
    let mut frames = Vec::new();
    for place in program_frames(vm).into_iter().filter(|place| is_shown(place.method)) {
        let frame = vm.new_object(frame_class)?;
        let fields = [
            ("walker", walker),
            ("type", vm.mirror(place.method.class)),
            ("place", vm.new_backtrace(&[place])),
        ];
        for (name, value) in fields {
            vm.set(frame, name, value);
        }
        vm.set(frame, "bytecodeIndex", i32::from(place.bytecode_offset));
        frames.push(frame);
    }
    object_array(vm, FRAME, &frames)
}

/// The frames of the running thread, without those through which the VM has started it.
fn program_frames(vm: &Vm) -> Vec<CodePlace> {
    let mut places: Vec<CodePlace> = vm.frames().collect();
    places.truncate(places.iter().rposition(|it| !it.method.is_hidden()).map_or(0, |at| at + 1));
    places
}

fn is_reflection(method: MethodRef) -> bool {
    matches!(method.class.name, "java/lang/reflect/Method" | "java/lang/reflect/Constructor")
}

fn new_element(vm: &mut Vm, backtrace: Ref) -> Outcome<Ref> {
    let element = new_instance(vm, "java/lang/StackTraceElement")?;
    init_element(vm, element, vm.read_backtrace(backtrace)[0]);
    Ok(element)
}

fn descriptor(vm: &mut Vm, backtrace: Ref) -> Outcome<Ref> {
    Ok(vm.literal(vm.read_backtrace(backtrace)[0].method.descriptor))
}

fn caller_class(vm: &mut Vm, walker: Ref) -> Outcome<Ref> {
    if !vm.get::<bool>(walker, "retainClassRef") {
        let message = "This stack walker does not have RETAIN_CLASS_REFERENCE access";
        return Err(Trap::raise("java/lang/UnsupportedOperationException", message));
    }
    let methods = vm.frames().map(|place| place.method);
    let caller = methods.filter(|method| !method.is_hidden() && !is_reflection(method)).nth(1);
    match caller {
        Some(method) => Ok(vm.mirror(method.class)),
        None => Err(Trap::raise("java/lang/IllegalCallerException", "no caller")),
    }
}

fn class_context(vm: &mut Vm) -> Outcome<Ref> {
    // Since then the method is not native, but uses a walker.
    if vm.jdk_release() >= 24 {
        return Err(Trap::original());
    }
    let methods = program_frames(vm).into_iter().map(|place| place.method);
    let shown: Vec<_> = methods.filter(|it| !passes_calls_on(it)).map(|it| it.class).collect();
    class_array(vm, &shown)
}

pub fn register(natives: &mut Natives) {
    let walk = "(Ljava/lang/StackWalker;Ljava/util/function/Function;)Ljava/lang/Object;";
    let for_each = "(Ljava/lang/StackWalker;Ljava/util/function/Consumer;)V";
    let has_option = "(Ljava/lang/StackWalker$Option;)Z";
    natives
        .class("java/lang/StackWalker")
        .forward("walk", ANY_DESCRIPTOR, [WALK, "walk", walk])
        .forward("forEach", ANY_DESCRIPTOR, [WALK, "forEach", for_each])
        .add("getCallerClass", ANY_DESCRIPTOR, caller_class);
    natives
        .class(WALK)
        .add("snapshot", ANY_DESCRIPTOR, snapshot)
        .add("newElement", ANY_DESCRIPTOR, new_element)
        .add("descriptor", ANY_DESCRIPTOR, descriptor)
        .forward(
            "computeFormat",
            ANY_DESCRIPTOR,
            ["java/lang/StackTraceElement", "computeFormat", "()V"],
        )
        .forward("hasOption", ANY_DESCRIPTOR, ["java/lang/StackWalker", "hasOption", has_option]);
    natives.class("java/lang/SecurityManager").add(
        "getClassContext",
        ANY_DESCRIPTOR,
        class_context,
    );
}
