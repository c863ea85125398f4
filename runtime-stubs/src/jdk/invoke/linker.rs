//! Links through the JDK's own code, by way of the support class `HeddleLinker`.
//!
//! The results are objects, so each execution keeps its own in the VM's table: an `Object[]`, or
//! the error that every later attempt must throw.

use classfile::assemble::wrapper_class;
use classfile::descriptor::BasicType;
use classfile::{Constant, DynamicRef};
use vm::{
    ANY_DESCRIPTOR, ClassRef, Context, Linked, MethodRef, Natives, Operation, Order, Outcome, Ref,
    Trap, Value, Variable, Vm,
};

use super::call_site::{CallSite, jdk_field, kind, malformed};
use super::signature::{self, Signature};
use super::{member_name, method_handle};
use crate::support::Support;

const LINKER: Support = Support("java/lang/invoke/HeddleLinker");

/// Links an `invokedynamic` to the `CallSite` that its bootstrap method returns.
pub fn link_call_site(site: &CallSite) -> Linked {
    let (host, index) = (site.host, site.index);
    let key = format!("call site {} {}", host.id, site.number);
    Linked::Native(Box::new(move |cx, arguments| {
        let call_site = resolve(cx, &key, host, index)?;
        let target = jdk_field(cx, "java/lang/invoke/CallSite", "target")?;
        let class = cx.class_of(call_site);
        let handle = if class.extends("java/lang/invoke/ConstantCallSite") {
            cx.raw_read(call_site, target)
        } else {
            let is_volatile = class.extends("java/lang/invoke/VolatileCallSite");
            let order = if is_volatile { Order::Volatile } else { Order::Plain };
            cx.load(Variable::field(call_site, target), order)?
        };
        method_handle::invoke_basic(cx, &[&[handle], arguments].concat())
    }))
}

pub fn load_constant(cx: &mut Context, host: ClassRef, index: u16) -> Outcome<u64> {
    let value = resolve_constant(cx, host, index)?;
    match host.constant(index)? {
        Constant::Dynamic(it) if BasicType::of(it.descriptor) != BasicType::Reference => {
            let wrapper = wrapper_class(BasicType::of(it.descriptor));
            Ok(cx.raw_read(value, jdk_field(cx, wrapper, "value")?))
        }
        _ => Ok(value.to_register()),
    }
}

/// A call of a signature-polymorphic method, as the JDK links it.
pub struct PolymorphicCall {
    pub method: MethodRef,
    pub signature: Signature,
    key: String,
}

impl PolymorphicCall {
    pub fn new(
        cx: &mut Context,
        caller: ClassRef,
        method: MethodRef,
        descriptor: &'static str,
    ) -> Outcome<Self> {
        let key = format!("invoker {} {} {descriptor}", caller.id, method.name);
        Ok(Self { method, signature: Signature::resolve(cx, caller, descriptor)?, key })
    }

    pub fn run(&self, cx: &mut Context, arguments: &[u64]) -> Outcome<u64> {
        let linked = cx.table_get(&self.key);
        if linked.is_null() {
            let Signature { host, descriptor, .. } = self.signature;
            let signature = signature::mirrors(cx, host, descriptor)?;
            let (owner, name) = (cx.mirror(self.method.class), cx.literal(self.method.name));
            let request = [cx.mirror(host), owner, name, signature].map(Value::to_register);
            return ask(cx, "linkMethod", &self.key, &request);
        }
        let (invoker, appendix) = (cx.raw_element(linked, 0), cx.raw_element::<Ref>(linked, 1));
        let mut arguments = arguments.to_vec();
        arguments.extend((!appendix.is_null()).then(|| appendix.to_register()));
        method_handle::call(cx, member_name::method(cx, invoker)?, &arguments)
    }
}

fn resolve_constant(cx: &mut Context, host: ClassRef, index: u16) -> Outcome<Ref> {
    resolve(cx, &format!("constant {} {index}", host.id), host, index)
}

