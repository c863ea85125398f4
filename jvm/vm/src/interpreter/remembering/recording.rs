//! Runs a stretch, and notes its inputs and its effect.

use classfile::code::{Kind, Op, Reg};

use super::Ending;
use super::effect::Effect;
use super::inputs::{Link, Offset};
use super::log::Log;
use super::ops::admit;
use super::table::Stretch;
use crate::class::Entry;
use crate::context::Context;
use crate::frame_flags::{ANNOUNCED, ORIGINAL, RETRY};
use crate::interpreter::calls::MAX_FRAMES;
use crate::interpreter::execute::{Escort, run_frames};
use crate::thread::Frame;
use crate::trap::{Cause, Outcome, Suspension, Trap};
use crate::value::{Ref, Value};
use crate::vm::{Running, Vm};

/// A stretch ends once it has touched or allocated so many words.
const MAX_WORDS: usize = 1 << 20;

/// After so many ticks it also ends before a return to an old frame. That frame is apt to mix the
/// result with something that differs each time.
const TICKS_OF_LONG_CALL: u64 = 512;

struct Recording<'a> {
    log: &'a mut Log,
    first_tick: u64,
    /// The base of the frame in which it began, and how many frames there were.
    origin: u32,
    first_depth: usize,
    /// The fewest frames that there have been. The last of those is the one old frame that can run.
    least_depth: usize,
    /// By register of that frame: its kind, if it is live and has been neither read nor written.
    unused: Vec<Option<Kind>>,
    unused_count: usize,
    most_depth: usize,
    most_registers: u32,
}

/// Runs the thread up to its last tick, or to the first op that cannot be part of a stretch. There
/// is no stretch if that takes fewer ticks than `shortest`.
pub(super) fn record(
    cx: &mut Context,
    log: &mut Log,
    shortest: u64,
) -> Outcome<(Ending, Option<Stretch>)> {
    let &Running { ticks, instructions, shared_writes, .. } = &cx.running;
    let mut recording = Recording::begin(cx, log);
    let suspension = loop {
        match run_frames(cx.vm, cx.runtime, cx.library, &mut recording) {
            Ok(suspension) => break suspension,
            Err(trap) => call_for_native(cx, trap)?,
        }
        recording.note_sizes(cx);
    };
    recording.note_sizes(cx);
    let running = &cx.running;
    let ending =
        Ending { is_at_tick: matches!(suspension, Suspension::Tick), ..Ending::unkept(cx) };
    let counts = [
        running.ticks - ticks,
        running.instructions - instructions,
        running.shared_writes - shared_writes,
    ];
    let is_wanted =
        counts[0] >= shortest && recording.log.fresh_words(&cx.state.heap) < 2 * MAX_WORDS;
    Ok((ending, is_wanted.then(|| recording.finish(cx, ending, counts)).flatten()))
}

/// Gives back any trap but a plain call of bytecode.
fn call_for_native(cx: &mut Context, trap: Trap) -> Outcome<()> {
    let Cause::Call(call) = &trap.0 else { return Err(trap) };
    let has_code = call.method.target.get().is_some_and(|it| matches!(it.entry, Entry::Code(_)));
    match call.frame_flags {
        ORIGINAL => cx.enter(call.method, &call.arguments, ORIGINAL),
        0 if has_code => cx.enter(call.method, &call.arguments, 0),
        _ => Err(trap),
    }
}

impl Escort for Recording<'_> {
    const ADMITS_OPS: bool = true;

    #[inline(always)]
    fn admits(&mut self, cx: &Context, op: &Op, register: impl Fn(Reg) -> u64) -> bool {
        let depth = cx.running.stack.frames.len();
        let is_old_frame = depth == self.least_depth;
        if is_old_frame && self.unused_count > 0 {
            op.reads(|it, _| self.read_register(cx, it));
            // A callee may still be running at the end, and a handler need the old value.
            if let Op::Invoke { dst, .. } = *op {
                self.read_register(cx, dst);
            }
        }
        let is_admitted = match op {
            Op::Return { .. } | Op::ReturnVoid => return self.leave(cx),
            Op::Invoke { .. } => {
                self.most_depth = self.most_depth.max(depth + 1);
                depth + 1 < MAX_FRAMES
                    && self.log.size() + self.log.fresh_words(&cx.state.heap) < MAX_WORDS
                    && admit(cx, self.log, op, register).is_some()
            }
            _ => admit(cx, self.log, op, register).is_some(),
        };
        if is_admitted && is_old_frame && self.unused_count > 0 {
            op.writes().into_iter().for_each(|it| _ = self.take_unused(it));
        }
        is_admitted
    }
}

impl<'a> Recording<'a> {
    fn begin(vm: &Vm, log: &'a mut Log) -> Self {
        let (depth, origin) = (vm.running.stack.frames.len(), vm.top().base);
        log.begin(&vm.state.heap);
        let mut recording = Self {
            log,
            first_tick: vm.running.ticks,
            origin,
            first_depth: depth,
            least_depth: depth,
            unused: Vec::new(),
            unused_count: 0,
            most_depth: depth,
            most_registers: 0,
        };
        recording.come_to_old_frame(vm);
        recording
    }

