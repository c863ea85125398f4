//! The natives of `MethodHandleNatives` that resolve a `MemberName`.
//!
//! A resolved one holds an `int[]` in its field `method`, which Java code never looks into: the id
//! of its method, or the offset of its field.

use vm::{ANY_DESCRIPTOR, ClassRef, Context, FieldRef, MethodRef, Natives, Outcome, Ref, Trap, Vm};

use super::call_site::kind;
use crate::jdk::reflect::{is_trusted_final, reflected_field, reflected_method};

// The bits of `MemberName.flags` above the modifiers.
const IS_METHOD: i32 = 0x1_0000;
const IS_CONSTRUCTOR: i32 = 0x2_0000;
const IS_FIELD: i32 = 0x4_0000;
const CALLER_SENSITIVE: i32 = 0x10_0000;
const TRUSTED_FINAL: i32 = 0x20_0000;
const KIND_SHIFT: u32 = 24;

/// The method that a resolved `MemberName` stands for.
pub fn method(vm: &Vm, member: Ref) -> Outcome<MethodRef> {
    Ok(vm.method_by_id(target(vm, member)? as u32))
}

fn target(vm: &Vm, member: Ref) -> Outcome<i32> {
    match vm.raw_get::<Ref>(member.non_null()?, "method") {
        Ref::NULL => Err(Trap::raise("java/lang/InternalError", "mname not resolved")),
        target => Ok(vm.raw_element(target, 0)),
    }
}

/// Fills in a member from a `Field`, a `Method` or a `Constructor`.
fn init(cx: &mut Context, member: Ref, reflected: Ref) -> Outcome<()> {
    if cx.class_of(reflected.non_null()?).name == "java/lang/reflect/Field" {
        let field = reflected_field(cx, reflected);
        set_field(cx, member, field, false);
        return Ok(());
    }
    let method = reflected_method(cx, reflected);
    if !method.is_signature_polymorphic() {
        set_method(cx, member, method, method.class, true);
    }
    Ok(())
}

fn resolve(
    cx: &mut Context,
    member: Ref,
    caller: Ref,
    _modes: i32,
    is_speculative: bool,
) -> Outcome<Ref> {
    if !cx.raw_get::<Ref>(member.non_null()?, "method").is_null() {
        return Ok(member);
    }
    let [class, name, of] = ["clazz", "name", "type"].map(|field| cx.raw_get::<Ref>(member, field));
    if [class, name, of].contains(&Ref::NULL) {
        return Err(Trap::raise("java/lang/IllegalArgumentException", "nothing to resolve"));
    }
    let (class, name, descriptor) =
        (cx.mirrored_class(class), cx.text(name), descriptor_of(cx, of));
    let kind = (cx.raw_get::<i32>(member, "flags") >> KIND_SHIFT) as u8 & 0xf;
    let resolved = if kind <= kind::PUT_STATIC {
        let is_setter = matches!(kind, kind::PUT_FIELD | kind::PUT_STATIC);
        let field = class.find_field(&name, &descriptor);
        let field = field.ok_or_else(|| Trap::raise("java/lang/NoSuchFieldError", name));
        field.map(|field| set_field(cx, member, field, is_setter))
    } else {
        let caller = (!caller.is_null()).then(|| cx.mirrored_class(caller));
        let is_dispatched = matches!(kind, kind::INVOKE_VIRTUAL | kind::INVOKE_INTERFACE);
        let method = find_method(class, &name, &descriptor, kind, caller);
        method.map(|method| set_method(cx, member, method, class, is_dispatched))
    };
    match resolved {
        Err(_) if is_speculative => Ok(Ref::NULL),
        resolved => resolved.map(|()| member),
    }
}

fn find_method(
    class: ClassRef,
    name: &str,
    descriptor: &str,
    kind: u8,
    caller: Option<ClassRef>,
) -> Outcome<MethodRef> {
    let incompatible =
        |message| Err(Trap::raise("java/lang/IncompatibleClassChangeError", message));
    match (kind, class.is_interface()) {
        (kind::INVOKE_VIRTUAL, true) => {
            return incompatible(format!("Found interface {class:?}, but class was expected"));
        }
        (kind::INVOKE_INTERFACE, false) => {
            return incompatible(format!("Found class {class:?}, but interface was expected"));
        }
        _ => {}
    }
    let method = class
        .find_method(name, descriptor)
        .filter(|method| name != "<clinit>" && (name != "<init>" || method.class == class))
        .ok_or_else(|| {
            Trap::raise("java/lang/NoSuchMethodError", format!("{class:?}.{name}{descriptor}"))
        })?;
    if let Some(caller) = caller.filter(|_| !class.is_array()) {
        method.check_access_from(caller)?;
    }
    if method.is_static() != (kind == kind::INVOKE_STATIC) {
        let expected = if method.is_static() { "an instance" } else { "a static" };
        return incompatible(format!("Expected {expected} method: {method:?}"));
    }
    if kind == kind::INVOKE_SPECIAL && method.is_abstract() {
        return Err(Trap::raise("java/lang/AbstractMethodError", format!("{method:?}")));
    }
    Ok(method)
}

