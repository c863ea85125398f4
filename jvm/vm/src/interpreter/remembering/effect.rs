//! What a stretch leaves behind.

use classfile::descriptor::BasicType;

use super::Ending;
use super::inputs::{Link, Offset, Words, bytes_of};
use super::numbering::Numbering;
use crate::header;
use crate::interpreter::calls::MAX_FRAMES;
use crate::thread::Frame;
use crate::value::Value;
use crate::vm::Vm;

pub(super) struct Effect {
    pub ending: Ending,
    pub ticks: u64,
    pub instructions: u64,
    pub shared_writes: u64,
    /// How many frames it replaces, and with which. Their bases are [`Offset`]s.
    pub replaced: usize,
    pub frames: Vec<Frame>,
    /// The most frames that it has added, and the most registers from the first [`Offset`] on.
    pub most_frames: usize,
    pub most_registers: u32,
    pub registers: Vec<(Offset, u64)>,
    /// The sizes and the contents of the new objects that are alive. They get the next numbers.
    pub sizes: Vec<u32>,
    pub contents: Vec<u32>,
    /// The size of the others. Collections and the ends of transitions go by that.
    pub garbage: u32,
    pub words: Words,
    pub links: Vec<Link>,
}

impl Effect {
    /// Whether a thread with so many ticks left would get to the end of the stretch.
    pub fn fits(&self, vm: &Vm, ticks: u64) -> bool {
        self.ticks + u64::from(!self.ending.is_at_tick) <= ticks
            && vm.running.stack.frames.len() + self.most_frames < MAX_FRAMES
    }

    /// `numbering` has the objects of the inputs.
    pub fn apply(&self, vm: &mut Vm, numbering: &mut Numbering) {
        leave_garbage(vm, self.garbage);
        let (heap, running) = (&mut vm.state.heap, &mut vm.running);
        let mut contents = self.contents.as_slice();
        for &size in &self.sizes {
            let content;
            (content, contents) = contents.split_at(size as usize);
            let object = heap.allocate(content[header::CLASS as usize], size);
            heap.content_mut(object).copy_from_slice(content);
            numbering.append(object);
        }
        for (object, start, values) in self.words.runs() {
            let content = heap.content_mut(numbering.object(object));
            content[start..][..values.len()].copy_from_slice(values);
        }

        let stack = &mut running.stack;
        let origin = stack.top().base;
        if stack.registers.len() < (origin + self.most_registers) as usize {
            stack.grow((origin + self.most_registers) as usize);
        }
        let kept = stack.frames.len() - self.replaced;
        stack.frames.truncate(kept);
        stack.untouched = stack.untouched.min(kept);
        let moved = |frame: &Frame| Frame { base: origin.wrapping_add(frame.base), ..*frame };
        stack.frames.extend(self.frames.iter().map(moved));
        let mut set = |at: Offset, bits| stack.registers[origin.wrapping_add(at) as usize] = bits;
        self.registers.iter().for_each(|&(offset, bits)| set(offset, bits));
        for &Link { holder, place, target } in &self.links {
            let target = numbering.object(target);
            match holder {
                Link::REGISTER => set(place, target.to_register()),
                _ => heap.content_mut(numbering.object(holder))[place as usize] = target.0,
            }
        }
        running.ticks += self.ticks;
        running.instructions += self.instructions;
        running.shared_writes += self.shared_writes;
    }

    pub fn allocated_words(&self) -> usize {
        self.contents.len() + self.garbage as usize
    }

    /// That of applying it, in the time of an instruction.
    pub fn work(&self) -> u64 {
        (4 * self.sizes.len() + self.links.len() + self.registers.len()) as u64
            + Words::work_of_run(self.allocated_words())
            + self.words.work()
    }

    pub fn bytes(&self) -> usize {
        bytes_of(&self.frames)
            + bytes_of(&self.registers)
            + bytes_of(&self.sizes)
            + bytes_of(&self.contents)
            + bytes_of(&self.links)
            + self.words.bytes()
    }
}

/// Allocates one object that takes so many words.
fn leave_garbage(vm: &mut Vm, words: u32) {
    if let Some(length) = words.checked_sub(header::ELEMENTS) {
        let class = vm.array_of(vm.basic_class(BasicType::Int));
        let array = vm.state.heap.allocate(class.id, words);
        vm.state.heap.content_mut(array)[header::LENGTH as usize] = length;
    } else if words > 0 {
        vm.allocate(vm.program.core().object);
    }
}
