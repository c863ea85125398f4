//! Decodes bytecode into instructions.

use super::Kind::{Narrow, Reference, Wide};
use super::body::Body;
use super::{BinaryOp, CallKind, Condition, Kind, SwitchTable, UnaryOp};
use crate::class_file::ClassFile;
use crate::descriptor::BasicType;
use crate::error::{FormatError, unverifiable};
use crate::instruction::Instruction;
use crate::instruction::arithmetic::{float_bits, int_bits};
use crate::opcode::*;
use crate::reader::Reader;

/// A decoded method. Targets are positions in `instructions`.
#[derive(Default)]
pub(super) struct Bytecode {
    pub instructions: Vec<Instruction>,
    /// The bytecode offset of each instruction.
    pub offsets: Vec<u16>,
    pub catches: Vec<Catch>,
}

/// A row of the exception table.
#[derive(Clone, Copy)]
pub(super) struct Catch {
    pub start: u32,
    pub end: u32,
    pub target: u32,
    pub class_index: u16,
}

impl Catch {
    pub fn covers(&self, position: u32) -> bool {
        (self.start..self.end).contains(&position)
    }
}

impl Bytecode {
    pub fn decode(class: &ClassFile, body: &Body) -> Result<Self, FormatError> {
        const NO_INSTRUCTION: u32 = u32::MAX;
        let length = body.bytecode.len();
        let mut instructions = Vec::with_capacity(length);
        let mut offsets = Vec::with_capacity(length);
        let mut positions = vec![NO_INSTRUCTION; length];
        let mut reader = Reader(body.bytecode);
        while !reader.0.is_empty() {
            let offset = (length - reader.0.len()) as u16;
            positions[usize::from(offset)] = instructions.len() as u32;
            instructions.push(decode(&mut reader, offset.into()).map_err(at(offset))?);
            offsets.push(offset);
        }

        let position_of = |offset: u32| match positions.get(offset as usize) {
            Some(&position) if position != NO_INSTRUCTION => Ok(position),
            _ => Err(unverifiable!("no instruction starts at offset {}", offset as i32)),
        };
        let mut failure = None;
        for (instruction, &offset) in instructions.iter_mut().zip(&offsets) {
            instruction.targets_mut(|target| match position_of(*target) {
                Ok(position) => *target = position,
                Err(error) => failure = Some(at(offset)(error)),
            });
        }
        failure.map_or(Ok(()), Err)?;

        let catch = |[start, end, target, class_index]: [u16; 4]| {
            if start >= end {
                return Err(unverifiable!("the range {start}..{end} is empty"));
            }
            let is_last = usize::from(end) == length;
            let end = if is_last { instructions.len() as u32 } else { position_of(end.into())? };
            Ok(Catch {
                start: position_of(start.into())?,
                end,
                target: position_of(target.into())?,
                class_index,
            })
        };
        let catches: Result<_, _> = body.exception_table()?.map(catch).collect();
        let catches = catches.map_err(|error| error.within("in the exception table"))?;
        (class.filter)(&class.pool, &mut instructions);
        Ok(Self { instructions, offsets, catches })
    }
}

/// Adds a bytecode offset to an error.
pub(super) fn at(offset: u16) -> impl Fn(FormatError) -> FormatError {
    move |error| error.within(format_args!("at offset {offset}"))
}

