//! The frames of the running thread, and backtraces.

use classfile::code::{CallKind, Op, Reg};

use super::Vm;
use crate::class::{ClassRef, CodePlace};
use crate::frame_flags::{ATOMIC, UNOBSERVED};
use crate::thread::{Frame, Stack};
use crate::value::{Ref, Value};

impl Vm {
    /// The frames of the running thread, the innermost first, hidden ones included. A native has
    /// no frame, so the first is its caller.
    pub fn frames(&self) -> impl Iterator<Item = CodePlace> {
        self.running.stack.places()
    }

    /// The frame of the running thread that is making the current op or native call.
    #[inline(always)]
    pub fn top(&self) -> &Frame {
        self.running.stack.top()
    }

    /// Whether the running code is in an atomic region, or hidden from the runtime altogether.
    pub fn is_in_region(&self) -> bool {
        self.running.stack.frames.last().is_some_and(|top| top.flags & (ATOMIC | UNOBSERVED) != 0)
    }

    /// The reference that a frame of the running thread still needs and got as an argument. `skip`
    /// counts as in [`Vm::frames`]. The method must not assign to that parameter.
    pub fn frame_argument(&self, skip: usize, position: usize) -> Option<Ref> {
        let depth = self.running.stack.frames.len().checked_sub(skip + 1)?;
        self.running.stack.live_reference(depth, position as Reg)
    }

    /// The innermost class that the running thread is initialising.
    pub fn class_in_initialization(&self) -> Option<ClassRef> {
        let initialize = self.upcall("initialize");
        let skip = self.frames().position(|place| place.method == initialize)?;
        self.frame_argument(skip, 0).map(|mirror| self.mirrored_class(mirror))
    }

    /// Whether a frame whose op is to run again is at a call that a null receiver has not stopped,
    /// so that what it raises comes from a native. `skip` counts as in [`Vm::frames`].
    pub fn has_entered_call(&self, skip: usize) -> bool {
        self.running.stack.frames.iter().rev().nth(skip).is_some_and(|frame| {
            let Op::Invoke { call, .. } = &frame.body.code.ops[frame.pc as usize] else {
                return false;
            };
            let registers = &self.running.stack.registers[frame.base as usize..];
            matches!(call.kind, CallKind::Static | CallKind::Dynamic)
                || !Ref::from_register(registers[usize::from(call.arguments[0])]).is_null()
        })
    }

    /// A stack that is about to run a method of the support class `Upcalls`.
    pub fn upcall_stack(&self, name: &str, arguments: &[Ref]) -> Stack {
        let body = self.upcall(name).body().expect("the support classes are valid");
        let mut stack = Stack::default();
        let registers = stack.push(body, 0, 0).iter_mut();
        registers.zip(arguments).for_each(|(register, it)| *register = it.to_register());
        stack
    }

    /// An object that holds these places, for `Throwable.backtrace`.
    pub fn new_backtrace(&mut self, places: &[CodePlace]) -> Ref {
        let words = places.iter().flat_map(|it| [it.method.id as i32, it.bytecode_offset.into()]);
        self.new_array_from(&words.collect::<Vec<_>>())
    }

    /// The places in a backtrace, or none for null.
    pub fn read_backtrace(&self, backtrace: Ref) -> Vec<CodePlace> {
        let words =
            if backtrace.is_null() { Vec::new() } else { self.raw_elements::<i32>(backtrace) };
        let place = |pair: &[i32]| CodePlace {
            method: self.method_by_id(pair[0] as u32),
            bytecode_offset: pair[1] as u16,
        };
        words.chunks_exact(2).map(place).collect()
    }
}
