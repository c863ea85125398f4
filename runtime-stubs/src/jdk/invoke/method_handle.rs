//! Calls of method handles. Each is a tail call, so it leaves no frame of its own.

use vm::{
    ANY_DESCRIPTOR, ClassRef, Context, Linked, MethodRef, Natives, Order, Outcome, Ref, Trap,
    Value, Variable, Vm,
};

use super::call_site::jdk_field;
use super::linker::PolymorphicCall;
use super::member_name;

pub fn link(
    cx: &mut Context,
    caller: ClassRef,
    method: MethodRef,
    descriptor: &'static str,
) -> Outcome<Linked> {
    if !matches!(method.name, "invoke" | "invokeExact") {
        return Ok(Linked::Native(Box::new(move |cx, arguments| call(cx, method, arguments))));
    }
    let general = PolymorphicCall::new(cx, caller, method, descriptor)?;
    Ok(Linked::Native(Box::new(move |cx, arguments| {
        let wanted = general.signature.classes(cx)?;
        match has_type(cx, Ref::from_register(arguments[0]), &wanted) {
            true => invoke_basic(cx, arguments),
            false => general.run(cx, arguments),
        }
    })))
}

/// Runs the lambda form of the handle that is the first argument, without any check of types.
pub fn invoke_basic(cx: &mut Context, arguments: &[u64]) -> Outcome<u64> {
    // A handle's form is only ever replaced by one that does the same, so these reads are hidden.
    let form = cx.raw_get(Ref::from_register(arguments[0]).non_null()?, "form");
    call(cx, member_name::method(cx, cx.raw_get(form, "vmentry"))?, arguments)
}

/// Calls exactly `method`, which may be one of the primitives that lambda forms are made of.
pub fn call(cx: &mut Context, method: MethodRef, arguments: &[u64]) -> Outcome<u64> {
    if !method.is_signature_polymorphic() {
        if method.is_static() {
            cx.initialize(method.class)?;
        }
        return Err(Trap::tail_call(method, arguments));
    }
    match method.name {
        "invokeBasic" => invoke_basic(cx, arguments),
        "linkToStatic" | "linkToSpecial" => call_member(cx, arguments, false),
        "linkToVirtual" | "linkToInterface" => call_member(cx, arguments, true),
        "linkToNative" => Err(Trap::unsupported("calls of foreign functions")),
        _ => Err(Trap::unsupported(format!("a direct call of {method:?}"))),
    }
}

/// Calls the `MemberName` that is the last argument with the others.
fn call_member(cx: &mut Context, arguments: &[u64], is_virtual: bool) -> Outcome<u64> {
    let (&member, arguments) = arguments.split_last().expect("a lambda form passes the member");
    let mut method = member_name::method(cx, Ref::from_register(member))?;
    if !method.is_static() {
        let class = cx.class_of(Ref::from_register(arguments[0]).non_null()?);
        if is_virtual && !class.is_subtype_of(method.class) {
            let wanted = method.class;
            let message =
                format!("Class {class:?} does not implement the requested interface {wanted:?}");
            return Err(Trap::raise("java/lang/IncompatibleClassChangeError", message));
        } else if is_virtual {
            method = class.select(method)?;
        }
    }
    call(cx, method, arguments)
}

/// Whether a handle's parameter types and return type are exactly these.
fn has_type(vm: &Vm, handle: Ref, signature: &[ClassRef]) -> bool {
    let method_type = vm.raw_get(handle, "type");
    let parameters = vm.raw_get(method_type, "ptypes");
    let count = vm.array_length(parameters);
    let mirrors = (0..count).map(|position| vm.raw_element(parameters, position));
    let mirrors = mirrors.chain([vm.raw_get(method_type, "rtype")]);
    mirrors.map(|mirror| vm.mirrored_class(mirror)).eq(signature.iter().copied())
}

fn set_target(cx: &mut Context, site: Ref, target: Ref, order: Order) -> Outcome<()> {
    let field = jdk_field(cx, "java/lang/invoke/CallSite", "target")?;
    cx.store(Variable::field(site, field), order, target.to_register())
}

fn refuse_reflective_call(name: &str) -> Outcome<Ref> {
    let message = format!("cannot reflectively invoke MethodHandle.{name}");
    Err(Trap::raise("java/lang/UnsupportedOperationException", message))
}

pub fn register(natives: &mut Natives) {
    natives
        .class("java/lang/invoke/MethodHandle")
        .add("invoke", ANY_DESCRIPTOR, |_: &mut Context| refuse_reflective_call("invoke"))
        .add("invokeExact", ANY_DESCRIPTOR, |_: &mut Context| {
            refuse_reflective_call("invokeExact")
        });
    natives
        .class("java/lang/invoke/MethodHandleNatives")
        .add(
            "setCallSiteTargetNormal",
            ANY_DESCRIPTOR,
            |cx: &mut Context, site: Ref, target: Ref| set_target(cx, site, target, Order::Plain),
        )
        .add(
            "setCallSiteTargetVolatile",
            ANY_DESCRIPTOR,
            |cx: &mut Context, site: Ref, target: Ref| {
                set_target(cx, site, target, Order::Volatile)
            },
        );

    // These serve only the JIT compiler. Their counters would make every call a new state.
    natives.class("java/lang/invoke/Invokers").ignore("checkCustomized", ANY_DESCRIPTOR);
    natives
        .class("java/lang/invoke/MethodHandleNatives$CallSiteContext")
        .ignore("make", ANY_DESCRIPTOR);
    natives
        .class("java/lang/invoke/MethodHandleImpl")
        .add("profileBoolean", "(Z[I)Z", |_: &mut Context, result: bool| Ok(result))
        .add("makeBlockInliningWrapper", ANY_DESCRIPTOR, |_: &mut Context, target: Ref| Ok(target));
}
