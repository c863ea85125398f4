//! The objects of one execution: a table of slots over one arena of words.
//!
//! Before the freeze the heap is an ordinary collected one. The freeze fixes the addresses of all
//! objects so far, the *base*. From then on the heap logs what it changes, so that a state can be
//! encoded and left again at a cost that follows the change.

mod collect;

mod image;
mod tracking;
mod trial;

use std::ops::Range;

use classfile::descriptor::BasicType;
pub(crate) use image::HeapImage;

use crate::class::ClassRef;
use crate::header;
use crate::program::Program;
use crate::value::Ref;

#[derive(Clone)]
pub struct Heap {
    program: &'static Program,
    words: Vec<u32>,
    slots: Vec<Slot>,
    free: Vec<Ref>,
    /// In order of allocation: every object before the freeze, those since the mark after it.
    allocated: Vec<Ref>,
    /// How many of the program's constants have been copied in.
    constants: usize,
    mark: Option<Mark>,
    /// The objects changed since the mark.
    saved: Vec<Saved>,
    saved_words: Vec<u32>,
    /// The tracked objects that have been written.
    touched: Vec<Ref>,
    /// How much of the arena had been touched when it was last cut back.
    most_words: usize,
}

#[derive(Clone, Copy, Default, serde::Serialize, serde::Deserialize)]
pub struct Slot {
    pub start: u32,
    pub size: u32,
    pub flags: u32,
}

pub mod flags {
    /// More than one thread may reach the object, so the runtime sees the accesses to it.
    pub const SHARED: u32 = 1;
    /// The object must be saved before it is changed.
    pub const CLEAN: u32 = 2;
    /// Those of an unchanged object of the base.
    pub const FROZEN: u32 = SHARED | CLEAN | BASE;
    pub const BASE: u32 = 4;
    /// An observer is to hear of the next write to the object.
    pub const TRACKED: u32 = 8;
}

#[derive(Clone, Copy)]
struct Saved {
    object: Ref,
    flags: u32,
    /// Where its old content is in `saved_words`.
    start: u32,
}

#[derive(Clone, Copy)]
struct Mark {
    words: usize,
    constants: usize,
}

/// The words of an object that hold references.
pub enum References {
    Fields(&'static [u32], &'static [u32]),
    Elements(Range<u32>),
}

impl References {
    #[inline]
    pub fn for_each(&self, mut visit: impl FnMut(usize)) {
        match self {
            Self::Fields(instance, statics) => {
                instance.iter().for_each(|&word| visit(word as usize));
                statics.iter().for_each(|&word| visit(word as usize));
            }
            Self::Elements(words) => words.clone().for_each(|word| visit(word as usize)),
        }
    }
}

/// How many addresses a heap reserves at a time.
const ADDRESS_BLOCK: u32 = 1024;

impl Heap {
    pub fn new(program: &'static Program) -> Self {
        Self {
            program,
            // An empty slot starts at zero, and so reads as zeroes.
            words: vec![0; header::STATICS as usize],
            // With all flags set, null takes the same slow path as a watched object.
            slots: vec![Slot { start: 0, size: 0, flags: !0 }],
            free: Vec::new(),
            allocated: Vec::new(),
            constants: 0,
            mark: None,
            saved: Vec::new(),
            saved_words: Vec::new(),
            touched: Vec::new(),
            most_words: 0,
        }
    }

    #[inline(always)]
    pub fn slot(&self, object: Ref) -> Slot {
        self.slots[object.index()]
    }

    /// Whether a constant has been copied in.
    #[inline(always)]
    pub fn has(&self, constant: Ref) -> bool {
        self.slots.get(constant.index()).is_some_and(|slot| slot.size != 0)
    }

    #[inline(always)]
    pub fn is_shared(&self, object: Ref) -> bool {
        self.slot(object).flags & flags::SHARED != 0
    }

    /// True for null too.
    #[inline(always)]
    pub fn is_base(&self, object: Ref) -> bool {
        self.slot(object).flags & flags::BASE != 0
    }

    #[inline(always)]
    pub fn arena(&self) -> &[u32] {
        &self.words
    }

    /// For writes to objects whose flags are all clear.
    #[inline(always)]
    pub fn arena_mut(&mut self) -> &mut [u32] {
        &mut self.words
    }

    #[inline(always)]
    pub fn word(&self, object: Ref, word: u32) -> u32 {
        self.words[self.slot(object).start as usize + word as usize]
    }

