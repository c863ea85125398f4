//! Boxing, unboxing and widening, as core reflection does them.

use classfile::assemble::wrapper_class;
use classfile::descriptor::BasicType;
use vm::{ClassRef, Context, MethodRef, Outcome, Ref, Value, Vm};

/// The register that passes an object where `wanted` is declared, if it suits.
pub fn convert(vm: &Vm, object: Ref, wanted: ClassRef) -> Option<u64> {
    if wanted.is_primitive() {
        let (from, register) = unbox(vm, object)?;
        widen(register, from, wanted.basic_type)
    } else {
        (object.is_null() || vm.is_instance(object, wanted)).then(|| object.to_register())
    }
}

/// The type and the value in a box, or `None` for any other object and for null.
pub fn unbox(vm: &Vm, object: Ref) -> Option<(BasicType, u64)> {
    let class = (!object.is_null()).then(|| vm.class_of(object))?;
    let primitive =
        BasicType::PRIMITIVES.into_iter().find(|&it| wrapper_class(it) == class.name)?;
    Some((primitive, vm.raw_read(object, class.field_named("value")?)))
}

/// An identity or widening primitive conversion (JLS 5.1.2), if there is one.
pub fn widen(register: u64, from: BasicType, to: BasicType) -> Option<u64> {
    use BasicType::*;
    let int = i32::from_register(register);
    Some(match (from, to) {
        _ if from == to => register,
        (Byte, Short) | (Byte | Short | Char, Int) => register,
        (Byte | Short | Char | Int, Long) => i64::from(int).to_register(),
        (Byte | Short | Char | Int, Float) => (int as f32).to_register(),
        (Byte | Short | Char | Int, Double) => f64::from(int).to_register(),
        (Long, Float) => (i64::from_register(register) as f32).to_register(),
        (Long, Double) => (i64::from_register(register) as f64).to_register(),
        (Float, Double) => f64::from(f32::from_register(register)).to_register(),
        _ => return None,
    })
}

/// The `valueOf` that boxes a primitive type, ready to be called.
pub fn value_of(cx: &mut Context, primitive: BasicType) -> Outcome<MethodRef> {
    let wrapper = wrapper_class(primitive);
    let descriptor = format!("({})L{wrapper};", primitive.descriptor());
    let method = cx.jdk_method(wrapper, "valueOf", &descriptor)?;
    cx.initialize(method.class)?;
    Ok(method)
}
