//! `java.lang.Throwable` and `java.lang.StackTraceElement`.

use vm::{ANY_DESCRIPTOR, CodePlace, Context, Natives, Origin, Outcome, Ref, Vm};

use super::optional_literal;
use crate::models::swallowed;

/// HotSpot's `MaxJavaStackTraceDepth`.
pub const MAX_DEPTH: usize = 1024;

/// The line number that marks a native method.
const NATIVE_LINE: i32 = -2;

const NULL_POINTER: &str = "java/lang/NullPointerException";

/// The `extendedMessageState` of a `NullPointerException` whose message is final.
const MESSAGE_IS_SETTLED: i32 = 2;

fn fill_in_stack_trace(cx: &mut Context, this: Ref) -> Outcome<Ref> {
    let class = cx.class_of(this);
    let is_own = |place: &CodePlace, name: &str| {
        place.method.name == name && class.is_subtype_of(place.method.class)
    };
    let filling = cx.frames().take_while(|place| is_own(place, "fillInStackTrace")).count();
    let own = filling + cx.frames().skip(filling).take_while(|it| is_own(it, "<init>")).count();
    let places = shown_places(cx, own);

    let backtrace = cx.new_backtrace(&places);
    cx.raw_set(this, "backtrace", backtrace);
    cx.raw_set(this, "depth", places.len() as i32);
    if class.extends(NULL_POINTER) && !is_raised_by_instruction(cx, own) {
        cx.raw_set(this, "extendedMessageState", MESSAGE_IS_SETTLED);
    }
    if class.extends("java/lang/InterruptedException") {
        swallowed::note_interrupt(cx);
    }
    Ok(this)
}

/// The frames from `skip` on that a stack trace shows, with those of native methods.
fn shown_places(cx: &mut Context, skip: usize) -> Vec<CodePlace> {
    let frames = cx.frames().enumerate().skip(skip).filter(|(_, it)| !it.method.is_hidden());
    let frames: Vec<(usize, CodePlace)> = frames.take(MAX_DEPTH).collect();
    let mut places = Vec::with_capacity(frames.len() + 1);
    for (position, place) in frames {
        let native = cx.native_called_by(position).filter(|method| !method.is_hidden());
        places.extend(native.map(|method| CodePlace { method, bytecode_offset: 0 }));
        places.push(place);
    }
    places.truncate(MAX_DEPTH);
    places
}

/// Whether the frame that makes the throwable is the VM's, on behalf of an instruction that the
/// stack trace shows. HotSpot explains no other null pointer, such as one that a native throws.
fn is_raised_by_instruction(vm: &Vm, maker: usize) -> bool {
    let mut methods = vm.frames().skip(maker).map(|place| place.method);
    let is_raiser = methods.next().is_some_and(|method| {
        matches!(method.class.origin, Origin::Generated { host, .. } if host.name == NULL_POINTER)
    });
    is_raiser && methods.next().is_some_and(|it| !it.is_hidden()) && !vm.has_entered_call(maker + 1)
}

fn extended_message(cx: &mut Context, this: Ref) -> Outcome<Ref> {
    let places = cx.read_backtrace(cx.raw_get(this, "backtrace"));
    let message = places.first().and_then(|&CodePlace { method, bytecode_offset }| {
        classfile::code::describe_null(method.class.file.as_ref()?, method.member, bytecode_offset)
    });
    Ok(message.map_or(Ref::NULL, |message| cx.new_string(&message)))
}

/// JDK 17 passes the throwable, and later ones its backtrace.
fn init_elements(cx: &mut Context, elements: Ref, source: Ref) -> Outcome<()> {
    let is_backtrace = source.is_null() || cx.class_of(source).is_array();
    let backtrace = if is_backtrace { source } else { cx.raw_get(source, "backtrace") };
    for (element, place) in cx.raw_elements(elements).into_iter().zip(cx.read_backtrace(backtrace))
    {
        init_element(cx, element, place);
    }
    Ok(())
}

/// Leaves `computeFormat` to be called.
pub fn init_element(vm: &mut Vm, element: Ref, place: CodePlace) {
    let class = place.method.class;
    let mirror = vm.mirror(class);
    let (loader, module): (Ref, Ref) =
        (vm.raw_get(mirror, "classLoader"), vm.raw_get(mirror, "module"));
    let version = follow(vm, module, &["descriptor", "version", "version"]);
    let raw_version = follow(vm, module, &["descriptor", "rawVersionString"]);
    let file = class.file.as_ref().and_then(|file| file.source_file());
    let fields = [
        ("declaringClassObject", mirror),
        ("declaringClass", vm.literal(&class.java_name())),
        ("methodName", vm.literal(place.method.name)),
        ("fileName", optional_literal(vm, file)),
        ("classLoaderName", follow(vm, loader, &["name"])),
        ("moduleName", follow(vm, module, &["name"])),
        ("moduleVersion", if version.is_null() { raw_version } else { version }),
    ];
    for (name, value) in fields {
        vm.raw_set(element, name, value);
    }
    let line = place.method.line_at(place.bytecode_offset);
    let unknown = if place.method.is_native() { NATIVE_LINE } else { -1 };
    vm.raw_set(element, "lineNumber", line.map_or(unknown, i32::from));
}

/// Reads a chain of fields, and gives null where it breaks off.
fn follow(vm: &Vm, start: Ref, fields: &[&str]) -> Ref {
    fields.iter().fold(start, |object, name| match object {
        Ref::NULL => object,
        _ => vm.raw_get(object, name),
    })
}

pub fn register(natives: &mut Natives) {
    natives.class("java/lang/Throwable").add(
        "fillInStackTrace",
        "(I)Ljava/lang/Throwable;",
        fill_in_stack_trace,
    );
    natives.class(NULL_POINTER).add("getExtendedNPEMessage", ANY_DESCRIPTOR, extended_message);
    natives.class("java/lang/StackTraceElement").add(
        "initStackTraceElements",
        ANY_DESCRIPTOR,
        init_elements,
    );
}
