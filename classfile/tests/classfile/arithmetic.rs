//! The edges at which Java's arithmetic could differ from the host's.

use classfile::code::BinaryOp::*;
use classfile::code::UnaryOp::*;

fn int(value: i32) -> u64 {
    (value as u32).into()
}

fn long(value: i64) -> u64 {
    value as u64
}

fn float(value: f32) -> u64 {
    value.to_bits().into()
}

fn double(value: f64) -> u64 {
    value.to_bits()
}

#[test]
fn binary_edges() {
    for (op, a, b, expected) in [
        (IntDiv, int(i32::MIN), int(-1), int(i32::MIN)),
        (IntRem, int(i32::MIN), int(-1), 0),
        (IntRem, int(-7), int(2), int(-1)),
        (LongDiv, long(i64::MIN), long(-1), long(i64::MIN)),
        (LongDiv, 1 << 33, 1 << 32, 2),
        (IntShl, 1, 33, 2),
        (IntShr, int(-8), 1, int(-4)),
        (IntUshr, int(-1), int(-1), 1),
        (LongShl, 1, int(-1), long(i64::MIN)),
        (LongShr, long(-8), 65, long(-4)),
        (LongUshr, long(-1), 63, 1),
        (LongCompare, long(-1), 1, int(-1)),
        (FloatDiv, float(1.0), float(-0.0), float(f32::NEG_INFINITY)),
        (DoubleRem, double(-5.5), double(2.0), double(-1.5)),
        (DoubleRem, double(3.0), double(f64::INFINITY), double(3.0)),
        (FloatCompareLess, float(f32::NAN), 0, int(-1)),
        (FloatCompareGreater, float(f32::NAN), 0, 1),
        (DoubleCompareLess, double(-0.0), double(0.0), 0),
        (DoubleCompareGreater, 0, double(f64::NAN), 1),
    ] {
        assert_eq!(op.apply(a, b), Some(expected), "{op:?} {a:#x} {b:#x}");
    }
    assert_eq!([IntDiv, IntRem, LongDiv, LongRem].map(|op| op.apply(1, 0)), [None; 4]);
}

#[test]
fn unary_edges() {
    for (op, a, expected) in [
        (IntNeg, int(i32::MIN), int(i32::MIN)),
        (FloatNeg, float(0.0), float(-0.0)),
        (IntToLong, int(-1), long(-1)),
        (LongToInt, long(-1), int(-1)),
        (LongToFloat, long(-(1 << 24) - 1), float(-16_777_216.0)),
        (FloatToInt, float(f32::NAN), 0),
        (FloatToLong, float(-1e30), long(i64::MIN)),
        (DoubleToInt, double(1e30), int(i32::MAX)),
        (DoubleToInt, double(-1.9), int(-1)),
        (DoubleToFloat, double(1e300), float(f32::INFINITY)),
        (IntToByte, 0x180, int(-128)),
        (IntToChar, int(-1), 0xffff),
        (IntToShort, 0x8000, int(-32768)),
    ] {
        assert_eq!(op.apply(a), expected, "{op:?} {a:#x}");
    }
}
