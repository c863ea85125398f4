//! Notes what a stretch reads and writes of the objects that were there before it.

use super::inputs::{Condition, Inputs, Link, Shape, Words, bytes_of};
use super::numbering::{Number, Numbering};
use crate::class::LocationId;
use crate::heap::{Heap, Slot, flags};
use crate::memory::Mode;
use crate::value::Ref;
use crate::vm::Vm;

const READ: u8 = 1;
const WRITTEN: u8 = 2;
const MARKS_PER_BYTE: usize = 4;

/// Each method that gives an `Option` gives `None` if the op must not be part of a stretch.
#[derive(Default)]
pub(super) struct Log {
    pub numbering: Numbering,
    /// Its words are missing until the end.
    pub inputs: Inputs,
    /// Where the new objects begin in the arena.
    first_fresh: u32,
    /// [`READ`] and [`WRITTEN`] for each word before that.
    marks: Vec<u8>,
    /// The bytes of those that are not zero.
    marked: Vec<u32>,
    /// The words that are no references, with the values that were read.
    reads: Vec<(Place, u32)>,
    /// Each with whether it is a reference.
    writes: Vec<(Place, bool)>,
}

/// An object's number in the high half, and a word in the low one.
type Place = u64;

impl Log {
    pub fn begin(&mut self, heap: &Heap) {
        self.numbering.begin(heap.address_limit());
        self.inputs = Inputs::default();
        self.first_fresh = heap.used_words() as u32;
        self.marked.drain(..).for_each(|byte| self.marks[byte as usize] = 0);
        self.reads.clear();
        self.writes.clear();
        let bytes = heap.used_words().div_ceil(MARKS_PER_BYTE);
        if self.marks.len() < bytes {
            self.marks = vec![0; bytes + bytes / 2];
        }
    }

    #[inline(always)]
    pub fn is_fresh(&self, slot: Slot) -> bool {
        slot.start >= self.first_fresh
    }

    pub fn fresh_words(&self, heap: &Heap) -> usize {
        heap.used_words() - self.first_fresh as usize
    }

    /// About how many words have been read or written.
    pub fn size(&self) -> usize {
        self.marked.len() * MARKS_PER_BYTE
    }

    /// Notes a reference that has been found, to an object that is not new.
    pub fn link(&mut self, heap: &Heap, holder: Number, place: u32, object: Ref) {
        let target = self.numbering.number_of(object).unwrap_or_else(|| {
            self.inputs.shapes.push(Shape::of(heap, object));
            self.numbering.add(object)
        });
        self.inputs.links.push(Link { holder, place, target });
    }

    /// Notes the use of a mirror, a literal or the like.
    #[inline(always)]
    pub fn constant(&mut self, heap: &Heap, constant: Ref) -> Option<()> {
        heap.has(constant).then_some(())?;
        // Nothing reads the first word of an object but for its class, so its mark is free.
        if self.mark(heap.slot(constant).start, READ) == 0 {
            self.link(heap, Link::CONSTANT, constant.0, constant);
        }
        Some(())
    }

    #[inline(always)]
    pub fn require(&mut self, condition: Condition) {
        if !self.inputs.conditions.contains(&condition) {
            self.inputs.conditions.push(condition);
        }
    }

    /// Notes that the class of a mirror is used.
    #[inline(always)]
    pub fn ready(&mut self, vm: &Vm, mirror: Ref) -> Option<()> {
        vm.is_ready(mirror).then(|| self.require(Condition::Ready(mirror)))
    }

    /// Notes a plain access, unless the runtime would hear of it.
    #[inline(always)]
    pub fn unwatched(
        &mut self,
        vm: &Vm,
        slot: Slot,
        location: impl Fn() -> LocationId,
        mode: Mode,
    ) -> Option<()> {
        if slot.flags & flags::SHARED == 0 {
            return Some(());
        }
        let (location, watched) = (location(), &vm.running.watched_reads);
        let is_wanted = watched.wants_plain(location, mode);
        // Where such an access is not watched, a longer stretch is to be had.
        self.require(Condition::Watch(location, mode, is_wanted));
        (!is_wanted).then_some(())
    }

