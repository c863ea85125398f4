//! `jdk.internal.reflect.Reflection`.

use vm::{ANY_DESCRIPTOR, ClassRef, CodePlace, Context, MethodRef, Natives, Origin, Outcome, Ref};

use super::class::access_flags;
use super::nesting::nest_host;
use super::optional_mirror;

/// The class that called the method which asks, past the frames that only pass a call on.
fn caller_class(cx: &mut Context) -> Outcome<Ref> {
    let mut frames = cx.frames();
    let asker = frames.next().map(|place| place.method.name);
    let direct = frames.next();
    // A support class may also call such a method for its own sake.
    let is_own_call = |place: &CodePlace| {
        matches!(place.method.class.origin, Origin::Support) && called_name(*place) == asker
    };
    let caller = direct
        .filter(is_own_call)
        .or_else(|| direct.into_iter().chain(frames).find(|place| !passes_calls_on(place.method)));
    Ok(optional_mirror(cx, caller.map(|place| acting_class(place.method.class))))
}

pub(super) fn passes_calls_on(method: MethodRef) -> bool {
    let class = method.class;
    matches!(class.origin, Origin::Support)
        || class.name == "java/lang/reflect/Method" && method.name == "invoke"
        || class.package() == "java/lang/invoke" && method.is_hidden()
}

/// A generated class, such as that of a method reference, acts for its host.
fn acting_class(class: ClassRef) -> ClassRef {
    match class.origin {
        Origin::Generated { host, .. } => acting_class(host),
        _ => class,
    }
}

/// The name of the method that the instruction at a place calls.
fn called_name(place: CodePlace) -> Option<&'static str> {
    // `max_stack`, `max_locals` and `code_length` come first (JVMS 4.7.3).
    const CODE_START: usize = 8;
    let code = place.method.member.attributes.get("Code")?;
    let operand = code.get(CODE_START + usize::from(place.bytecode_offset) + 1..)?.first_chunk()?;
    let called = place.method.file().pool.get(u16::from_be_bytes(*operand)).ok()?;
    Some(called.member()?.name)
}

fn are_nest_mates(cx: &mut Context, first: Ref, second: Ref) -> Outcome<bool> {
    let (first, second) = (cx.mirrored_class(first), cx.mirrored_class(second));
    Ok(first.is_in_package_of(second) && nest_host(cx, first)? == nest_host(cx, second)?)
}

pub fn register(natives: &mut Natives) {
    natives
        .class("jdk/internal/reflect/Reflection")
        .add("getCallerClass", "()Ljava/lang/Class;", caller_class)
        .add("getClassAccessFlags", ANY_DESCRIPTOR, |cx: &mut Context, class: Ref| {
            Ok(access_flags(cx.mirrored_class(class.non_null()?)))
        })
        .add("areNestMates", ANY_DESCRIPTOR, are_nest_mates);
}
