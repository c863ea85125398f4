//! Garbage collection, for the executions that store no state. Encoding one drops the garbage.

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

    /// For a frozen heap: frees what has been allocated since the mark, unless `roots` or an older
    /// object reach it. It costs nothing for the older objects that have not changed.
    pub fn collect_young(&mut self, roots: Vec<Ref>) {
        /// It is set only while this runs.
        const LIVE: u32 = 1 << 31;
        let mark = self.mark.expect("the heap is frozen");

        let is_young =
            |slot: Slot| slot.start as usize >= mark.words && slot.flags & flags::BASE == 0;
        let mut pending = roots;
        let follow = |heap: &Self, object: Ref, pending: &mut Vec<Ref>| {
            let content = heap.content(object);
            heap.references(object).for_each(|word| pending.push(Ref(content[word])));
        };
        self.saved.iter().for_each(|saved| follow(self, saved.object, &mut pending));
        while let Some(object) = pending.pop() {
            let slot = &mut self.slots[object.index()];
            if is_young(*slot) && slot.flags & LIVE == 0 {
                slot.flags |= LIVE;
                follow(self, object, &mut pending);
            }
        }

        // The constants that have come since the mark lie among the young objects.
        let constants = self.program.constants.lock();
        let mut constants =
            constants.objects[mark.constants..self.constants].iter().map(|it| it.0).peekable();
        let mut end = mark.words;
        let mut slide = |slot: &mut Slot| {
            let start = std::mem::replace(&mut slot.start, end as u32) as usize;
            self.words.copy_within(start..start + slot.size as usize, end);
            end += slot.size as usize;
        };
        self.allocated.retain(|&object| {
            let Slot { start, flags, .. } = self.slots[object.index()];
            while let Some(constant) = constants.next_if(|it| self.slots[it.index()].start < start)
            {
                slide(&mut self.slots[constant.index()]);
            }
            let slot = &mut self.slots[object.index()];
            if flags & LIVE == 0 {
                *slot = Slot::default();
                self.free.push(object);
            } else {
                slot.flags &= !LIVE;
                slide(slot);
            }
            flags & LIVE != 0
        });
        constants.for_each(|constant| slide(&mut self.slots[constant.index()]));
        self.most_words = self.most_words.max(self.words.len());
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
        roots.extend(self.constants());
        self.reach(roots)
    }

    /// The constants that have been copied in. Which those are, and their order, depend on what
    /// other executions have done.
    pub fn constants(&self) -> Vec<Ref> {
        let constants = &self.program.constants.lock().objects;
        constants[..self.constants].iter().map(|constant| constant.0).collect()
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