/// Reads the instruction at `offset`. Its targets are still offsets.
#[inline]
fn decode(reader: &mut Reader, offset: u32) -> Result<Instruction, FormatError> {
    use Instruction::*;
    let opcode = reader.u8()?;
    let from = |first: u8| usize::from(opcode - first);
    let near = |distance: u16| offset.wrapping_add(distance as i16 as u32);
    let branch = |condition: usize, kind, with_zero, distance| If {
        condition: CONDITIONS[condition],
        kind,
        with_zero,
        target: near(distance),
    };
    Ok(match opcode {
        NOP => Nop,
        ACONST_NULL => Push(Reference, 0),
        ICONST_M1..=ICONST_5 => Push(Narrow, int_bits(from(ICONST_M1) as i32 - 1)),
        LCONST_0 | LCONST_1 => Push(Wide, from(LCONST_0) as u64),
        FCONST_0..=FCONST_2 => Push(Narrow, float_bits(from(FCONST_0) as f32)),
        DCONST_0 | DCONST_1 => Push(Wide, (from(DCONST_0) as f64).to_bits()),
        BIPUSH => Push(Narrow, int_bits((reader.u8()? as i8).into())),
        SIPUSH => Push(Narrow, int_bits((reader.u16()? as i16).into())),
        LDC => LoadConstant { index: reader.u8()?.into(), is_wide: false },
        LDC_W | LDC2_W => LoadConstant { index: reader.u16()?, is_wide: opcode == LDC2_W },
        ILOAD..=ALOAD => Load(KINDS[from(ILOAD)], reader.u8()?.into()),
        ILOAD_0..=ALOAD_3 => Load(KINDS[from(ILOAD_0) / 4], from(ILOAD_0) as u16 % 4),
        IALOAD..=SALOAD => ArrayLoad(ELEMENTS[from(IALOAD)]),
        ISTORE..=ASTORE => Store(KINDS[from(ISTORE)], reader.u8()?.into()),
        ISTORE_0..=ASTORE_3 => Store(KINDS[from(ISTORE_0) / 4], from(ISTORE_0) as u16 % 4),
        IASTORE..=SASTORE => ArrayStore(ELEMENTS[from(IASTORE)]),
        POP | POP2 => Pop { slots: opcode - POP + 1 },
        DUP..=DUP2_X2 => Dup { slots: (opcode - DUP) / 3 + 1, under: (opcode - DUP) % 3 },
        SWAP => Swap,
        IADD..=DREM => Binary(ARITHMETIC[from(IADD)]),
        INEG..=DNEG => Unary(NEGATIONS[from(INEG)]),
        ISHL..=LXOR => Binary(BITWISE[from(ISHL)]),
        IINC => Increment(reader.u8()?.into(), (reader.u8()? as i8).into()),
        I2L..=I2S => Unary(CONVERSIONS[from(I2L)]),
        LCMP..=DCMPG => Binary(COMPARISONS[from(LCMP)]),
        IFEQ..=IFLE => branch(from(IFEQ), Narrow, true, reader.u16()?),
        IF_ICMPEQ..=IF_ICMPLE => branch(from(IF_ICMPEQ), Narrow, false, reader.u16()?),
        IF_ACMPEQ | IF_ACMPNE => branch(from(IF_ACMPEQ), Reference, false, reader.u16()?),
        IFNULL | IFNONNULL => branch(from(IFNULL), Reference, true, reader.u16()?),
        GOTO => Goto(near(reader.u16()?)),
        GOTO_W => Goto(offset.wrapping_add(reader.u32()?)),
        JSR => Jsr(near(reader.u16()?)),
        JSR_W => Jsr(offset.wrapping_add(reader.u32()?)),
        RET => Ret(reader.u8()?.into()),
        TABLESWITCH | LOOKUPSWITCH => Switch(decode_switch(reader, opcode, offset)?),
        IRETURN..=ARETURN => Return(Some(KINDS[from(IRETURN)])),
        RETURN => Return(None),
        GETSTATIC => GetStatic(reader.u16()?),
        PUTSTATIC => PutStatic(reader.u16()?),
        GETFIELD => GetField(reader.u16()?),
        PUTFIELD => PutField(reader.u16()?),
        INVOKEVIRTUAL => Invoke(CallKind::Virtual, reader.u16()?),
        INVOKESPECIAL => Invoke(CallKind::Special, reader.u16()?),
        INVOKESTATIC => Invoke(CallKind::Static, reader.u16()?),
        // The two bytes after the index carry no information.
        INVOKEINTERFACE => Invoke(CallKind::Interface, (reader.u32()? >> 16) as u16),
        INVOKEDYNAMIC => Invoke(CallKind::Dynamic, (reader.u32()? >> 16) as u16),
        NEW => New(reader.u16()?),
        NEWARRAY => match reader.u8()? {
            code @ 4..12 => NewPrimitiveArray(BasicType::NEWARRAY_ORDER[usize::from(code - 4)]),
            code => return Err(unverifiable!("unknown array type {code}")),
        },
        ANEWARRAY => NewReferenceArray(reader.u16()?),
        MULTIANEWARRAY => NewMultiArray { index: reader.u16()?, dimensions: reader.u8()? },
        ARRAYLENGTH => ArrayLength,
        ATHROW => Throw,
        CHECKCAST => CheckCast(reader.u16()?),
        INSTANCEOF => InstanceOf(reader.u16()?),
        MONITORENTER => MonitorEnter,
        MONITOREXIT => MonitorExit,
        WIDE => match (reader.u8()?, reader.u16()?) {
            (load @ ILOAD..=ALOAD, slot) => Load(KINDS[usize::from(load - ILOAD)], slot),
            (store @ ISTORE..=ASTORE, slot) => Store(KINDS[usize::from(store - ISTORE)], slot),
            (IINC, slot) => Increment(slot, reader.u16()? as i16),
            (RET, slot) => Ret(slot),
            (other, _) => return Err(unverifiable!("opcode {other:#04x} has no wide form")),
        },
        _ => return Err(unverifiable!("unknown opcode {opcode:#04x}")),
    })
}

