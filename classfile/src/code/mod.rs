//! Register code: what a method's bytecode is translated to, once, before it first runs.
//!
//! Operand stack slots become registers, so most loads, stores and constants disappear.

mod op;

pub use op::*;

use crate::{ClassFile, FormatError, Member};

/// A translated method.
///
/// The interpreter relies on these without checking: every register is below `registers`, every
/// target is within `ops`, control cannot run off the end, and no register is read before it is
/// written or as another [`Kind`] than it was written.
#[derive(Debug)]
pub struct Code {
    pub ops: Box<[Op]>,
    /// At least one. The arguments arrive in the first registers, one each.
    pub registers: u16,
    /// In the order in which they are tried.
    pub handlers: Box<[Handler]>,
    /// For each op, the bytecode offset of the instruction that it came from.
    pub bytecode_offsets: Box<[u16]>,
}

/// An exception handler for the ops in `start..end`.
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
    /// Checks and translates a method that is neither abstract nor native.
    pub fn translate(_class: &ClassFile, _method: &Member) -> Result<Self, FormatError> {
        todo!()
    }
}

/// The source line of a bytecode offset.
pub fn line_number(_class: &ClassFile, _method: &Member, _bytecode_offset: u16) -> Option<u16> {
    todo!()
}

/// Which registers matter at each op. All others may hold anything.
#[derive(Debug)]
pub struct Liveness {}

impl Liveness {
    pub fn of(_code: &Code) -> Self {
        todo!()
    }

    /// The registers needed to run the op at `pc` and go on, in ascending order.
    pub fn before(&self, _pc: Pc) -> &[(Reg, Kind)] {
        todo!()
    }

    /// The registers needed once the call at `pc` returns or throws, its `dst` aside.
    pub fn during_call(&self, _pc: Pc) -> &[(Reg, Kind)] {
        todo!()
    }
}