    #[inline(always)]
    pub fn read(&mut self, heap: &Heap, object: Ref, word: u32, is_reference: bool) -> Option<()> {
        let slot = heap.slot(object);
        if self.is_fresh(slot) || self.mark(slot.start + word, READ) != 0 {
            return Some(());
        }
        let (number, value) = (self.numbering.number_of(object)?, heap.word(object, word));
        match is_reference {
            true => self.link(heap, number, word, Ref(value)),
            false => self.reads.push((place(number, word), value)),
        }
        Some(())
    }

    /// Nothing may keep the op from writing the whole word, or it must be read too.
    #[inline(always)]
    pub fn write(&mut self, heap: &Heap, object: Ref, word: u32, is_reference: bool) -> Option<()> {
        let slot = heap.slot(object);
        if !self.is_fresh(slot) && self.mark(slot.start + word, WRITTEN) & WRITTEN == 0 {
            self.writes.push((place(self.numbering.number_of(object)?, word), is_reference));
        }
        Some(())
    }

    pub fn take_inputs(&mut self) -> Inputs {
        self.reads.sort_unstable_by_key(|it| it.0);
        let words = self.reads.iter().map(|&(at, value)| ((at >> 32) as Number, at as u32, value));
        let mut inputs = Inputs { words: Words::of(words), ..std::mem::take(&mut self.inputs) };
        inputs.shrink();
        inputs
    }

    /// What the written words hold now: the numbers, and each reference with its holder and word.
    pub fn written(&mut self, heap: &Heap) -> (Words, Vec<(Number, u32, Ref)>) {
        self.writes.sort_unstable_by_key(|it| it.0);
        self.close_gaps(heap);
        let with_values = |are_references: bool| {
            let places = self.writes.iter().filter(move |it| it.1 == are_references);
            places.map(|&(at, _)| {
                let (number, word) = ((at >> 32) as Number, at as u32);
                (number, word, heap.word(self.numbering.object(number), word))
            })
        };
        let references = with_values(true).map(|(number, word, value)| (number, word, Ref(value)));
        (Words::of(with_values(false)), references.collect())
    }

    pub fn bytes(&self) -> usize {
        let lists = bytes_of(&self.marked) + bytes_of(&self.reads) + bytes_of(&self.writes);
        self.numbering.bytes() + self.marks.len() + lists
    }

    /// Counts the numbers that were only read between two near writes to an array as written too.
    /// One long copy is faster than many short ones.
    fn close_gaps(&mut self, heap: &Heap) {
        const LONGEST_GAP: u64 = 32;
        let mut closed = Vec::<(Place, bool)>::with_capacity(self.writes.len());
        for &(at, is_reference) in &self.writes {
            if let Some(&(last, false)) = closed.last()
                && (2..=LONGEST_GAP).contains(&(at - last))
            {
                let object = self.numbering.object((at >> 32) as Number);
                let is_read = |it: Place| self.marks_of(heap.slot(object).start + it as u32) != 0;
                if heap.class_of(object).is_array() && (last + 1..at).all(is_read) {
                    closed.extend((last + 1..at).map(|it| (it, false)));
                }
            }
            closed.push((at, is_reference));
        }
        self.writes = closed;
    }

    #[inline(always)]
    fn marks_of(&self, word: u32) -> u8 {
        let (index, shift) = (word as usize / MARKS_PER_BYTE, word as usize % MARKS_PER_BYTE * 2);
        self.marks[index] >> shift & (READ | WRITTEN)
    }

    /// Returns the marks that the word had.
    #[inline(always)]
    fn mark(&mut self, word: u32, mark: u8) -> u8 {
        let (index, shift) = (word as usize / MARKS_PER_BYTE, word as usize % MARKS_PER_BYTE * 2);
        let byte = self.marks[index];
        if byte == 0 {
            self.marked.push(index as u32);
        }
        self.marks[index] = byte | mark << shift;
        byte >> shift & (READ | WRITTEN)
    }
}

#[inline(always)]
fn place(object: Number, word: u32) -> Place {
    u64::from(object) << 32 | u64::from(word)
}
