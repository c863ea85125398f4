//! Register code: what a method's bytecode is translated to, once, before it first runs.
//!
//! Operand stack slots become registers, so most loads, stores and constants disappear.

mod actions;
mod blocks;
mod body;
mod bytecode;
mod decisions;
mod decoded;
mod effects;
mod evaluation;
mod fate;
mod layout;
mod liveness;
mod locals;
mod null_message;
mod op;
mod operands;
mod origins;
mod outline;
mod probes;
mod references;
mod select;
mod subroutines;
mod translate;
mod variables;

pub use actions::actions;
pub use body::{line_number, line_numbers};
pub use decisions::{Decision, Next, Test, Way};
pub use decoded::Decoded;
pub use evaluation::Evaluated;
pub use fate::{Fate, Sums};
pub use liveness::Liveness;
pub use null_message::describe_null;
pub use op::*;
pub use outline::{ASSERTIONS_DISABLED, Outline, Statement};
pub use probes::Watch;
pub use references::Kinship;
pub use variables::Variable;

use crate::class_file::{ClassFile, Member};
use crate::error::FormatError;
pub use crate::instruction::{
    BinaryOp, CallKind, Condition, Instruction, InstructionFilter, Kind, SwitchTable, UnaryOp,
};

/// A translated method.
///
/// The interpreter relies on these without checking: every register is below `registers`, every
/// target is within `ops`, control cannot run off the end, and no register is read before it is
/// written or as another [`Kind`] than it was written. Until
/// [`Decoded::check_references`] has passed too, running it is safe but may panic.
#[derive(Debug)]
pub struct Code {
    pub ops: Box<[Op]>,
    /// At least one. The arguments arrive in the first registers, one each.
    pub registers: u16,
    /// In the order in which they are tried.
    pub handlers: Box<[Handler]>,
    /// For each op, the bytecode offset of the instruction that it came from.
    pub bytecode_offsets: Box<[u16]>,
    /// For each slot of a local variable, its register, if the code uses it.
    pub local_registers: Box<[Option<Reg>]>,
}

/// An exception handler for the ops in `start..end` that [can throw](Op::can_throw).
#[derive(Clone, Copy, Debug)]
pub struct Handler {
    pub start: Pc,
    pub end: Pc,
    pub target: Pc,
    /// The pool index of the class that is caught, or zero for every throwable.
    pub catch_index: u16,
    /// Where the throwable goes.
    pub dst: Reg,
}

impl Code {
    /// [`Decoded::translate`], for a caller that has no other use for the decoding.
    pub fn translate(class: &ClassFile, method: &Member) -> Result<Self, FormatError> {
        Decoded::of(class, method)?.translate()
    }

    /// The handlers that a throwable from the op at `pc` may reach, in the order they are tried.
    pub fn handlers_at(&self, pc: Pc) -> impl Iterator<Item = &Handler> {
        let mut all_caught = false;
        self.handlers
            .iter()
            .filter(move |handler| (handler.start..handler.end).contains(&pc))
            .take_while(move |handler| {
                !std::mem::replace(&mut all_caught, handler.catch_index == 0)
            })
    }
}
