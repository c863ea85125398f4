//! The walk that gives young objects their canonical addresses.
//!
//! It goes breadth first: from the thread objects and the changed base objects, then from each
//! stack in turn. Only objects that have changed or moved, or that point to a moved one, are
//! encoded again. What the first half reaches is *anchored*, and [`super::relinking`] finds the few
//! of those that need a visit.

use vm::{Ref, References, Vm};

use super::addresses::{Anchor, Link};
use super::{NONE, Store};

#[derive(Clone, Default)]
pub(super) struct Walk {
    /// Counts encodings, so that marks need no clearing.
    pub epoch: u32,
    pub extent: Extent,
    pub changed: Vec<Ref>,
    /// The anchored or fixed ones of those in which a reference to a young object has come or gone.
    pub relinked: Vec<Ref>,
    /// The anchored objects that may move.
    pub unsettled: Vec<Ref>,
    /// The objects to look into, and how many of them have been.
    queue: Vec<Ref>,
    visited: usize,
}

impl Walk {
    #[inline]
    pub fn next(&self) -> Option<Ref> {
        self.queue.get(self.visited).copied()
    }
}

/// The young objects that an encoding walks. The others keep their addresses.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Extent {
    #[default]
    Nothing,
    /// Those that only stacks reach.
    Loose,
    /// The unsettled ones too.
    Relinked,
    /// All, even the tenured ones.
    Tenured,
}

/// In [`super::addresses::Address::young_words`]. The first word of an object is no reference.
const KNOWN: u64 = 1;

/// Walking a large array takes as long as one more object for so many words.
const WORDS_OF_AN_OBJECT: u64 = 16;

impl Store {
    #[inline]
    pub(super) fn begin_epoch(&mut self) {
        if self.walk.epoch == u32::MAX {
            self.addresses.clear_marks();
            self.walk.epoch = 0;
        }
        self.walk.epoch += 1;
        self.walk.changed.clear();
        self.walk.relinked.clear();
        self.walk.unsettled.clear();
    }

    pub(super) fn encode_by_walking(&mut self, vm: &Vm) {
        self.walk.queue.clear();
        self.walk.visited = 0;
        match self.walk.extent {
            Extent::Nothing | Extent::Loose => {}
            Extent::Relinked => self.walk_relinked(vm),
            Extent::Tenured => self.walk_tenuring(vm),
        }
        for number in 0..vm.state.threads.len() {
            let mut ordinal = 0;
            for position in 0..self.threads[number].current_roots().len() {
                let object = self.threads[number].current_roots()[position].object;
                let queued = self.walk.queue.len();
                self.reach(vm, object, Link::stack(number, ordinal), Anchor::Stack);
                ordinal += (self.walk.queue.len() - queued) as u32;
            }
            self.visit_queue(vm, Anchor::Stack);
        }
        self.walk_earlier_values(vm);

        let mut changes = std::mem::take(&mut self.changes);
        let vacated =
            self.walked_objects().filter(|&it| self.addresses[it].given_in != self.walk.epoch);
        changes.extend(vacated.map(|it| (it.0, None)));
        self.changes = changes;
    }

    /// An object that a read may still see lives for as long as the variable's own object does.
    fn walk_earlier_values(&mut self, vm: &Vm) {
        /// No thread has this number, so its stack can stand for them.
        const NOBODY: usize = u16::MAX as usize;
        let (mut waiting, mut ordinal) = (self.views.earlier_values(), 0);
        loop {
            let address_of = |object: u32| self.new_address(vm, Ref(object));
            let reached = waiting.extract_if(.., |it| address_of(it.0.object).is_some());
            let mut reached = Vec::from_iter(reached);
            if reached.is_empty() {
                return;
            }
            reached.sort_by_key(|it| (address_of(it.0.object), it.0.offset));
            for (_, object) in reached {
                let queued = self.walk.queue.len();
                self.reach(vm, object, Link::stack(NOBODY, ordinal), Anchor::Stack);
                ordinal += (self.walk.queue.len() - queued) as u32;
            }
            self.visit_queue(vm, Anchor::Stack);
        }
    }

    /// The address that an object has in the state that was last encoded, if that has the object.
    /// The VM must be as it was then.
    pub fn new_address(&self, vm: &Vm, object: Ref) -> Option<Ref> {
        let known = &self.addresses[object];
        match self.is_walked(vm, object) {
            true => (known.reached_in == self.walk.epoch).then_some(known.destination),
            false => (vm.state.heap.is_base(object) || known.record != NONE).then_some(object),
        }
    }

    /// The objects that may have another address in that state than in the loaded one, or none.
    pub fn walked_objects(&self) -> impl Iterator<Item = Ref> {
        let (young, others): (&[Ref], &[Ref]) = match self.walk.extent {
            Extent::Nothing => (&[], &[]),
            Extent::Loose | Extent::Relinked => {
                (&self.objects.young[..self.objects.loose], &self.walk.unsettled)
            }
            Extent::Tenured => (&self.objects.young, &self.objects.tenured),
        };
        young.iter().chain(others).copied()
    }

