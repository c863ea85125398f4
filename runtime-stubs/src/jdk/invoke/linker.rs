//! Links through the JDK's own code, by way of the support class `HeddleLinker`.
//!
//! The results are objects, so each execution keeps its own in the VM's table: an `Object[]`, or
//! the error that every later attempt must throw.

use classfile::assemble::wrapper_class;
use classfile::descriptor::BasicType;
use classfile::{Constant, DynamicRef};
use jvm::{
    ANY_DESCRIPTOR, ClassRef, Linked, MethodRef, Natives, Order, Outcome, Ref, Trap, Value, Vm,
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
    Linked::Native(Box::new(move |vm, arguments| {
        let call_site = resolve(vm, &key, host, index)?;
        let target = jdk_field(vm, "java/lang/invoke/CallSite", "target")?;
        let class = vm.class_of(call_site);
        let handle = if class.extends("java/lang/invoke/ConstantCallSite") {
            vm.read_field(call_site, target)
        } else {
            let is_volatile = class.extends("java/lang/invoke/VolatileCallSite");
            let order = if is_volatile { Order::Volatile } else { Order::Plain };
            vm.load(call_site, target.offset(), BasicType::Reference, order)?
        };
        method_handle::invoke_basic(vm, &[&[handle], arguments].concat())
    }))
}

pub fn load_constant(vm: &mut Vm, host: ClassRef, index: u16) -> Outcome<u64> {
    let value = resolve_constant(vm, host, index)?;
    match host.constant(index)? {
        Constant::Dynamic(it) if BasicType::of(it.descriptor) != BasicType::Reference => {
            let wrapper = wrapper_class(BasicType::of(it.descriptor));
            Ok(vm.read_field(value, jdk_field(vm, wrapper, "value")?))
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
        vm: &mut Vm,
        caller: ClassRef,
        method: MethodRef,
        descriptor: &'static str,
    ) -> Outcome<Self> {
        let key = format!("invoker {} {} {descriptor}", caller.id, method.name);
        Ok(Self { method, signature: Signature::resolve(vm, caller, descriptor)?, key })
    }

    pub fn run(&self, vm: &mut Vm, arguments: &[u64]) -> Outcome<u64> {
        let linked = vm.table_get(&self.key);
        if linked.is_null() {
            let Signature { host, descriptor, .. } = self.signature;
            let signature = signature::mirrors(vm, host, descriptor)?;
            let (owner, name) = (vm.mirror(self.method.class), vm.literal(self.method.name));
            let request = [vm.mirror(host), owner, name, signature].map(Value::to_register);
            return ask(vm, "linkMethod", &self.key, &request);
        }
        let (invoker, appendix) = (vm.element(linked, 0), vm.element::<Ref>(linked, 1));
        let mut arguments = arguments.to_vec();
        arguments.extend((!appendix.is_null()).then(|| appendix.to_register()));
        method_handle::call(vm, member_name::method(vm, invoker)?, &arguments)
    }
}

fn resolve_constant(vm: &mut Vm, host: ClassRef, index: u16) -> Outcome<Ref> {
    resolve(vm, &format!("constant {} {index}", host.id), host, index)
}

/// The object for a pool entry, which is made the first time that `key` is asked for.
fn resolve(vm: &mut Vm, key: &str, host: ClassRef, index: u16) -> Outcome<Ref> {
    let kept = vm.table_get(key);
    if !kept.is_null() {
        let is_result = vm.class_of(kept).is_array();
        return if is_result { Ok(vm.element(kept, 0)) } else { Err(Trap::throw(kept)) };
    }
    match host.constant(index)? {
        Constant::MethodType(descriptor) => {
            let signature = signature::mirrors(vm, host, descriptor)?;
            ask(vm, "resolveMethodType", key, &[signature.to_register()])
        }
        Constant::MethodHandle { kind, member, .. } => {
            let owner = vm.resolve_class(host, member.class_index)?;
            let of = describe_type(vm, host, member.descriptor, kind > kind::PUT_STATIC)?;
            let [caller, owner, name, of] =
                [vm.mirror(host), vm.mirror(owner), vm.literal(member.name), of]
                    .map(Value::to_register);
            ask(vm, "resolveMethodHandle", key, &[caller, kind.into(), owner, name, of])
        }
        Constant::Dynamic(dynamic) => bootstrap(vm, key, host, dynamic, false),
        Constant::InvokeDynamic(dynamic) => bootstrap(vm, key, host, dynamic, true),
        _ => Err(malformed(host, format!("constant {index} cannot be loaded"))),
    }
}

fn bootstrap(
    vm: &mut Vm,
    key: &str,
    host: ClassRef,
    dynamic: DynamicRef,
    is_call: bool,
) -> Outcome<Ref> {
    let of = describe_type(vm, host, dynamic.descriptor, is_call)?;
    let file = host.file.as_ref().expect("a class with constants has a file");
    let entry = file.bootstrap_method(dynamic.bootstrap).map_err(|it| malformed(host, it))?;
    // Whether this thread runs the bootstrap method depends on whether another has finished it.
    vm.visible_step()?;
    let indexes: Vec<i32> = entry.arguments.into_iter().map(i32::from).collect();
    let [caller, name, of, indexes] =
        [vm.mirror(host), vm.literal(dynamic.name), of, vm.new_array_from(&indexes)]
            .map(Value::to_register);
    ask(vm, "bootstrap", key, &[caller, name, of, entry.handle.into(), indexes])
}

/// The signature of a method, or the `Class` of a value.
fn describe_type(vm: &mut Vm, host: ClassRef, descriptor: &str, is_method: bool) -> Outcome<Ref> {
    if is_method {
        return signature::mirrors(vm, host, descriptor);
    }
    let class = vm.load_type(host, descriptor)?;
    Ok(vm.mirror(class))
}

/// Has a method of `HeddleLinker` fill in `key`, and then runs the instruction again.
fn ask<T>(vm: &mut Vm, name: &str, key: &str, arguments: &[u64]) -> Outcome<T> {
    let method = LINKER.method(vm, name)?;
    let arguments = [&[vm.new_string(key).to_register()], arguments].concat();
    Err(Trap::call_and_retry(method, &arguments).as_one_step())
}

fn constant(vm: &mut Vm, owner: Ref, index: i32) -> Outcome<Ref> {
    let (host, index) = (vm.mirrored_class(owner), index as u16);
    match host.constant(index)? {
        Constant::Integer(number) => boxed(vm, number),
        Constant::Long(number) => boxed(vm, number),
        Constant::Float(number) => boxed(vm, number),
        Constant::Double(number) => boxed(vm, number),
        Constant::String(text) => Ok(vm.literal_utf16(&text.to_utf16())),
        Constant::Class(_) => vm.resolve_class(host, index).map(|class| vm.mirror(class)),
        _ => resolve_constant(vm, host, index),
    }
}

fn boxed<T: Value>(vm: &mut Vm, number: T) -> Outcome<Ref> {
    let wrapper = vm.new_object(vm.jdk_class(wrapper_class(T::TYPE))?)?;
    vm.set(wrapper, "value", number);
    Ok(wrapper)
}

fn keep(vm: &mut Vm, key: Ref, outcome: Ref) -> Outcome<()> {
    vm.visible_step()?;
    let key = vm.text(key);
    if vm.table_get(&key).is_null() {
        vm.table_put(&key, outcome);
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
