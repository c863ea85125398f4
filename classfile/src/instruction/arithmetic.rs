//! Java's arithmetic on the raw bits of registers.

use std::cmp::Ordering;

use super::Kind;

/// An operation on two registers. `Ushr` is `>>>`; `CompareLess` and `CompareGreater` name what a
/// NaN yields.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[rustfmt::skip]
pub enum BinaryOp {
    IntAdd, LongAdd, FloatAdd, DoubleAdd,
    IntSub, LongSub, FloatSub, DoubleSub,
    IntMul, LongMul, FloatMul, DoubleMul,
    IntDiv, LongDiv, FloatDiv, DoubleDiv,
    IntRem, LongRem, FloatRem, DoubleRem,
    IntShl, LongShl, IntShr, LongShr, IntUshr, LongUshr,
    IntAnd, LongAnd, IntOr, LongOr, IntXor, LongXor,
    LongCompare, FloatCompareLess, FloatCompareGreater, DoubleCompareLess, DoubleCompareGreater,
}

impl BinaryOp {
    /// `None` for an integer division by zero.
    #[inline(always)]
    pub fn apply(self, a: u64, b: u64) -> Option<u64> {
        use BinaryOp::*;
        Some(match self {
            IntDiv | IntRem if int(b) == 0 => return None,
            LongDiv | LongRem if b == 0 => return None,

            IntAdd => int_bits(int(a).wrapping_add(int(b))),
            IntSub => int_bits(int(a).wrapping_sub(int(b))),
            IntMul => int_bits(int(a).wrapping_mul(int(b))),
            IntDiv => int_bits(int(a).wrapping_div(int(b))),
            IntRem => int_bits(int(a).wrapping_rem(int(b))),
            IntShl => int_bits(int(a).wrapping_shl(b as u32)),
            IntShr => int_bits(int(a).wrapping_shr(b as u32)),
            IntUshr => (a as u32).wrapping_shr(b as u32).into(),
            IntAnd => int_bits(int(a & b)),
            IntOr => int_bits(int(a | b)),
            IntXor => int_bits(int(a ^ b)),

            LongAdd => a.wrapping_add(b),
            LongSub => a.wrapping_sub(b),
            LongMul => a.wrapping_mul(b),
            LongDiv => (a as i64).wrapping_div(b as i64) as u64,
            LongRem => (a as i64).wrapping_rem(b as i64) as u64,
            LongShl => a.wrapping_shl(b as u32),
            LongShr => (a as i64).wrapping_shr(b as u32) as u64,
            LongUshr => a.wrapping_shr(b as u32),
            LongAnd => a & b,
            LongOr => a | b,
            LongXor => a ^ b,

            FloatAdd => float_bits(float(a) + float(b)),
            FloatSub => float_bits(float(a) - float(b)),
            FloatMul => float_bits(float(a) * float(b)),
            FloatDiv => float_bits(float(a) / float(b)),
            FloatRem => float_bits(float(a) % float(b)),

            DoubleAdd => (double(a) + double(b)).to_bits(),
            DoubleSub => (double(a) - double(b)).to_bits(),
            DoubleMul => (double(a) * double(b)).to_bits(),
            DoubleDiv => (double(a) / double(b)).to_bits(),
            DoubleRem => (double(a) % double(b)).to_bits(),

            LongCompare => int_bits((a as i64).cmp(&(b as i64)) as i32),
            FloatCompareLess => compare(float(a), float(b), Ordering::Less),
            FloatCompareGreater => compare(float(a), float(b), Ordering::Greater),
            DoubleCompareLess => compare(double(a), double(b), Ordering::Less),
            DoubleCompareGreater => compare(double(a), double(b), Ordering::Greater),
        })
    }

    /// The kinds of `a`, `b` and the result.
    pub fn kinds(self) -> [Kind; 3] {
        use {BinaryOp::*, Kind::*};
        match self {
            LongShl | LongShr | LongUshr => [Wide, Narrow, Wide],
            LongCompare | DoubleCompareLess | DoubleCompareGreater => [Wide, Wide, Narrow],
            LongAdd | LongSub | LongMul | LongDiv | LongRem | LongAnd | LongOr | LongXor
            | DoubleAdd | DoubleSub | DoubleMul | DoubleDiv | DoubleRem => [Wide; 3],
            _ => [Narrow; 3],
        }
    }

    /// Floating point is left out, since the order decides which NaN survives.
    pub(crate) fn commutes(self) -> bool {
        use BinaryOp::*;
        matches!(self, IntAdd | IntMul | IntAnd | IntOr | IntXor)
            || matches!(self, LongAdd | LongMul | LongAnd | LongOr | LongXor)
    }
}

/// A negation or a conversion.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[rustfmt::skip]
pub enum UnaryOp {
    IntNeg, LongNeg, FloatNeg, DoubleNeg,
    IntToLong, IntToFloat, IntToDouble,
    LongToInt, LongToFloat, LongToDouble,
    FloatToInt, FloatToLong, FloatToDouble,
    DoubleToInt, DoubleToLong, DoubleToFloat,
    IntToByte, IntToChar, IntToShort,
}

impl UnaryOp {
    #[inline(always)]
    pub fn apply(self, a: u64) -> u64 {
        use UnaryOp::*;
        // Like Java's, Rust's casts to integers saturate and turn a NaN into zero.
        match self {
            IntNeg => int_bits(int(a).wrapping_neg()),
            LongNeg => a.wrapping_neg(),
            FloatNeg => float_bits(-float(a)),
            DoubleNeg => (-double(a)).to_bits(),
            IntToLong => i64::from(int(a)) as u64,
            IntToFloat => float_bits(int(a) as f32),
            IntToDouble => f64::from(int(a)).to_bits(),
            LongToInt => int_bits(int(a)),
            LongToFloat => float_bits(a as i64 as f32),
            LongToDouble => (a as i64 as f64).to_bits(),
            FloatToInt => int_bits(float(a) as i32),
            FloatToLong => float(a) as i64 as u64,
            FloatToDouble => f64::from(float(a)).to_bits(),
            DoubleToInt => int_bits(double(a) as i32),
            DoubleToLong => double(a) as i64 as u64,
            DoubleToFloat => float_bits(double(a) as f32),
            IntToByte => int_bits((a as i8).into()),
            IntToChar => (a as u16).into(),
            IntToShort => int_bits((a as i16).into()),
        }
    }

    /// The kinds of the operand and the result.
    pub fn kinds(self) -> [Kind; 2] {
        use {Kind::*, UnaryOp::*};
        match self {
            LongNeg | DoubleNeg | LongToDouble | DoubleToLong => [Wide, Wide],
            IntToLong | IntToDouble | FloatToLong | FloatToDouble => [Narrow, Wide],
            LongToInt | LongToFloat | DoubleToInt | DoubleToFloat => [Wide, Narrow],
            _ => [Narrow, Narrow],
        }
    }
}

#[inline(always)]
fn compare<T: PartialOrd>(a: T, b: T, unordered: Ordering) -> u64 {
    int_bits(a.partial_cmp(&b).unwrap_or(unordered) as i32)
}

#[inline(always)]
fn int(bits: u64) -> i32 {
    bits as i32
}

#[inline(always)]
fn float(bits: u64) -> f32 {
    f32::from_bits(bits as u32)
}

#[inline(always)]
fn double(bits: u64) -> f64 {
    f64::from_bits(bits)
}

#[inline(always)]
pub(crate) fn int_bits(value: i32) -> u64 {
    (value as u32).into()
}

#[inline(always)]
pub(crate) fn float_bits(value: f32) -> u64 {
    value.to_bits().into()
}