    /// The first half of a whole walk.
    fn walk_tenuring(&mut self, vm: &Vm) {
        let mut roots = self.tenure(vm);
        roots.extend(&self.objects.base);
        let is_new = |it: &&Ref| vm.state.heap.is_base(**it) && self.addresses[**it].record == NONE;
        roots.extend(self.walk.changed.iter().filter(is_new));
        roots.sort_unstable_by_key(|&it| self.destination(vm, it));
        self.reach_thread_objects(vm);
        self.walk.queue.append(&mut roots);
        self.visit_queue(vm, Anchor::Heap);
    }

    pub(super) fn reach_thread_objects(&mut self, vm: &Vm) {
        for (number, thread) in vm.state.threads.iter().enumerate() {
            self.reach(vm, thread.status.object, Link::thread_object(number), Anchor::Heap);
        }
    }

    /// The address that an object has in the state being encoded.
    #[inline]
    pub(super) fn destination(&self, vm: &Vm, object: Ref) -> Ref {
        if self.is_walked(vm, object) { self.addresses[object].destination } else { object }
    }

    #[inline(always)]
    pub(super) fn is_walked(&self, vm: &Vm, object: Ref) -> bool {
        match self.walk.extent {
            Extent::Nothing => false,
            Extent::Loose | Extent::Relinked => {
                !self.is_anchored(vm, object)
                    || self.addresses[object].unsettled_in == self.walk.epoch
            }
            Extent::Tenured => !vm.state.heap.is_base(object),
        }
    }

    /// Gives an object its address, if this is the first link to it.
    #[inline(always)]
    fn reach(&mut self, vm: &Vm, object: Ref, link: Link, anchor: Anchor) -> Ref {
        if !self.is_walked(vm, object) {
            let known = &self.addresses[object];
            let is_earlier = (anchor, known.anchor) == (Anchor::Heap, Anchor::Heap)
                && self.addresses.precedes(link, known.link);
            if !is_earlier {
                return object;
            }
            self.unsettle(object);
        }
        if self.addresses[object].reached_in != self.walk.epoch {
            let destination = self.addresses.for_link(link, anchor, object, vm.program);
            self.give(object, destination);
            self.walk.queue.push(object);
        }
        self.addresses[object].destination
    }

    #[inline(always)]
    pub(super) fn give(&mut self, object: Ref, destination: Ref) {
        self.addresses[destination].given_in = self.walk.epoch;
        let known = &mut self.addresses[object];
        (known.reached_in, known.destination) = (self.walk.epoch, destination);
    }

    #[inline]
    pub(super) fn visit_queue(&mut self, vm: &Vm, anchor: Anchor) {
        while self.walk.next().is_some() {
            self.visit_next(vm, anchor);
        }
    }

    #[inline]
    pub(super) fn visit_next(&mut self, vm: &Vm, anchor: Anchor) {
        self.walk.visited += 1;
        self.visit(vm, self.walk.queue[self.walk.visited - 1], anchor);
    }

    /// Reaches what an object points to, and encodes it again if need be.
    pub(super) fn visit(&mut self, vm: &Vm, object: Ref, anchor: Anchor) {
        let (address, content) = (self.destination(vm, object), vm.state.heap.content(object));
        self.work += 1 + content.len() as u64 / WORDS_OF_AN_OBJECT;
        let mut words = std::mem::take(&mut self.words);
        words.clear();
        if address != object || self.addresses[object].changed_in == self.walk.epoch {
            words.extend_from_slice(content);
        }
        self.links(vm, object).for_each(|word| {
            let target = Ref(content[word]);
            if vm.state.heap.is_base(target) {
                return;
            }
            let destination = self.reach(vm, target, Link::word(address, word), anchor);
            if destination != target {
                if words.is_empty() {
                    words.extend_from_slice(content);
                }
                words[word] = destination.0;
            }
        });
        if !words.is_empty() {
            self.hashed_words += words.len() as u64;
            let record = self.records.intern(&words);
            self.put_record(address, record);
        }
        self.words = words;
    }

    /// Most references are null or lead into the base, and most objects outlast many walks.
    #[inline]
    pub(super) fn links(&mut self, vm: &Vm, object: Ref) -> Links {
        let is_changed = self.addresses[object].changed_in == self.walk.epoch;
        let known = &mut self.addresses[object];
        if !is_changed && known.young_words != 0 {
            return Links::Few(known.young_words & !KNOWN);
        }
        let (references, content) =
            (vm.state.heap.references(object), vm.state.heap.content(object));
        if content.len() > u64::BITS as usize {
            return Links::Any(references);
        }
        let mut young = 0;
        references.for_each(|word| {
            young |= u64::from(!vm.state.heap.is_base(Ref(content[word]))) << word
        });
        if !is_changed && known.record != NONE {
            known.young_words = young | KNOWN;
        }
        Links::Few(young)
    }
}

/// The words of an object that may point to young ones, in rising order.
pub(super) enum Links {
    /// A bit for each.
    Few(u64),
    Any(References),
}

impl Links {
    #[inline(always)]
    pub fn for_each(&self, mut visit: impl FnMut(usize)) {
        match *self {
            Self::Few(mut bits) => {
                while bits != 0 {
                    visit(bits.trailing_zeros() as usize);
                    bits &= bits - 1;
                }
            }
            Self::Any(ref references) => references.for_each(visit),
        }
    }
}
