//! Picks the ops for one instruction.

use std::sync::atomic::{AtomicU32, AtomicU64};

use super::Kind::{Narrow, Reference, Wide};
use super::operands::{Operands, Source};
use super::translate::argument_kinds;
use super::{BinaryOp, Call, CallKind, Condition, Kind, Lengths, Op, Reg, UnaryOp, Watch};
use crate::descriptor::{self, BasicType};
use crate::error::{FormatError, unverifiable};
use crate::instruction::Instruction;
use crate::instruction::arithmetic::{float_bits, int_bits};
use crate::pool::{Constant, ConstantPool};

/// Emits ops whose targets are still the positions of instructions.
pub(super) struct Selector<'a> {
    pub pool: &'a ConstantPool,
    pub operands: Operands,
    /// The method's return type.
    pub result: BasicType,
    /// What a synchronized method has locked.
    pub lock: Option<Reg>,
}

type Selected = Result<(), FormatError>;

impl Selector<'_> {
    pub fn select(&mut self, instruction: &Instruction) -> Selected {
        let operands = &mut self.operands;
        match *instruction {
            // Jumps between blocks are left to the layout.
            Instruction::Nop | Instruction::Goto(_) => {}
            Instruction::Jsr(_) | Instruction::Ret(_) => unreachable!("subroutines are inlined"),

            Instruction::Push(kind, bits) => operands.push_constant(kind, bits),
            Instruction::LoadConstant { index, is_wide } => self.load_constant(index, is_wide)?,
            Instruction::Load(kind, slot) => operands.load(kind, slot),
            Instruction::Store(kind, slot) => operands.store(kind, slot)?,
            Instruction::Increment(slot, amount) => operands.increment(slot, amount),
            Instruction::Pop { slots } => operands.discard(slots)?,
            Instruction::Dup { slots, under } => operands.duplicate(slots, under)?,
            Instruction::Swap => operands.swap()?,
            Instruction::Binary(op) => self.binary(op)?,
            Instruction::Unary(op) => self.unary(op)?,

            Instruction::If { condition, kind, with_zero, target } => {
                if with_zero {
                    operands.push_constant(kind, 0);
                }
                self.branch(condition, kind, target)?;
            }
            Instruction::Switch(ref table) => {
                let [key] = operands.pop([Narrow])?;
                operands.emit(Op::Switch { key, table: table.clone(), watch: Watch::default() });
            }
            Instruction::Return(kind) => self.leave(kind)?,
            Instruction::Throw => self.consume_reference(|src| Op::Throw { src })?,
            Instruction::Invoke(kind, index) => self.invoke(kind, index)?,
            Instruction::MonitorEnter => {
                self.consume_reference(|object| Op::MonitorEnter { object })?
            }
            Instruction::MonitorExit => {
                self.consume_reference(|object| Op::MonitorExit { object })?
            }

            Instruction::GetStatic(index) => self.get_field(index, true)?,
            Instruction::GetField(index) => self.get_field(index, false)?,
            Instruction::PutStatic(index) => self.put_field(index, true)?,
            Instruction::PutField(index) => self.put_field(index, false)?,
            Instruction::ArrayLoad(element) => {
                let [array, position] = operands.pop([Reference, Narrow])?;
                operands.produce_typed(element, |dst| Op::ArrayLoad {
                    dst,
                    array,
                    position,
                    element,
                });
            }
            Instruction::ArrayStore(element) => {
                let [array, position, src] =
                    operands.pop([Reference, Narrow, Kind::of_value(element)])?;
                operands.emit(Op::ArrayStore { src, array, position, element });
            }
            Instruction::ArrayLength => {
                let [array] = operands.pop([Reference])?;
                operands.produce(Some(Narrow), |dst| Op::ArrayLength { dst, array });
            }

            Instruction::New(index) => self.new_object(index)?,
            Instruction::NewPrimitiveArray(element) => {
                let [length] = operands.pop([Narrow])?;
                operands.produce(Some(Reference), |dst| Op::NewPrimitiveArray {
                    dst,
                    length,
                    element,
                });
            }
            Instruction::NewReferenceArray(index) => {
                self.pool.class(index)?;
                let [length] = operands.pop([Narrow])?;
                operands.produce(Some(Reference), |dst| Op::NewReferenceArray {
                    dst,
                    length,
                    index,
                });
            }
            Instruction::NewMultiArray { index, dimensions } => {
                self.new_multi_array(index, dimensions.into())?
            }
            Instruction::CheckCast(index) => {
                self.pool.class(index)?;
                let src = operands.register_at(operands.expect(&[Reference])?);
                operands.emit(Op::CheckCast { src, index, cache: AtomicU32::new(0) });
            }
            Instruction::InstanceOf(index) => {
                self.pool.class(index)?;
                let ([src], cache) = (operands.pop([Reference])?, AtomicU32::new(0));
                operands.produce_typed(BasicType::Boolean, |dst| Op::InstanceOf {
                    dst,
                    src,
                    index,
                    cache,
                });
            }
        }
        Ok(())
    }

    fn load_constant(&mut self, index: u16, is_wide: bool) -> Selected {
        let (kind, bits) = match self.pool.get(index)? {
            Constant::Integer(value) => (Narrow, Some(int_bits(value))),
            Constant::Float(value) => (Narrow, Some(float_bits(value))),
            Constant::Long(value) => (Wide, Some(value as u64)),
            Constant::Double(value) => (Wide, Some(value.to_bits())),
            Constant::String(_)
            | Constant::Class(_)
            | Constant::MethodType(_)
            | Constant::MethodHandle { .. } => (Reference, None),
            Constant::Dynamic(site) => (Kind::of_value(BasicType::of(site.descriptor)), None),
            _ => return Err(unverifiable!("constant pool entry {index} cannot be loaded")),
        };
        if is_wide != (kind == Wide) {
            return Err(unverifiable!("constant pool entry {index} has the wrong size"));
        }
        let cache = AtomicU32::new(0);
        match bits {
            Some(bits) => self.operands.push_constant(kind, bits),
            None => self.operands.produce(Some(kind), |dst| Op::LoadConstant { dst, index, cache }),
        }
        Ok(())
    }

    fn binary(&mut self, op: BinaryOp) -> Selected {
        let [left, right, result] = op.kinds();
        let operands = &mut self.operands;
        let depth = operands.expect(&[left, right])?;
        if op.commutes() && matches!(operands.stack[depth].source, Source::Constant(_)) {
            operands.stack.swap(depth, depth + 1);
        }
        match (operands.stack[depth].source, operands.stack[depth + 1].source) {
            (first, Source::Constant(b)) => {
                operands.stack.pop();
                if let Source::Constant(a) = first
                    && let Some(bits) = op.apply(a, b)
                {
                    operands.stack.pop();
                    operands.push_constant(result, bits);
                    return Ok(());
                }
                let [a] = operands.pop([left])?;
                operands.produce(Some(result), |dst| match op {
                    BinaryOp::IntAdd => Op::IntAddConst { dst, a, b: b as i32 },
                    BinaryOp::IntSub => Op::IntAddConst { dst, a, b: (b as i32).wrapping_neg() },
                    BinaryOp::IntAnd => Op::IntAndConst { dst, a, b: b as i32 },
                    _ => Op::BinaryConst { op, dst, a, b },
                });
            }
            (_, Source::Register(_)) => {
                let [a, b] = operands.pop([left, right])?;
                operands.produce(Some(result), |dst| match op {
                    BinaryOp::IntAdd => Op::IntAdd { dst, a, b },
                    BinaryOp::IntSub => Op::IntSub { dst, a, b },
                    BinaryOp::IntMul => Op::IntMul { dst, a, b },
                    BinaryOp::IntAnd => Op::IntAnd { dst, a, b },
                    BinaryOp::IntXor => Op::IntXor { dst, a, b },
                    _ => Op::Binary { op, dst, a, b },
                });
            }
        }
        Ok(())
    }

    fn unary(&mut self, op: UnaryOp) -> Selected {
        let [operand, result] = op.kinds();
        let operands = &mut self.operands;
        let depth = operands.expect(&[operand])?;
        let source = operands.stack[depth].source;
        operands.stack.pop();
        match source {
            Source::Constant(bits) => operands.push_constant(result, op.apply(bits)),
            Source::Register(src) => {
                operands.produce(Some(result), |dst| Op::Unary { op, dst, src })
            }
        }
        operands.stack[depth].range = match op {
            UnaryOp::IntToByte => Some(BasicType::Byte),
            UnaryOp::IntToChar => Some(BasicType::Char),
            UnaryOp::IntToShort => Some(BasicType::Short),
            _ => None,
        };
        Ok(())
    }

    /// Brings the top of the stack into the range of a field's or a method's type.
    fn narrow_to(&mut self, basic_type: BasicType) -> Selected {
        match basic_type {
            _ if self.operands.stack.last().is_some_and(|top| top.range == Some(basic_type)) => {
                Ok(())
            }
            BasicType::Boolean => {
                self.operands.push_constant(Narrow, 1);
                self.binary(BinaryOp::IntAnd)
            }
            BasicType::Byte => self.unary(UnaryOp::IntToByte),
            BasicType::Char => self.unary(UnaryOp::IntToChar),
            BasicType::Short => self.unary(UnaryOp::IntToShort),
            _ => Ok(()),
        }
    }

    fn branch(&mut self, mut condition: Condition, kind: Kind, target: u32) -> Selected {
        let operands = &mut self.operands;
        let depth = operands.expect(&[kind, kind])?;
        if matches!(operands.stack[depth].source, Source::Constant(_)) {
            operands.stack.swap(depth, depth + 1);
            condition = condition.mirrored();
        }
        let (a, watch) = (operands.register_at(depth), Watch::default());
        operands.emit(match operands.stack[depth + 1].source {
            Source::Register(b) => Op::If { condition, kind, a, b, target, watch },
            Source::Constant(b) => Op::IfConst { condition, kind, a, b: b as i32, target, watch },
        });
        operands.stack.truncate(depth);
        Ok(())
    }

    fn leave(&mut self, kind: Option<Kind>) -> Selected {
        if kind != Kind::of(self.result) {
            return Err(unverifiable!("this return does not suit the method's type"));
        }
        self.narrow_to(self.result)?;
        let op = match kind {
            Some(kind) => Op::Return { src: self.operands.pop([kind])?[0], kind },
            None => Op::ReturnVoid,
        };
        if let Some(object) = self.lock {
            self.operands.emit(Op::MonitorExit { object });
        }
        self.operands.emit(op);
        Ok(())
    }

    fn consume_reference(&mut self, op: fn(Reg) -> Op) -> Selected {
        let [reference] = self.operands.pop([Reference])?;
        self.operands.emit(op(reference));
        Ok(())
    }

    fn invoke(&mut self, kind: CallKind, index: u16) -> Selected {
        use CallKind::*;
        let (name, descriptor) = match (kind, self.pool.get(index)?) {
            (Virtual | Special | Static, Constant::Method(method))
            | (Interface | Special | Static, Constant::InterfaceMethod(method)) => {
                (method.name, method.descriptor)
            }
            (Dynamic, Constant::InvokeDynamic(site)) => (site.name, site.descriptor),
            _ => return Err(unverifiable!("constant pool entry {index} does not suit this call")),
        };
        let result = BasicType::of(descriptor::return_type(descriptor));
        if name.starts_with('<') && (name, kind, result) != ("<init>", Special, BasicType::Void) {
            return Err(unverifiable!("illegal call of {name}"));
        }
        let argument_kinds: Box<[Kind]> =
            argument_kinds(!matches!(kind, Static | Dynamic), descriptor).collect();
        let arguments = self.operands.pop_many(&argument_kinds)?;
        let call =
            Box::new(Call { kind, index, arguments, argument_kinds, cache: AtomicU64::new(0) });
        self.operands.produce_typed(result, |dst| Op::Invoke { dst, call });
        Ok(())
    }

    fn get_field(&mut self, index: u16, is_static: bool) -> Selected {
        let field_type = self.field_type(index)?;
        let (kind, cache) = (Kind::of_value(field_type), AtomicU64::new(0));
        if is_static {
            self.operands.produce_typed(field_type, |dst| Op::GetStatic {
                dst,
                index,
                kind,
                cache,
            });
        } else {
            let [object] = self.operands.pop([Reference])?;
            self.operands.produce_typed(field_type, |dst| Op::GetField {
                dst,
                object,
                index,
                kind,
                cache,
            });
        }
        Ok(())
    }

    fn put_field(&mut self, index: u16, is_static: bool) -> Selected {
        let field_type = self.field_type(index)?;
        let (kind, cache) = (Kind::of_value(field_type), AtomicU64::new(0));
        self.narrow_to(field_type)?;
        if is_static {
            let [src] = self.operands.pop([kind])?;
            self.operands.emit(Op::PutStatic { src, index, kind, cache });
        } else {
            let [object, src] = self.operands.pop([Reference, kind])?;
            self.operands.emit(Op::PutField { src, object, index, kind, cache });
        }
        Ok(())
    }

    fn field_type(&self, index: u16) -> Result<BasicType, FormatError> {
        match self.pool.get(index)? {
            Constant::Field(field) => Ok(BasicType::of(field.descriptor)),
            _ => Err(unverifiable!("constant pool entry {index} is not a field")),
        }
    }

    fn new_object(&mut self, index: u16) -> Selected {
        let class = self.pool.class(index)?;
        if class.starts_with('[') {
            return Err(unverifiable!("`new` cannot make the array {class}"));
        }
        self.operands.produce(Some(Reference), |dst| Op::New {
            dst,
            index,
            cache: AtomicU32::new(0),
        });
        Ok(())
    }

    fn new_multi_array(&mut self, index: u16, dimensions: usize) -> Selected {
        let class = self.pool.class(index)?;
        if !(1..=class.bytes().take_while(|&byte| byte == b'[').count()).contains(&dimensions) {
            return Err(unverifiable!("{class} cannot be made from {dimensions} lengths"));
        }
        let lengths = Box::new(Lengths(self.operands.pop_many(&vec![Narrow; dimensions])?));
        self.operands.produce(Some(Reference), |dst| Op::NewMultiArray { dst, index, lengths });
        Ok(())
    }
}
