//! Call stacks. Every frame is data, so a thread can be suspended anywhere.

use classfile::code::{Kind, Op, Pc, Reg};

use crate::class::{Body, CodePlace, StackFrame, describe_frames, outline};
use crate::frame_flags;
use crate::frame_flags::FrameFlags;
use crate::value::{Ref, Value};

#[derive(Clone, Default)]
pub struct Stack {
    pub frames: Vec<Frame>,
    /// The registers of all frames, and spare ones beyond them.
    pub registers: Vec<u64>,
    /// The frames below this depth are as they were when the state was restored.
    pub untouched: usize,
}

#[derive(Clone, Copy)]
pub struct Frame {
    pub body: &'static Body,
    /// The op that runs next or, in a caller, the one that is under way.
    pub pc: Pc,
    /// Where its registers start.
    pub base: u32,
    /// The caller's register for the result.
    pub result: Reg,
    pub flags: FrameFlags,
}

impl Stack {
    #[inline(always)]
    pub fn top(&self) -> &Frame {
        self.frames.last().expect("a running thread has a frame")
    }

    /// Where the registers of a new frame would start.
    #[inline]
    pub fn end(&self) -> u32 {
        self.frames.last().map_or(0, |top| top.base + u32::from(top.body.code.registers))
    }

    /// Adds a frame at its first op, and returns its registers.
    pub fn push(&mut self, body: &'static Body, result: Reg, flags: FrameFlags) -> &mut [u64] {
        let base = self.end();
        let end = base as usize + usize::from(body.code.registers);
        if self.registers.len() < end {
            self.grow(end);
        }
        self.frames.push(Frame { body, pc: 0, base, result, flags });
        &mut self.registers[base as usize..end]
    }

    #[cold]
    pub fn grow(&mut self, registers: usize) {
        self.registers.resize(registers.max(2 * self.registers.len()), 0);
    }

    /// Removes the top frame. The new top frame is about to change.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<Frame> {
        let frame = self.frames.pop();
        self.untouched = self.untouched.min(self.frames.len().saturating_sub(1));
        frame
    }

    /// The registers of a frame that the rest of the execution may read.
    #[inline]
    pub fn live_registers(&self, depth: usize) -> &'static [(Reg, Kind)] {
        let frame = &self.frames[depth];
        match self.keeps_operands(depth) {
            true => frame.body.liveness().before(frame.pc),
            false => frame.body.liveness().during_call(frame.pc),
        }
    }

    /// Whether a frame needs the operands of its op: to run it, or to tell which object it called.
    #[inline]
    pub fn keeps_operands(&self, depth: usize) -> bool {
        let callee = self.frames.get(depth + 1);
        callee.is_none_or(|it| it.flags & (frame_flags::RETRY | frame_flags::ANNOUNCED) != 0)
    }

    #[inline]
    pub fn for_each_reference(&self, depth: usize, mut visit: impl FnMut(Ref)) {
        let registers = &self.registers[self.frames[depth].base as usize..];
        for &(register, kind) in self.live_registers(depth) {
            if kind == Kind::Reference {
                visit(Ref::from_register(registers[usize::from(register)]));
            }
        }
    }

    /// The content of a register, if it is a reference that the frame still needs. Any other
    /// register may hold anything.
    pub fn live_reference(&self, depth: usize, register: Reg) -> Option<Ref> {
        let start = self.frames.get(depth)?.base as usize;
        let is_live = self.live_registers(depth).contains(&(register, Kind::Reference));
        is_live.then(|| Ref::from_register(self.registers[start + usize::from(register)]))
    }

    /// The object that the frame of a constructor builds. It may no longer hold that itself, and
    /// nor may the constructor of a subclass that has called it.
    pub fn constructed_at(&self, depth: usize) -> Option<Ref> {
        let is_constructor = |&it: &usize| self.frames[it].body.method.name == "<init>";
        (1..=depth)
            .rev()
            .take_while(is_constructor)
            .find_map(|it| self.receiver(it).or_else(|| self.first_argument_at(it - 1)))
    }

    /// The first argument of the call at which a frame is, if it is a reference.
    pub fn first_argument_at(&self, depth: usize) -> Option<Ref> {
        let frame = &self.frames[depth];
        let Op::Invoke { call, .. } = &frame.body.code.ops[frame.pc as usize] else { return None };
        self.live_reference(depth, *call.arguments.first()?)
    }

    /// The object whose monitor the top frame is about to enter.
    pub fn monitor_to_enter(&self) -> Option<Ref> {
        let top = self.frames.last()?;
        let Op::MonitorEnter { object } = top.body.code.ops[top.pc as usize] else { return None };
        self.live_reference(self.frames.len() - 1, object).filter(|it| !it.is_null())
    }

    pub fn receiver(&self, depth: usize) -> Option<Ref> {
        self.live_reference(depth, 0).filter(|_| !self.frames[depth].body.method.is_static())
    }

    /// The innermost frame first.
    pub fn places(&self) -> impl Iterator<Item = CodePlace> {
        self.frames.iter().rev().map(Frame::place)
    }

    /// Where the user wrote the method reference that the thread is in, if it has no frame of the
    /// user's for a report to point to.
    pub fn bare_method_reference(&self) -> Option<CodePlace> {
        let classes = || self.places().map(|place| place.method.class);
        if classes().any(|class| class.is_user_code) {
            return None;
        }
        classes().find(|class| class.is_generated_for_user())?.call_site()
    }

    /// As a stack trace shows it.
    pub fn outline(&self) -> String {
        outline(&self.describe())
    }

    pub fn describe(&self) -> Vec<StackFrame> {
        describe_frames(self.places())
    }
}

impl Frame {
    /// Whether its op is the first of a line, or the first after a call.
    pub fn is_at_new_place(&self) -> bool {
        let line = |pc| self.body.method.line_at(self.body.bytecode_offset(pc));
        self.pc.checked_sub(1).is_none_or(|last| {
            matches!(self.body.code.ops[last as usize], Op::Invoke { .. })
                || line(last) != line(self.pc)
        })
    }

    pub fn place(&self) -> CodePlace {
        CodePlace { method: self.body.method, bytecode_offset: self.body.bytecode_offset(self.pc) }
    }
}