/// `named` is the class in which the method was looked up.
fn set_method(vm: &mut Vm, member: Ref, method: MethodRef, named: ClassRef, is_dispatched: bool) {
    let (what, kind, class) = match method.class {
        class if method.is_static() => (IS_METHOD, kind::INVOKE_STATIC, class),
        class if method.name == "<init>" => (IS_CONSTRUCTOR, kind::INVOKE_SPECIAL, class),
        class if !is_dispatched || method.is_never_overridden() => {
            (IS_METHOD, kind::INVOKE_SPECIAL, class)
        }
        class if !class.is_interface() => (IS_METHOD, kind::INVOKE_VIRTUAL, class),
        class if named.is_interface() => (IS_METHOD, kind::INVOKE_INTERFACE, class),
        _ => (IS_METHOD, kind::INVOKE_VIRTUAL, named),
    };
    let is_sensitive =
        method.class.is_system && method.has_annotation("Ljdk/internal/reflect/CallerSensitive;");
    let flags = i32::from(method.access) | what | if is_sensitive { CALLER_SENSITIVE } else { 0 };
    set_target(vm, member, class, flags, kind, method.id as i32);
}

fn set_field(vm: &mut Vm, member: Ref, field: FieldRef, is_setter: bool) {
    let kind = match (field.is_static(), is_setter) {
        (false, false) => kind::GET_FIELD,
        (true, false) => kind::GET_STATIC,
        (false, true) => kind::PUT_FIELD,
        (true, true) => kind::PUT_STATIC,
    };
    let trusted = if is_trusted_final(field) { TRUSTED_FINAL } else { 0 };
    let flags = i32::from(field.access) | IS_FIELD | trusted;
    set_target(vm, member, field.class, flags, kind, field.offset() as i32);
}

fn set_target(vm: &mut Vm, member: Ref, class: ClassRef, flags: i32, kind: u8, target: i32) {
    let (class, target) = (vm.mirror(class), vm.new_array_from(&[target]));
    vm.raw_set(member, "clazz", class);
    vm.raw_set(member, "flags", flags | i32::from(kind) << KIND_SHIFT);
    vm.raw_set(member, "method", target);
}

/// Fills in what a member that knows only its method lacks.
fn expand(cx: &mut Context, member: Ref) -> Outcome<()> {
    if cx.raw_get::<i32>(member.non_null()?, "flags") & IS_FIELD != 0 {
        return Err(Trap::unsupported("a MemberName for a field without its name or type"));
    }
    let method = method(cx, member)?;
    let parts = [cx.mirror(method.class), cx.literal(method.name), cx.literal(method.descriptor)];
    for (field, value) in ["clazz", "name", "type"].into_iter().zip(parts) {
        if cx.raw_get::<Ref>(member, field).is_null() {
            cx.raw_set(member, field, value);
        }
    }
    Ok(())
}

/// `of` is a `Class`, a `MethodType` or the descriptor itself.
fn descriptor_of(vm: &Vm, of: Ref) -> String {
    let describe = |mirror| vm.mirrored_class(mirror).descriptor();
    match vm.class_of(of).name {
        "java/lang/Class" => describe(of),
        "java/lang/String" => vm.text(of),
        _ => {
            let parameters = vm.raw_elements(vm.raw_get(of, "ptypes")).into_iter().map(describe);
            format!("({}){}", parameters.collect::<String>(), describe(vm.raw_get(of, "rtype")))
        }
    }
}

fn field_offset(cx: &mut Context, member: Ref) -> Outcome<i64> {
    target(cx, member).map(i64::from)
}

pub fn register(natives: &mut Natives) {
    natives
        .class("java/lang/invoke/MethodHandleNatives")
        .ignore("registerNatives", "()V")
        .add("init", ANY_DESCRIPTOR, init)
        .add("resolve", ANY_DESCRIPTOR, resolve)
        .add("expand", ANY_DESCRIPTOR, expand)
        .add("objectFieldOffset", ANY_DESCRIPTOR, field_offset)
        .add("staticFieldOffset", ANY_DESCRIPTOR, field_offset)
        .add("staticFieldBase", ANY_DESCRIPTOR, |cx: &mut Context, member: Ref| {
            Ok(cx.raw_get::<Ref>(member.non_null()?, "clazz"))
        });
}
