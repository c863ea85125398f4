//! Java values, as registers hold them.

use classfile::descriptor::BasicType;
use serde::{Deserialize, Serialize};

/// A reference to an object. It is good until the native that got it returns; anything that must
/// last longer belongs in the heap.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Ref(pub u32);

impl Ref {
    pub const NULL: Self = Self(0);

    #[inline]
    pub fn is_null(self) -> bool {
        self == Self::NULL
    }

    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A Rust type that stands for a Java type.
///
/// In a register, types up to `int` are widened to `int`, and 32-bit values are zero-extended.
/// Reading ignores the bits that the type does not have.
pub trait Value: Copy + 'static {
    const TYPE: BasicType;

    fn from_register(bits: u64) -> Self;
    fn to_register(self) -> u64;
}

macro_rules! values {
    ($($rust:ty: $java:ident, $from:expr, $to:expr;)*) => {$(
        impl Value for $rust {
            const TYPE: BasicType = BasicType::$java;

            #[inline(always)]
            fn from_register(bits: u64) -> Self {
                $from(bits)
            }

            #[inline(always)]
            fn to_register(self) -> u64 {
                $to(self)
            }
        }
    )*};
}

values! {
    (): Void, |_| (), |()| 0;
    bool: Boolean, |bits| bits as u8 != 0, u64::from;
    i8: Byte, |bits| bits as i8, |value| i32::from(value).to_register();
    u16: Char, |bits| bits as u16, u64::from;
    i16: Short, |bits| bits as i16, |value| i32::from(value).to_register();
    i32: Int, |bits| bits as i32, |value| u64::from(value as u32);
    i64: Long, |bits| bits as i64, |value| value as u64;
    f32: Float, |bits| f32::from_bits(bits as u32), |value: f32| u64::from(value.to_bits());
    f64: Double, f64::from_bits, f64::to_bits;
    Ref: Reference, |bits| Ref(bits as u32), |value: Ref| u64::from(value.0);
}

/// The register that holds the value of `basic_type` in the low bits of `bits`.
pub fn widen(basic_type: BasicType, bits: u64) -> u64 {
    match basic_type {
        BasicType::Boolean => bool::from_register(bits).to_register(),
        BasicType::Byte => i8::from_register(bits).to_register(),
        BasicType::Char => u16::from_register(bits).to_register(),
        BasicType::Short => i16::from_register(bits).to_register(),
        BasicType::Int | BasicType::Float | BasicType::Reference => bits & u64::from(u32::MAX),
        BasicType::Long | BasicType::Double => bits,
        BasicType::Void => 0,
    }
}
