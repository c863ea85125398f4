//! What each op reads and writes, and where control goes after it.

use super::Kind::{Narrow, Reference};
use super::Op::*;
use super::{Kind, Op, Pc, Reg};

/// The `dst` of a shared or a mutable op.
macro_rules! destination {
    ($op:expr) => {
        match $op {
            Const { dst, .. }
            | LoadConstant { dst, .. }
            | Move { dst, .. }
            | IntAdd { dst, .. }
            | IntAddConst { dst, .. }
            | IntSub { dst, .. }
            | IntMul { dst, .. }
            | IntAnd { dst, .. }
            | IntAndConst { dst, .. }
            | IntXor { dst, .. }
            | Binary { dst, .. }
            | BinaryConst { dst, .. }
            | Unary { dst, .. }
            | GetField { dst, .. }
            | GetStatic { dst, .. }
            | ArrayLoad { dst, .. }
            | ArrayLength { dst, .. }
            | New { dst, .. }
            | NewPrimitiveArray { dst, .. }
            | NewReferenceArray { dst, .. }
            | NewMultiArray { dst, .. }
            | InstanceOf { dst, .. }
            | LoadOwnClass { dst, .. }
            | Invoke { dst, .. } => Some(dst),
            If { .. }
            | IfConst { .. }
            | Goto { .. }
            | Switch { .. }
            | Return { .. }
            | Throw { .. }
            | PutField { .. }
            | PutStatic { .. }
            | ArrayStore { .. }
            | CheckCast { .. }
            | MonitorEnter { .. }
            | MonitorExit { .. }
            | Probe { .. }
            | ReturnVoid => None,
        }
    };
}

impl Op {
    /// Visits each operand.
    #[inline]
    pub fn reads(&self, mut read: impl FnMut(Reg, Kind)) {
        match *self {
            Const { .. }
            | LoadConstant { .. }
            | Goto { .. }
            | ReturnVoid
            | GetStatic { .. }
            | New { .. }
            | Probe { .. }
            | LoadOwnClass { .. } => {}
            Move { src, kind, .. } | Return { src, kind } | PutStatic { src, kind, .. } => {
                read(src, kind)
            }
            IntAdd { a, b, .. }
            | IntSub { a, b, .. }
            | IntMul { a, b, .. }
            | IntAnd { a, b, .. }
            | IntXor { a, b, .. } => {
                read(a, Narrow);
                read(b, Narrow);
            }
            IntAddConst { a, .. } | IntAndConst { a, .. } => read(a, Narrow),
            Binary { op, a, b, .. } => {
                read(a, op.kinds()[0]);
                read(b, op.kinds()[1]);
            }
            BinaryConst { op, a, .. } => read(a, op.kinds()[0]),
            Unary { op, src, .. } => read(src, op.kinds()[0]),
            If { kind, a, b, .. } => {
                read(a, kind);
                read(b, kind);
            }
            IfConst { kind, a, .. } => read(a, kind),
            Switch { key, .. } => read(key, Narrow),
            Throw { src } | CheckCast { src, .. } | InstanceOf { src, .. } => read(src, Reference),
            GetField { object, .. } | MonitorEnter { object } | MonitorExit { object } => {
                read(object, Reference)
            }
            PutField { src, object, kind, .. } => {
                read(object, Reference);
                read(src, kind);
            }
            ArrayLoad { array, position, .. } => {
                read(array, Reference);
                read(position, Narrow);
            }
            ArrayStore { src, array, position, element } => {
                read(array, Reference);
                read(position, Narrow);
                read(src, Kind::of_value(element));
            }
            ArrayLength { array, .. } => read(array, Reference),
            NewPrimitiveArray { length, .. } | NewReferenceArray { length, .. } => {
                read(length, Narrow)
            }
            NewMultiArray { ref lengths, .. } => {
                lengths.0.iter().for_each(|&length| read(length, Narrow))
            }
            Invoke { ref call, .. } => {
                for (&argument, &kind) in call.arguments.iter().zip(&call.argument_kinds) {
                    read(argument, kind);
                }
            }
        }
    }

    #[inline]
    pub fn writes(&self) -> Option<Reg> {
        destination!(self).copied()
    }

    pub(super) fn destination_mut(&mut self) -> Option<&mut Reg> {
        destination!(self)
    }

    /// Whether a handler may be entered from here. At other ops, what a handler reads may be dead.
    pub fn can_throw(&self) -> bool {
        match *self {
            Binary { op, .. } => op.apply(0, 0).is_none(),
            BinaryConst { op, b, .. } => op.apply(0, b).is_none(),
            Const { .. }
            | Move { .. }
            | IntAdd { .. }
            | IntAddConst { .. }
            | IntSub { .. }
            | IntMul { .. }
            | IntAnd { .. }
            | IntAndConst { .. }
            | IntXor { .. }
            | Unary { .. }
            | If { .. }
            | IfConst { .. }
            | Goto { .. }
            | Switch { .. }
            | Return { .. }
            | Probe { .. }
            | ReturnVoid => false,
            _ => true,
        }
    }

    /// Visits each op that may run after this one, which is at `pc`, unless it throws.
    pub fn successors(&self, pc: Pc, mut visit: impl FnMut(Pc)) {
        match *self {
            If { target, .. } | IfConst { target, .. } => {
                visit(pc + 1);
                visit(target);
            }
            Goto { target, .. } => visit(target),
            Switch { ref table, .. } => table.targets().for_each(visit),
            Return { .. } | ReturnVoid | Throw { .. } => {}
            _ => visit(pc + 1),
        }
    }
}
