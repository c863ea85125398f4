//! Garbage collection before the freeze. After it, encoding a state drops the garbage.

use super::{Heap, Slot, flags};
use crate::header;
use crate::value::Ref;

impl Heap {
    /// Frees all that neither `roots` nor a constant reaches, and closes the gaps in the arena.
    pub fn collect(&mut self, roots: Vec<Ref>) {
        debug_assert!(!self.is_frozen());
        self.adopt_constants();
        let is_live = self.reach_with_constants(roots);

        let mut end = header::STATICS as usize;
        self.allocated.retain(|&object| {
            let slot = &mut self.slots[object.index()];
            if is_live[object.index()] {
                let start = slot.start as usize;
                self.words.copy_within(start..start + slot.size as usize, end);
                slot.start = end as u32;
                end += slot.size as usize;
            } else {
                *slot = Slot::default();
                self.free.push(object);
            }
            is_live[object.index()]
        });
        self.words.truncate(end);
    }

    /// Makes a frozen heap that has never been undone an ordinary one again. Says whether it was frozen.
    pub fn thaw(&mut self) -> bool {
        if self.mark.take().is_none() {
            return false;
        }
        self.saved.clear();
        self.saved_words.clear();
        self.allocated.clear();
        for (address, slot) in (0..).zip(&mut self.slots).filter(|(_, slot)| slot.size != 0) {
            slot.flags &= flags::TRACKED;
            self.words[(slot.start + header::HASH) as usize] &= !header::SHARED_BIT;
            self.allocated.push(Ref(address));
        }
        self.allocated.sort_unstable_by_key(|object| self.slots[object.index()].start);
        true
    }

    /// For each address, whether `roots` or a constant reach it.
    pub fn reach_with_constants(&self, mut roots: Vec<Ref>) -> Vec<bool> {
        let constants = &self.program.constants.lock().objects;
        roots.extend(constants[..self.constants].iter().map(|constant| constant.0));
        self.reach(roots)
    }

    /// For each address, whether `roots` reach it.
    pub fn reach(&self, roots: Vec<Ref>) -> Vec<bool> {
        let mut is_live = vec![false; self.slots.len()];
        is_live[Ref::NULL.index()] = true;
        let mut pending = roots;
        while let Some(object) = pending.pop() {
            if !std::mem::replace(&mut is_live[object.index()], true) {
                let content = self.content(object);
                self.references(object).for_each(|word| {
                    if !is_live[content[word] as usize] {
                        pending.push(Ref(content[word]));
                    }
                });
            }
        }
        is_live
    }
}