    fn come_to_old_frame(&mut self, vm: &Vm) {
        let stack = &vm.running.stack;
        let (frame, live) =
            (stack.frames[self.least_depth - 1], stack.live_registers(self.least_depth - 1));
        self.log.inputs.frames.push(frame);
        self.unused.clear();
        self.unused.resize(frame.body.code.registers.into(), None);
        live.iter().for_each(|&(register, kind)| self.unused[usize::from(register)] = Some(kind));
        self.unused_count = live.len();
    }

    /// Says whether the top frame may return.
    #[inline]
    fn leave(&mut self, vm: &Vm) -> bool {
        self.note_sizes(vm);
        let (depth, callee) = (vm.running.stack.frames.len(), vm.top());
        if depth > self.least_depth {
            return true;
        }
        let is_long = vm.running.ticks - self.first_tick >= TICKS_OF_LONG_CALL;
        if is_long || depth == 1 || callee.flags & (RETRY | ANNOUNCED) != 0 {
            return false;
        }
        self.least_depth -= 1;
        self.come_to_old_frame(vm);
        self.take_unused(callee.result);
        true
    }

    /// Each frame is on top when it returns or at the end, or lies below one that is.
    #[inline]
    fn note_sizes(&mut self, vm: &Vm) {
        let registers = vm.running.stack.end().saturating_sub(self.origin);
        self.most_registers = self.most_registers.max(registers);
    }

    #[inline(always)]
    fn take_unused(&mut self, register: Reg) -> Option<Kind> {
        let kind = self.unused[usize::from(register)].take()?;
        self.unused_count -= 1;
        Some(kind)
    }

    #[inline(always)]
    fn read_register(&mut self, vm: &Vm, register: Reg) {
        if let Some(kind) = self.take_unused(register) {
            self.note_register(vm, register, kind);
        }
    }

    #[cold]
    fn note_register(&mut self, vm: &Vm, register: Reg, kind: Kind) {
        let (offset, bits) = self.register(vm, vm.top(), register);
        match kind {
            Kind::Reference => {
                self.log.link(&vm.state.heap, Link::REGISTER, offset, Ref::from_register(bits))
            }
            _ => self.log.inputs.registers.push((offset, bits)),
        }
    }

    fn register(&self, vm: &Vm, frame: &Frame, register: Reg) -> (Offset, u64) {
        let position = frame.base + u32::from(register);
        (position.wrapping_sub(self.origin), vm.running.stack.registers[position as usize])
    }

    /// `None` if an object has turned up that no input leads to.
    fn finish(self, vm: &Vm, ending: Ending, counts: [u64; 3]) -> Option<Stretch> {
        let (stack, heap, lowest) = (&vm.running.stack, &vm.state.heap, self.least_depth - 1);
        let (words, mut references) = self.log.written(heap);
        let mut registers = Vec::new();
        for (depth, frame) in stack.frames.iter().enumerate().skip(lowest) {
            for &(register, kind) in stack.live_registers(depth) {
                match (self.register(vm, frame, register), kind) {
                    _ if depth == lowest && self.unused[usize::from(register)].is_some() => {}
                    ((offset, bits), Kind::Reference) => {
                        references.push((Link::REGISTER, offset, Ref::from_register(bits)))
                    }
                    (value, _) => registers.push(value),
                }
            }
        }

        let (mut sizes, mut contents, mut links) = (Vec::new(), Vec::new(), Vec::new());
        self.log.numbering.cover(heap.address_limit());
        while let Some((holder, place, object)) = references.pop() {
            let target = match self.log.numbering.number_of(object) {
                Some(number) => number,
                None if !self.log.is_fresh(heap.slot(object)) => return None,
                None => {
                    let (number, content) = (self.log.numbering.add(object), heap.content(object));
                    sizes.push(content.len() as u32);
                    contents.extend_from_slice(content);
                    heap.references(object).for_each(|word| {
                        if content[word] != 0 {
                            references.push((number, word as u32, Ref(content[word])));
                        }
                    });
                    number
                }
            };
            links.push(Link { holder, place, target });
        }
        sizes.shrink_to_fit();
        contents.shrink_to_fit();
        links.shrink_to_fit();

        let moved = |frame: &Frame| Frame { base: frame.base.wrapping_sub(self.origin), ..*frame };
        let [ticks, instructions, shared_writes] = counts;
        let effect = Effect {
            ending: Ending { is_kept: true, ..ending },
            ticks,
            instructions,
            shared_writes,
            replaced: self.first_depth - lowest,
            frames: stack.frames[lowest..].iter().map(moved).collect(),
            most_frames: self.most_depth - self.first_depth,
            most_registers: self.most_registers,
            registers,
            garbage: (self.log.fresh_words(heap) - contents.len()) as u32,
            sizes,
            contents,
            words,
            links,
        };
        Some(Stretch { inputs: self.log.take_inputs(), effect, is_reused: false })
    }
}
