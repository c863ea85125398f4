//! `Float`, `Double`, `Math` and `StrictMath`.

use jvm::{Natives, Vm};

pub fn register(natives: &mut Natives) {
    natives
        .class("java/lang/Float")
        .add("floatToRawIntBits", "(F)I", |_: &mut Vm, value: f32| Ok(value.to_bits() as i32))
        .add("intBitsToFloat", "(I)F", |_: &mut Vm, bits: i32| Ok(f32::from_bits(bits as u32)));
    natives
        .class("java/lang/Double")
        .add("doubleToRawLongBits", "(D)J", |_: &mut Vm, value: f64| Ok(value.to_bits() as i64))
        .add("longBitsToDouble", "(J)D", |_: &mut Vm, bits: i64| Ok(f64::from_bits(bits as u64)));
    for class in ["java/lang/Math", "java/lang/StrictMath"] {
        natives.class(class).add("sqrt", "(D)D", |_: &mut Vm, value: f64| Ok(value.sqrt()));
    }
}
