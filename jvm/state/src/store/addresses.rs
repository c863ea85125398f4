//! Canonical addresses: one for each path from a root (Musuvathi and Dill).
//!
//! A small change to the heap leaves most paths, and so most addresses, as they were.

use std::cmp::Ordering;
use std::sync::Arc;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use mc_core::store::{Column, Names};
use vm::{Program, Ref};

use super::NONE;

/// The last link of a path: an object's canonical address and one of its words, or a root.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Link(u32, u32);

impl Link {
    const NONE: Self = Self(0, 0);

    pub fn word(holder: Ref, word: usize) -> Self {
        Self(holder.0, word as u32)
    }

    pub fn thread_object(thread: usize) -> Self {
        Self(0, thread as u32 + 1)
    }

    /// For the link of an anchored object. That of a thread's object has none.
    pub fn holder(self) -> Option<Ref> {
        (self.0 != 0).then_some(Ref(self.0))
    }

    pub fn tenured(ordinal: u32) -> Self {
        Self(u32::MAX - (1 << 16), ordinal)
    }

    /// The n-th object that a thread's stack is the first to reach.
    pub fn stack(thread: usize, ordinal: u32) -> Self {
        Self(u32::MAX - thread as u32, ordinal)
    }
}

/// What a young object's address depends on.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Anchor {
    /// It is no canonical address, but that of the base or of a new object.
    None,
    /// Its path starts on a stack.
    Stack,
    /// Its path holds whatever the stacks do.
    Heap,
    Tenured,
}

/// What the store knows about one address.
#[derive(Clone, Copy)]
pub(super) struct Address {
    /// For a canonical address, the link that it stands for, once this worker has asked for it.
    pub link: Link,
    pub anchor: Anchor,
    /// For an anchored object, the links between it and a thread's object or a fixed one.
    depth: u32,
    /// The content in the loaded state; `NONE` if it is absent, or a base object as it was frozen.
    pub record: u32,
    /// A bit for each word of that content which points to a young object, and the lowest bit to
    /// say that they are known.
    pub young_words: u64,
    /// For a base object that has been overwritten, the content it was frozen with.
    pub frozen_record: u32,
    /// For a young object, its room in the arena and its place in the list of loaded ones.
    pub capacity: u32,
    pub position: u32,
    /// The encoding that last found the object here changed.
    pub changed_in: u32,
    /// The encoding that last found that the anchored object here may move.
    pub unsettled_in: u32,
    /// The encoding whose walk last reached the object here, and the address that it gave it.
    pub reached_in: u32,
    pub destination: Ref,
    /// The encoding whose walk last gave this address to an object.
    pub given_in: u32,
}

#[derive(Clone)]
pub(super) struct Addresses {
    all: Vec<Address>,
    by_link: Names,
    /// The link, the anchor and the depth of each canonical address, for the workers that meet it
    /// in a state before they meet its link.
    origins: Arc<Column<[AtomicU32; 4]>>,
}

impl Default for Addresses {
    fn default() -> Self {
        Self { all: Vec::new(), by_link: Names::default(), origins: Arc::new(Column::sparse()) }
    }
}

impl Addresses {
    /// The canonical address for the end of a link. `current` is where that object is now.
    #[inline]
    pub fn for_link(&mut self, link: Link, anchor: Anchor, current: Ref, program: &Program) -> Ref {
        if self[current].link == link {
            return current;
        }
        self.look_up(link, anchor, program)
    }

    #[inline(never)]
    fn look_up(&mut self, link: Link, anchor: Anchor, program: &Program) -> Ref {
        let holder = link.holder().filter(|_| anchor == Anchor::Heap);
        let depth = holder.map_or(0, |it| self[it].depth + 1);
        let address = Ref(self.by_link.name([link.0, link.1], || {
            let address = program.reserve_addresses(1);
            let origin =
                self.origins.at(address).iter().zip([link.0, link.1, anchor as u32, depth]);
            origin.for_each(|(cell, word)| cell.store(word, Relaxed));
            address
        }));
        self.cover(address.index() + 1);
        let known = &mut self[address];
        (known.link, known.anchor, known.depth) = (link, anchor, depth);
        address
    }

    /// For a canonical address that another worker may have made.
    #[inline]
    pub fn adopt(&mut self, address: Ref) {
        const ANCHORS: [Anchor; 4] = [Anchor::None, Anchor::Stack, Anchor::Heap, Anchor::Tenured];
        if self[address].link == Link::NONE {
            let [holder, word, anchor, depth] =
                self.origins.at(address.0).each_ref().map(|it| it.load(Relaxed));
            let known = &mut self[address];
            (known.link, known.anchor, known.depth) =
                (Link(holder, word), ANCHORS[anchor as usize], depth);
        }
    }

    /// The order in which a whole walk visits the objects at two anchored or fixed addresses.
    #[inline]
    pub fn order(&self, mut first: Ref, mut second: Ref) -> Ordering {
        loop {
            let (one, other) = (&self[first], &self[second]);
            if one.depth != other.depth {
                return one.depth.cmp(&other.depth);
            } else if one.depth == 0 {
                let rank = |address: Ref, known: &Address| match known.anchor {
                    Anchor::Heap => (0, known.link.1),
                    _ => (1, address.0),
                };
                return rank(first, one).cmp(&rank(second, other));
            } else if one.link.0 == other.link.0 {
                return one.link.1.cmp(&other.link.1);
            }
            (first, second) = (Ref(one.link.0), Ref(other.link.0));
        }
    }

    /// Whether a whole walk follows one link to an anchored object before another.
    #[inline]
    pub fn precedes(&self, first: Link, second: Link) -> bool {
        match (first.holder(), second.holder()) {
            (Some(one), Some(other)) if one != other => self.order(one, other).is_lt(),
            _ => (first.0, first.1) < (second.0, second.1),
        }
    }

    /// For when the count of encodings starts over.
    #[cold]
    pub fn clear_marks(&mut self) {
        for it in &mut self.all {
            (it.changed_in, it.unsettled_in, it.reached_in, it.given_in) = (0, 0, 0, 0);
        }
    }

    #[inline]
    pub fn cover(&mut self, limit: usize) {
        const UNUSED: Address = Address {
            link: Link::NONE,
            anchor: Anchor::None,
            depth: 0,
            record: NONE,
            young_words: 0,
            frozen_record: NONE,
            capacity: 0,
            position: 0,
            changed_in: 0,
            unsettled_in: 0,
            reached_in: 0,
            destination: Ref::NULL,
            given_in: 0,
        };
        if self.all.len() < limit {
            self.all.resize(limit, UNUSED);
        }
    }

    pub fn memory(&self) -> usize {
        self.all.len() * size_of::<Address>()
    }

    pub fn shared_memory(&self) -> usize {
        // An origin takes about as much as a name.
        2 * self.by_link.memory()
    }
}

impl std::ops::Index<Ref> for Addresses {
    type Output = Address;

    #[inline]
    fn index(&self, address: Ref) -> &Address {
        &self.all[address.index()]
    }
}

impl std::ops::IndexMut<Ref> for Addresses {
    #[inline]
    fn index_mut(&mut self, address: Ref) -> &mut Address {
        &mut self.all[address.index()]
    }
}
