//! What the ops do that need nothing but registers. The interpreter and every analysis share this.

use super::{BinaryOp, Op, Pc, Reg};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Evaluated {
    /// For the register that the op writes.
    Value(u64),
    DivisionByZero,
    Jump(Pc),
    /// A conditional jump is not taken.
    Next,
}

impl Op {
    /// `None` if the op needs more than registers, or if `read` does not know one.
    #[inline(always)]
    pub fn evaluate(&self, read: impl Fn(Reg) -> Option<u64>) -> Option<Evaluated> {
        let jump_if = |holds, target| if holds { Evaluated::Jump(target) } else { Evaluated::Next };
        Some(match *self {
            Self::Const { bits, .. } => Evaluated::Value(bits),
            Self::Move { src, .. } => Evaluated::Value(read(src)?),
            Self::Unary { op, src, .. } => Evaluated::Value(op.apply(read(src)?)),
            Self::If { condition, a, b, target, .. } => {
                jump_if(condition.holds(read(a)? as i32, read(b)? as i32), target)
            }
            Self::IfConst { condition, a, b, target, .. } => {
                jump_if(condition.holds(read(a)? as i32, b), target)
            }
            Self::Goto { target, .. } => Evaluated::Jump(target),
            Self::Switch { key, ref table, .. } => Evaluated::Jump(table.target(read(key)? as i32)),
            _ => {
                let (op, a, b) = self.as_binary(read)?;
                op.apply(a, b).map_or(Evaluated::DivisionByZero, Evaluated::Value)
            }
        })
    }

    /// The operation and the operands of an op that computes with two numbers.
    #[inline(always)]
    pub fn as_binary(&self, read: impl Fn(Reg) -> Option<u64>) -> Option<(BinaryOp, u64, u64)> {
        let (op, a, b) = match *self {
            Self::IntAdd { a, b, .. } => (BinaryOp::IntAdd, a, read(b)?),
            Self::IntSub { a, b, .. } => (BinaryOp::IntSub, a, read(b)?),
            Self::IntMul { a, b, .. } => (BinaryOp::IntMul, a, read(b)?),
            Self::IntAnd { a, b, .. } => (BinaryOp::IntAnd, a, read(b)?),
            Self::IntXor { a, b, .. } => (BinaryOp::IntXor, a, read(b)?),
            Self::IntAddConst { a, b, .. } => (BinaryOp::IntAdd, a, b.cast_unsigned().into()),
            Self::IntAndConst { a, b, .. } => (BinaryOp::IntAnd, a, b.cast_unsigned().into()),
            Self::Binary { op, a, b, .. } => (op, a, read(b)?),
            Self::BinaryConst { op, a, b, .. } => (op, a, b),
            _ => return None,
        };
        Some((op, read(a)?, b))
    }
}

impl Evaluated {
    #[inline(always)]
    pub fn value(self) -> Option<u64> {
        if let Self::Value(bits) = self { Some(bits) } else { None }
    }
}
