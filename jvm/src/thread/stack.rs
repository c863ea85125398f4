//! Call stacks. Every frame is data, so a thread can be suspended anywhere.

use classfile::code::{CallKind, Kind, Op, Pc, Reg};

use crate::class::Body;
use crate::report::StackFrame;
use crate::{MethodRef, Ref, Value, Vm};

#[derive(Clone, Default)]
pub(crate) struct Stack {
    pub frames: Vec<Frame>,
    /// The registers of all frames, and spare ones beyond them.
    pub registers: Vec<u64>,
    /// The frames below this depth are as they were when the state was restored.
    pub untouched: usize,
}

#[derive(Clone, Copy)]
pub(crate) struct Frame {
    pub body: &'static Body,
    /// The op that runs next or, in a caller, the one that is under way.
    pub pc: Pc,
    /// Where its registers start.
    pub base: u32,
    /// The caller's register for the result.
    pub result: Reg,
    pub flags: FrameFlags,
}

/// A state has room for fifteen.
pub(crate) type FrameFlags = u16;

pub(crate) mod frame_flags {
    use super::FrameFlags;

    /// On return, the caller runs its op again.
    pub const RETRY: FrameFlags = 1;
    /// Part of a library operation that counts as one step.
    pub const STEP: FrameFlags = 2;
    /// Hidden from the search.
    pub const QUIET: FrameFlags = 4;
    /// In a call only: run the bytecode, not the native in front of it.
    pub const ORIGINAL: FrameFlags = 8;
    /// In a call only: the callee is no part of its caller's step.
    pub const APART: FrameFlags = 16;
    /// It has read its thread's stopwatch, which runs until the last such frame is gone.
    pub const TIMING: FrameFlags = 32;
    /// It is a timed wait whose deadline has passed.
    pub const EXPIRED: FrameFlags = 64;
    /// Its step is a test framework's, which never continues one that the user's code has begun.
    pub const FRAMEWORK: FrameFlags = 128;
    /// A protocol has counted the call that it is making, which has no frame yet.
    pub const COUNTING: FrameFlags = 256;
    /// It is a call that a protocol has counted.
    pub const COUNTED: FrameFlags = 512;
}

/// A place in the bytecode.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CodePlace {
    pub method: MethodRef,
    pub bytecode_offset: u16,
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
        callee.is_none_or(|it| it.flags & (frame_flags::RETRY | frame_flags::COUNTED) != 0)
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

    pub fn receiver(&self, depth: usize) -> Option<Ref> {
        self.live_reference(depth, 0).filter(|_| !self.frames[depth].body.method.is_static())
    }

    pub fn receivings(&self) -> Vec<crate::Receiving> {
        let frames = self.frames.iter().enumerate().rev();
        frames.map(|(depth, frame)| (frame.body.method, self.receiver(depth))).collect()
    }

    /// The innermost frame first.
    pub fn places(&self) -> impl Iterator<Item = CodePlace> {
        self.frames.iter().rev().map(Frame::place)
    }

    /// As a stack trace shows it.
    pub fn outline(&self) -> String {
        outline(&self.describe())
    }

    pub fn describe(&self) -> Vec<StackFrame> {
        describe(self.places())
    }
}

pub(crate) fn describe(places: impl Iterator<Item = CodePlace>) -> Vec<StackFrame> {
    places.filter(|place| !place.method.is_hidden()).map(CodePlace::describe).collect()
}

/// The lines that follow a message, each after a line feed.
pub(crate) fn outline(frames: &[StackFrame]) -> String {
    const SHOWN_FRAMES: usize = 40;
    // The user's frames say where to look, however deep the library's are.
    let shown = frames.iter().enumerate().filter(|(depth, frame)| {
        *depth < SHOWN_FRAMES || frame.is_user_code && *depth < 10 * SHOWN_FRAMES
    });
    shown.map(|(_, frame)| format!("\n    at {frame}")).collect()
}

impl Frame {
    pub fn place(&self) -> CodePlace {
        CodePlace { method: self.body.method, bytecode_offset: self.body.bytecode_offset(self.pc) }
    }
}

impl CodePlace {
    pub fn describe(self) -> StackFrame {
        let class = self.method.class;
        StackFrame {
            class: class.java_name(),
            method: self.method.name.to_owned(),
            file: class.file.as_ref().and_then(|file| file.source_file()).map(str::to_owned),
            line: self.method.line_at(self.bytecode_offset),
            is_user_code: class.is_user_code,
        }
    }
}

impl Vm {
    /// The frames of the running thread, the innermost first, hidden ones included. A native has
    /// no frame, so the first is its caller.
    pub fn frames(&self) -> impl Iterator<Item = CodePlace> {
        self.stack.places()
    }

    /// The reference that a frame of the running thread still needs and got as an argument. `skip`
    /// counts as in [`Vm::frames`]. The method must not assign to that parameter.
    pub fn frame_argument(&self, skip: usize, position: usize) -> Option<Ref> {
        let depth = self.stack.frames.len().checked_sub(skip + 1)?;
        self.stack.live_reference(depth, position as Reg)
    }

    /// Whether a frame whose op is to run again is at a call that a null receiver has not stopped,
    /// so that what it raises comes from a native. `skip` counts as in [`Vm::frames`].
    pub fn has_entered_call(&self, skip: usize) -> bool {
        self.stack.frames.iter().rev().nth(skip).is_some_and(|frame| {
            let Op::Invoke { call, .. } = &frame.body.code.ops[frame.pc as usize] else {
                return false;
            };
            let registers = &self.stack.registers[frame.base as usize..];
            matches!(call.kind, CallKind::Static | CallKind::Dynamic)
                || !Ref::from_register(registers[usize::from(call.arguments[0])]).is_null()
        })
    }

    /// An object that holds these places, for `Throwable.backtrace`.
    pub fn new_backtrace(&mut self, places: &[CodePlace]) -> Ref {
        let words = places.iter().flat_map(|it| [it.method.id as i32, it.bytecode_offset.into()]);
        self.new_array_from(&words.collect::<Vec<_>>())
    }

    /// The places in a backtrace, or none for null.
    pub fn read_backtrace(&self, backtrace: Ref) -> Vec<CodePlace> {
        let words = if backtrace.is_null() { Vec::new() } else { self.elements::<i32>(backtrace) };
        let place = |pair: &[i32]| CodePlace {
            method: self.method_by_id(pair[0] as u32),
            bytecode_offset: pair[1] as u16,
        };
        words.chunks_exact(2).map(place).collect()
    }

    /// The innermost method that is not mere plumbing for a memory access, as handles, atomics and
    /// reflection are.
    pub(crate) fn accessing_code(&self) -> Option<MethodRef> {
        const PLUMBING: [&str; 6] = [
            "java/lang/invoke",
            "java/lang/reflect",
            "java/util/concurrent/atomic",
            "jdk/internal/misc",
            "jdk/internal/reflect",
            "sun/misc",
        ];
        self.frames().map(|place| place.method).find(|method| {
            let class = method.class;
            let is_support = matches!(class.origin, crate::Origin::Support);
            !class.is_hidden() && !is_support && !PLUMBING.contains(&class.package())
        })
    }
}