    #[inline]
    pub fn content(&self, object: Ref) -> &[u32] {
        let slot = self.slot(object);
        &self.words[slot.start as usize..][..slot.size as usize]
    }

    /// Whoever stores a reference through this must also call [`Heap::publish`].
    #[inline]
    pub fn content_mut(&mut self, object: Ref) -> &mut [u32] {
        let slot = self.slot(object);
        if slot.flags & (flags::CLEAN | flags::TRACKED) != 0 {
            self.before_first_write(object);
        }
        &mut self.words[slot.start as usize..][..slot.size as usize]
    }

    #[inline]
    pub fn class_of(&self, object: Ref) -> ClassRef {
        self.program.class(self.word(object, header::CLASS))
    }

    #[inline]
    pub fn references(&self, object: Ref) -> References {
        let class = self.class_of(object);
        match class.component {
            Some(component) if component.basic_type == BasicType::Reference => {
                References::Elements(header::ELEMENTS..self.slot(object).size)
            }
            _ if class == self.program.core().class => {
                let mirrored = self.program.class(self.word(object, header::MIRRORED_CLASS));
                let statics = &mirrored.layout.static_references;
                References::Fields(&class.layout.instance_references, statics)
            }
            _ => References::Fields(&class.layout.instance_references, &[]),
        }
    }

    /// A zeroed object.
    #[inline]
    pub fn allocate(&mut self, class_id: u32, size: u32) -> Ref {
        let object = self.free.pop().unwrap_or_else(|| self.reserve());
        let start = self.words.len();
        self.words.resize(start + size as usize, 0);
        self.words[start] = class_id;
        self.slots[object.index()] = Slot { start: start as u32, size, flags: 0 };
        self.allocated.push(object);
        object
    }

    /// Notes that `value` is being stored in `holder`, so that it is shared if the holder is.
    #[inline]
    pub fn publish(&mut self, holder: Ref, value: Ref) {
        if self.is_shared(holder) && !self.is_shared(value) {
            self.share(value);
        }
    }

    /// Marks an object, and all that it reaches, as visible to other threads.
    pub fn share(&mut self, object: Ref) {
        if !self.is_frozen() {
            return;
        }
        let mut pending = smallvec::SmallVec::<[Ref; 16]>::from_slice(&[object]);
        while let Some(object) = pending.pop() {
            if !self.is_shared(object) && !self.is_base(object) {
                self.content_mut(object)[header::HASH as usize] |= header::SHARED_BIT;
                self.slots[object.index()].flags |= flags::SHARED;
                if self.text_of(object).is_none() {
                    let content = self.content(object);
                    self.references(object).for_each(|word| pending.push(Ref(content[word])));
                }
            }
        }
    }

    /// The bytes of a string. They never change, so they never count as shared: reading them would
    /// otherwise be watched whenever any other byte array is written.
    fn text_of(&self, object: Ref) -> Option<Ref> {
        let core = self.program.core();
        let is_string = self.word(object, header::CLASS) == core.string.id;
        is_string.then(|| Ref(self.word(object, core.string_value.word))).filter(|it| !it.is_null())
    }

    fn unshare_text(&mut self, object: Ref) {
        if let Some(text) = self.text_of(object) {
            self.slots[text.index()].flags &= !flags::SHARED;
        }
    }

    /// Copies in the constants that have been made since the last call.
    pub fn adopt_constants(&mut self) {
        let constants = self.program.constants.lock();
        let flags = if self.is_frozen() { flags::FROZEN } else { 0 };
        for (object, content) in &constants.objects[self.constants..] {
            self.make_slot(*object);
            let (start, size) = (self.words.len() as u32, content.len() as u32);
            self.slots[object.index()] = Slot { start, size, flags };
            self.words.extend_from_slice(content);
            if self.is_frozen() {
                self.unshare_text(*object);
            } else {
                self.allocated.push(*object);
            }
        }
        self.constants = constants.objects.len();
    }

    pub fn is_frozen(&self) -> bool {
        self.mark.is_some()
    }

    /// Makes every object part of the base. Each gets its identity hash now, in order of
    /// allocation, so that hashing it later changes no state.
    pub fn freeze(&mut self, mut next_hash: impl FnMut() -> u32) {
        let objects = std::mem::take(&mut self.allocated);
        for &object in &objects {
            let slot = &mut self.slots[object.index()];
            slot.flags = flags::FROZEN | slot.flags & flags::TRACKED;
            let hash = &mut self.words[(slot.start + header::HASH) as usize];
            if *hash == 0 {
                *hash = next_hash();
            }
        }
        objects.into_iter().for_each(|object| self.unshare_text(object));
        self.set_mark();
    }

