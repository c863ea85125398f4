//! Calls of method handles. Each is a tail call, so it leaves no frame of its own.

use classfile::descriptor::BasicType;
use jvm::{
    ANY_DESCRIPTOR, ClassRef, Linked, MethodRef, Natives, Order, Outcome, Ref, Trap, Value, Vm,
};

use super::call_site::jdk_field;
use super::linker::PolymorphicCall;
use super::member_name;

pub fn link(
    vm: &mut Vm,
    caller: ClassRef,
    method: MethodRef,
    descriptor: &'static str,
) -> Outcome<Linked> {
    if !matches!(method.name, "invoke" | "invokeExact") {
        return Ok(Linked::Native(Box::new(move |vm, arguments| call(vm, method, arguments))));
    }
    let general = PolymorphicCall::new(vm, caller, method, descriptor)?;
    Ok(Linked::Native(Box::new(move |vm, arguments| {
        let wanted = general.signature.classes(vm)?;
        match has_type(vm, Ref::from_register(arguments[0]), &wanted) {
            true => invoke_basic(vm, arguments),
            false => general.run(vm, arguments),
        }
    })))
}

/// Runs the lambda form of the handle that is the first argument, without any check of types.
pub fn invoke_basic(vm: &mut Vm, arguments: &[u64]) -> Outcome<u64> {
    // A handle's form is only ever replaced by one that does the same, so these reads are hidden.
    let form = vm.get(Ref::from_register(arguments[0]).non_null()?, "form");
    call(vm, member_name::method(vm, vm.get(form, "vmentry"))?, arguments)
}

/// Calls exactly `method`, which may be one of the primitives that lambda forms are made of.
pub fn call(vm: &mut Vm, method: MethodRef, arguments: &[u64]) -> Outcome<u64> {
    if !method.is_signature_polymorphic() {
        if method.is_static() {
            vm.initialize(method.class)?;
        }
        return Err(Trap::tail_call(method, arguments));
    }
    match method.name {
        "invokeBasic" => invoke_basic(vm, arguments),
        "linkToStatic" | "linkToSpecial" => call_member(vm, arguments, false),
        "linkToVirtual" | "linkToInterface" => call_member(vm, arguments, true),
        "linkToNative" => Err(Trap::unsupported("calls of foreign functions")),
        _ => Err(Trap::unsupported(format!("a direct call of {method:?}"))),
    }
}

/// Calls the `MemberName` that is the last argument with the others.
fn call_member(vm: &mut Vm, arguments: &[u64], is_virtual: bool) -> Outcome<u64> {
    let (&member, arguments) = arguments.split_last().expect("a lambda form passes the member");
    let mut method = member_name::method(vm, Ref::from_register(member))?;
    if !method.is_static() {
        let class = vm.class_of(Ref::from_register(arguments[0]).non_null()?);
        if is_virtual && !class.is_subtype_of(method.class) {
            let wanted = method.class;
            let message =
                format!("Class {class:?} does not implement the requested interface {wanted:?}");
            return Err(Trap::raise("java/lang/IncompatibleClassChangeError", message));
        } else if is_virtual {
            method = class.select(method)?;
        }
    }
    call(vm, method, arguments)
}

/// Whether a handle's parameter types and return type are exactly these.
fn has_type(vm: &Vm, handle: Ref, signature: &[ClassRef]) -> bool {
    let method_type = vm.get(handle, "type");
    let parameters = vm.get(method_type, "ptypes");
    let count = vm.array_length(parameters);
    let mirrors = (0..count).map(|position| vm.element(parameters, position));
    let mirrors = mirrors.chain([vm.get(method_type, "rtype")]);
    mirrors.map(|mirror| vm.mirrored_class(mirror)).eq(signature.iter().copied())
}

fn set_target(vm: &mut Vm, site: Ref, target: Ref, order: Order) -> Outcome<()> {
    let offset = jdk_field(vm, "java/lang/invoke/CallSite", "target")?.offset();
    vm.update(site, offset, BasicType::Reference, order, |_| Some(target.to_register())).map(drop)
}

fn refuse_reflective_call(name: &str) -> Outcome<Ref> {
    let message = format!("cannot reflectively invoke MethodHandle.{name}");
    Err(Trap::raise("java/lang/UnsupportedOperationException", message))
}

pub fn register(natives: &mut Natives) {
    natives
        .class("java/lang/invoke/MethodHandle")
        .add("invoke", ANY_DESCRIPTOR, |_: &mut Vm| refuse_reflective_call("invoke"))
        .add("invokeExact", ANY_DESCRIPTOR, |_: &mut Vm| refuse_reflective_call("invokeExact"));
    natives
        .class("java/lang/invoke/MethodHandleNatives")
        .add("setCallSiteTargetNormal", ANY_DESCRIPTOR, |vm: &mut Vm, site: Ref, target: Ref| {
            set_target(vm, site, target, Order::Plain)
        })
        .add("setCallSiteTargetVolatile", ANY_DESCRIPTOR, |vm: &mut Vm, site: Ref, target: Ref| {
            set_target(vm, site, target, Order::Volatile)
        });

    // These serve only the JIT compiler. Their counters would make every call a new state.
    natives.class("java/lang/invoke/Invokers").ignore("checkCustomized", ANY_DESCRIPTOR);
    natives
        .class("java/lang/invoke/MethodHandleNatives$CallSiteContext")
        .ignore("make", ANY_DESCRIPTOR);
    natives
        .class("java/lang/invoke/MethodHandleImpl")
        .add("profileBoolean", "(Z[I)Z", |_: &mut Vm, result: bool| Ok(result))
        .add("makeBlockInliningWrapper", ANY_DESCRIPTOR, |_: &mut Vm, target: Ref| Ok(target));
}
