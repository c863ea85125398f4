//! Decoded bytecode instructions, with one form for each family of opcodes.

pub(crate) mod arithmetic;
mod control;
mod kind;

use crate::descriptor::BasicType;
use crate::pool::ConstantPool;
pub use arithmetic::{BinaryOp, UnaryOp};
pub use control::{CallKind, Condition, SwitchTable};
pub use kind::Kind;

/// Rewrites the instructions of a method in place, before they are checked or put to any use.
pub type InstructionFilter = fn(&ConstantPool, &mut [Instruction]);

/// A bare `u16` is a local variable's slot or a constant pool index. A target is the position of
/// an instruction, and a filter must leave it within the method.
#[derive(Clone)]
pub enum Instruction {
    Nop,
    Push(Kind, u64),
    LoadConstant {
        index: u16,
        is_wide: bool,
    },
    Load(Kind, u16),
    Store(Kind, u16),
    Increment(u16, i16),
    ArrayLoad(BasicType),
    ArrayStore(BasicType),
    Pop {
        slots: u8,
    },
    /// Copies the top `slots` to below the `under` slots beneath them.
    Dup {
        slots: u8,
        under: u8,
    },
    Swap,
    Binary(BinaryOp),
    Unary(UnaryOp),
    /// Compares two values, or one `with_zero` or null.
    If {
        condition: Condition,
        kind: Kind,
        with_zero: bool,
        target: u32,
    },
    Goto(u32),
    Jsr(u32),
    Ret(u16),
    Switch(Box<SwitchTable>),
    Return(Option<Kind>),
    GetStatic(u16),
    PutStatic(u16),
    GetField(u16),
    PutField(u16),
    Invoke(CallKind, u16),
    New(u16),
    NewPrimitiveArray(BasicType),
    NewReferenceArray(u16),
    NewMultiArray {
        index: u16,
        dimensions: u8,
    },
    ArrayLength,
    Throw,
    CheckCast(u16),
    InstanceOf(u16),
    MonitorEnter,
    MonitorExit,
}

impl Instruction {
    pub(crate) fn falls_through(&self) -> bool {
        use Instruction::*;
        !matches!(self, Goto(_) | Jsr(_) | Ret(_) | Switch(_) | Return(_) | Throw)
    }

    pub(crate) fn targets(&self, mut visit: impl FnMut(u32)) {
        match self {
            Self::If { target, .. } | Self::Goto(target) | Self::Jsr(target) => visit(*target),
            Self::Switch(table) => table.targets().for_each(visit),
            _ => {}
        }
    }

    pub(crate) fn targets_mut(&mut self, mut visit: impl FnMut(&mut u32)) {
        match self {
            Self::If { target, .. } | Self::Goto(target) | Self::Jsr(target) => visit(target),
            Self::Switch(table) => table.targets_mut().for_each(visit),
            _ => {}
        }
    }
}
