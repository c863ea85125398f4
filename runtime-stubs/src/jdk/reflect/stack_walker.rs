//! `java.lang.StackWalker`, which the support class `StackWalk` serves from a copy of the stack.

use vm::{ANY_DESCRIPTOR, CodePlace, Context, MethodRef, Natives, Origin, Outcome, Ref, Trap, Vm};

use super::reflection::passes_calls_on;
use super::stack_trace::init_element;
use super::{class_array, new_instance, object_array};

const WALK: &str = "jdk/internal/heddle/StackWalk";
const FRAME: &str = "jdk/internal/heddle/StackWalk$Frame";

/// The frames of the running thread, from the caller of the walker on.
fn snapshot(
    cx: &mut Context,
    walker: Ref,
    shows_reflection: bool,
    shows_hidden: bool,
) -> Outcome<Ref> {
    let is_shown = |method: MethodRef| match method.class.origin {
        Origin::Support => false,
        _ if shows_hidden => true,
        _ => !method.is_hidden() && (shows_reflection || !is_reflection(method)),
    };
    let frame_class = cx.jdk_class(FRAME)?;
    let mut frames = Vec::new();
    for place in program_frames(cx).into_iter().filter(|place| is_shown(place.method)) {
        let frame = cx.new_object(frame_class)?;
        let fields = [
            ("walker", walker),
            ("type", cx.mirror(place.method.class)),
            ("place", cx.new_backtrace(&[place])),
        ];
        for (name, value) in fields {
            cx.raw_set(frame, name, value);
        }
        cx.raw_set(frame, "bytecodeIndex", i32::from(place.bytecode_offset));
        frames.push(frame);
    }
    object_array(cx, FRAME, &frames)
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

fn new_element(cx: &mut Context, backtrace: Ref) -> Outcome<Ref> {
    let element = new_instance(cx, "java/lang/StackTraceElement")?;
    let place = cx.read_backtrace(backtrace)[0];
    init_element(cx, element, place);
    Ok(element)
}

fn descriptor(cx: &mut Context, backtrace: Ref) -> Outcome<Ref> {
    let place = cx.read_backtrace(backtrace)[0];
    Ok(cx.literal(place.method.descriptor))
}

fn caller_class(cx: &mut Context, walker: Ref) -> Outcome<Ref> {
    if !cx.raw_get::<bool>(walker, "retainClassRef") {
        let message = "This stack walker does not have RETAIN_CLASS_REFERENCE access";
        return Err(Trap::raise("java/lang/UnsupportedOperationException", message));
    }
    let methods = cx.frames().map(|place| place.method);
    let caller = methods.filter(|method| !method.is_hidden() && !is_reflection(method)).nth(1);
    match caller {
        Some(method) => Ok(cx.mirror(method.class)),
        None => Err(Trap::raise("java/lang/IllegalCallerException", "no caller")),
    }
}

fn class_context(cx: &mut Context) -> Outcome<Ref> {
    // Since then the method is not native, but uses a walker.
    if cx.jdk_release() >= 24 {
        return Err(Trap::original());
    }
    let methods = program_frames(cx).into_iter().map(|place| place.method);
    let shown: Vec<_> = methods.filter(|it| !passes_calls_on(it)).map(|it| it.class).collect();
    class_array(cx, &shown)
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