    /// The older objects that have been written since the mark, each with its content then.
    pub fn changed(&self) -> impl Iterator<Item = (Ref, &[u32])> {
        self.saved.iter().map(|&Saved { object, start, .. }| {
            (object, &self.saved_words[start as usize..][..self.slot(object).size as usize])
        })
    }

    /// The objects that have been written or allocated since the mark.
    pub fn written(&self) -> impl Iterator<Item = Ref> {
        self.saved.iter().map(|saved| saved.object).chain(self.allocated.iter().copied())
    }

    /// Goes back to the mark. The heap then has every constant that a stored state can name,
    /// whichever worker made it.
    pub fn undo(&mut self) {
        let mark = self.mark.expect("only a frozen heap keeps a log");
        for Saved { object, flags, start } in self.saved.drain(..) {
            let slot = &mut self.slots[object.index()];
            let old = &self.saved_words[start as usize..][..slot.size as usize];
            self.words[slot.start as usize..][..old.len()].copy_from_slice(old);
            slot.flags = flags;
        }
        self.saved_words.clear();
        self.free.extend(self.allocated.drain(..).rev());
        self.most_words = self.most_words.max(self.words.len());
        self.words.truncate(mark.words);
        if self.program.constant_count() != mark.constants {
            self.constants = mark.constants;
            self.adopt_constants();
            self.set_mark();
        }
    }

    /// Replaces the content of a base object, just after an undo.
    pub fn overwrite(&mut self, object: Ref, content: &[u32]) {
        let start = self.slot(object).start as usize;
        self.words[start..][..content.len()].copy_from_slice(content);
    }

    /// Puts an object at an address outside the base, just after an undo. `capacity` is the room
    /// that the address has in the arena.
    pub fn place(&mut self, object: Ref, content: &[u32], capacity: &mut u32) {
        self.make_slot(object);
        let size = content.len() as u32;
        if size > *capacity {
            *capacity = size.max(*capacity + *capacity / 2);
            self.slots[object.index()].start = self.words.len() as u32;
            self.words.resize(self.words.len() + *capacity as usize, 0);
            self.set_mark();
        }
        let is_shared = content[header::HASH as usize] & header::SHARED_BIT != 0;
        let slot = &mut self.slots[object.index()];
        slot.size = size;
        slot.flags = flags::CLEAN | if is_shared { flags::SHARED } else { 0 };
        self.overwrite(object, content);
    }

    pub fn address_limit(&self) -> usize {
        self.slots.len()
    }

    pub fn used_words(&self) -> usize {
        self.words.len()
    }

    /// The words allocated or saved since the mark.
    pub fn fresh_words(&self) -> usize {
        self.words.len() - self.mark.map_or(0, |mark| mark.words) + self.saved_words.len()
    }

    /// The words and the objects that a store has yet to take in. Before the freeze there are none.
    #[inline]
    pub fn unsettled(&self) -> (usize, usize) {
        if self.is_frozen() { (self.fresh_words(), self.allocated.len()) } else { (0, 0) }
    }

    pub fn memory(&self) -> usize {
        let arena = self.words.len().max(self.most_words);
        (arena + self.saved_words.capacity() + self.slots.len() * 5) * 4
    }

    fn set_mark(&mut self) {
        self.mark = Some(Mark { words: self.words.len(), constants: self.constants });
    }

    #[inline(never)]
    fn before_first_write(&mut self, object: Ref) {
        self.touch(object);
        if self.slot(object).flags & flags::CLEAN != 0 {
            self.save(object);
        }
    }

    fn save(&mut self, object: Ref) {
        let slot = &mut self.slots[object.index()];
        self.saved.push(Saved { object, flags: slot.flags, start: self.saved_words.len() as u32 });
        self.saved_words
            .extend_from_slice(&self.words[slot.start as usize..][..slot.size as usize]);
        slot.flags &= !flags::CLEAN;
    }

    fn make_slot(&mut self, object: Ref) {
        if self.slots.len() <= object.index() {
            self.slots.resize(object.index() + 1, Slot::default());
        }
    }

    #[cold]
    fn reserve(&mut self) -> Ref {
        let first = self.program.reserve_addresses(ADDRESS_BLOCK);
        self.make_slot(Ref(first + ADDRESS_BLOCK - 1));
        self.free.extend((first + 1..first + ADDRESS_BLOCK).rev().map(Ref));
        Ref(first)
    }
}
