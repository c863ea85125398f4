//! `Float`, `Double`, `Math` and `StrictMath`.

use execution::{Premise, checking};
use vm::{Context, Natives, Outcome, Touches, Trap};

type Unary = fn(f64) -> f64;

/// From these releases on HotSpot has its own code, which nearly always rounds correctly. The JDK's
/// bytecode often does not: it makes `pow(10, -5)` 9.999999999999999E-6.
const CORRECTLY_ROUNDED: [(&str, u16, Unary); 8] = [
    ("sin", 17, pxfm::f_sin),
    ("cos", 17, pxfm::f_cos),
    ("tan", 17, pxfm::f_tan),
    ("exp", 17, pxfm::f_exp),
    ("log", 17, pxfm::f_log),
    ("log10", 17, pxfm::f_log10),
    ("tanh", 24, pxfm::f_tanh),
    ("cbrt", 25, pxfm::f_cbrt),
];

/// Leaves zeros, infinities and NaNs to the JDK, since Java's rules for them are not C's.
fn if_ordinary(result: f64, arguments: &[f64]) -> Outcome<f64> {
    let is_ordinary = result.is_normal() && arguments.iter().all(|it| it.is_normal());
    if is_ordinary { Ok(result) } else { Err(Trap::original()) }
}

/// A call by the user's code notes the same premise whatever lies below it on the stack.
fn reach_of_rounding(touches: &mut Touches, _: &[u64]) -> Option<()> {
    touches.top().body.method.class.is_user_code.then_some(())
}

pub fn register(natives: &mut Natives) {
    natives
        .class("java/lang/Float")
        .add("floatToRawIntBits", "(F)I", |_: &mut Context, value: f32| Ok(value.to_bits() as i32))
        .pure()
        .add("intBitsToFloat", "(I)F", |_: &mut Context, bits: i32| Ok(f32::from_bits(bits as u32)))
        .pure();
    natives
        .class("java/lang/Double")
        .add(
            "doubleToRawLongBits",
            "(D)J",
            |_: &mut Context, value: f64| Ok(value.to_bits() as i64),
        )
        .pure()
        .add("longBitsToDouble", "(J)D", |_: &mut Context, bits: i64| {
            Ok(f64::from_bits(bits as u64))
        })
        .pure();
    let mut math = natives.class("java/lang/Math");
    for (name, since, function) in CORRECTLY_ROUNDED {
        math.add(name, "(D)D", move |cx: &mut Context, value: f64| {
            if cx.jdk_release() < since {
                Err(Trap::original())
            } else {
                checking(cx).note_outside_jdk(Premise::Rounding);
                if_ordinary(function(value), &[value])
            }
        })
        .reaching(reach_of_rounding);
    }
    math.add("pow", "(DD)D", |cx: &mut Context, base: f64, exponent: f64| {
        let power = pxfm::f_pow(base, exponent);
        // An exact result leaves nothing to round.
        if power.fract() != 0.0 || power.abs() > 2.0_f64.powi(53) {
            checking(cx).note_outside_jdk(Premise::Rounding);
        }
        if_ordinary(power, &[base, exponent])
    })
    .reaching(reach_of_rounding);
    for class in ["java/lang/Math", "java/lang/StrictMath"] {
        natives
            .class(class)
            .add("sqrt", "(D)D", |_: &mut Context, value: f64| Ok(value.sqrt()))
            .pure();
    }
}