fn decode_switch(
    reader: &mut Reader,
    opcode: u8,
    offset: u32,
) -> Result<Box<SwitchTable>, FormatError> {
    let _padding = reader.bytes(3 - offset as usize % 4)?;
    let default = offset.wrapping_add(reader.u32()?);
    let mut cases = Vec::new();
    if opcode == TABLESWITCH {
        let keys = reader.u32()? as i32..=reader.u32()? as i32;
        if keys.is_empty() {
            return Err(unverifiable!("the switch's lowest key is above its highest"));
        }
        for key in keys {
            cases.push((key, offset.wrapping_add(reader.u32()?)));
        }
    } else {
        for _ in 0..reader.u32()? {
            cases.push((reader.u32()? as i32, offset.wrapping_add(reader.u32()?)));
        }
        if !cases.is_sorted_by(|a, b| a.0 < b.0) {
            return Err(unverifiable!("the switch's keys are out of order"));
        }
    }
    Ok(Box::new(SwitchTable { cases: cases.into(), default }))
}

// The members of each family, in the order of their opcodes.

const KINDS: [Kind; 5] = [Narrow, Wide, Narrow, Wide, Reference];

const ELEMENTS: [BasicType; 8] = {
    use BasicType::*;
    [Int, Long, Float, Double, Reference, Byte, Char, Short]
};

const CONDITIONS: [Condition; 6] = {
    use Condition::*;
    [Equal, NotEqual, Less, GreaterOrEqual, Greater, LessOrEqual]
};

#[rustfmt::skip]
const ARITHMETIC: [BinaryOp; 20] = {
    use BinaryOp::*;
    [
        IntAdd, LongAdd, FloatAdd, DoubleAdd, IntSub, LongSub, FloatSub, DoubleSub,
        IntMul, LongMul, FloatMul, DoubleMul, IntDiv, LongDiv, FloatDiv, DoubleDiv,
        IntRem, LongRem, FloatRem, DoubleRem,
    ]
};

#[rustfmt::skip]
const BITWISE: [BinaryOp; 12] = {
    use BinaryOp::*;
    [
        IntShl, LongShl, IntShr, LongShr, IntUshr, LongUshr,
        IntAnd, LongAnd, IntOr, LongOr, IntXor, LongXor,
    ]
};

const COMPARISONS: [BinaryOp; 5] = {
    use BinaryOp::*;
    [LongCompare, FloatCompareLess, FloatCompareGreater, DoubleCompareLess, DoubleCompareGreater]
};

const NEGATIONS: [UnaryOp; 4] =
    [UnaryOp::IntNeg, UnaryOp::LongNeg, UnaryOp::FloatNeg, UnaryOp::DoubleNeg];

#[rustfmt::skip]
const CONVERSIONS: [UnaryOp; 15] = {
    use UnaryOp::*;
    [
        IntToLong, IntToFloat, IntToDouble, LongToInt, LongToFloat, LongToDouble,
        FloatToInt, FloatToLong, FloatToDouble, DoubleToInt, DoubleToLong, DoubleToFloat,
        IntToByte, IntToChar, IntToShort,
    ]
};