/// The object for a pool entry, which is made the first time that `key` is asked for.
fn resolve(cx: &mut Context, key: &str, host: ClassRef, index: u16) -> Outcome<Ref> {
    let kept = cx.table_get(key);
    if !kept.is_null() {
        let is_result = cx.class_of(kept).is_array();
        return if is_result { Ok(cx.raw_element(kept, 0)) } else { Err(Trap::throw(kept)) };
    }
    match host.constant(index)? {
        Constant::MethodType(descriptor) => {
            let signature = signature::mirrors(cx, host, descriptor)?;
            ask(cx, "resolveMethodType", key, &[signature.to_register()])
        }
        Constant::MethodHandle { kind, member, .. } => {
            let owner = cx.resolve_class(host, member.class_index)?;
            let of = describe_type(cx, host, member.descriptor, kind > kind::PUT_STATIC)?;
            let [caller, owner, name, of] =
                [cx.mirror(host), cx.mirror(owner), cx.literal(member.name), of]
                    .map(Value::to_register);
            ask(cx, "resolveMethodHandle", key, &[caller, kind.into(), owner, name, of])
        }
        Constant::Dynamic(dynamic) => bootstrap(cx, key, host, dynamic, false),
        Constant::InvokeDynamic(dynamic) => bootstrap(cx, key, host, dynamic, true),
        _ => Err(malformed(host, format!("constant {index} cannot be loaded"))),
    }
}

fn bootstrap(
    cx: &mut Context,
    key: &str,
    host: ClassRef,
    dynamic: DynamicRef,
    is_call: bool,
) -> Outcome<Ref> {
    let of = describe_type(cx, host, dynamic.descriptor, is_call)?;
    let file = host.file.as_ref().expect("a class with constants has a file");
    let entry = file.bootstrap_method(dynamic.bootstrap).map_err(|it| malformed(host, it))?;
    // Whether this thread runs the bootstrap method depends on whether another has finished it.
    cx.synchronize(Operation::Visible)?;
    let indexes: Vec<i32> = entry.arguments.into_iter().map(i32::from).collect();
    let [caller, name, of, indexes] =
        [cx.mirror(host), cx.literal(dynamic.name), of, cx.new_array_from(&indexes)]
            .map(Value::to_register);
    ask(cx, "bootstrap", key, &[caller, name, of, entry.handle.into(), indexes])
}

/// The signature of a method, or the `Class` of a value.
fn describe_type(
    cx: &mut Context,
    host: ClassRef,
    descriptor: &str,
    is_method: bool,
) -> Outcome<Ref> {
    if is_method {
        return signature::mirrors(cx, host, descriptor);
    }
    let class = cx.load_type(host, descriptor)?;
    Ok(cx.mirror(class))
}

/// Has a method of `HeddleLinker` fill in `key`, and then runs the instruction again.
fn ask<T>(vm: &mut Vm, name: &str, key: &str, arguments: &[u64]) -> Outcome<T> {
    let method = LINKER.method(vm, name)?;
    let arguments = [&[vm.new_string(key).to_register()], arguments].concat();
    Err(Trap::call_and_retry(method, &arguments).atomically())
}

fn constant(cx: &mut Context, owner: Ref, index: i32) -> Outcome<Ref> {
    let (host, index) = (cx.mirrored_class(owner), index as u16);
    match host.constant(index)? {
        Constant::Integer(number) => boxed(cx, number),
        Constant::Long(number) => boxed(cx, number),
        Constant::Float(number) => boxed(cx, number),
        Constant::Double(number) => boxed(cx, number),
        Constant::String(text) => Ok(cx.literal_utf16(&text.to_utf16())),
        Constant::Class(_) => cx.resolve_class(host, index).map(|class| cx.mirror(class)),
        _ => resolve_constant(cx, host, index),
    }
}

fn boxed<T: Value>(cx: &mut Context, number: T) -> Outcome<Ref> {
    let wrapper = cx.new_object(cx.jdk_class(wrapper_class(T::TYPE))?)?;
    cx.raw_set(wrapper, "value", number);
    Ok(wrapper)
}

fn keep(cx: &mut Context, key: Ref, outcome: Ref) -> Outcome<()> {
    cx.synchronize(Operation::Visible)?;
    let key = cx.text(key);
    if cx.table_get(&key).is_null() {
        cx.table_put(&key, outcome);
    }
    Ok(())
}

pub fn register(natives: &mut Natives) {
    natives.class(LINKER.0).add("constant", ANY_DESCRIPTOR, constant).add(
        "keep",
        ANY_DESCRIPTOR,
        keep,
    );
}
