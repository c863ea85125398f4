//! The walk that gives young objects their canonical addresses.
//!
//! It goes breadth first: from the thread objects and the changed base objects, then from each
//! stack in turn. Only objects that have changed or moved, or that point to a moved one, are
//! encoded again. The first half is left out if it would find what it did for the loaded state.

use vm::{Ref, References, Vm};

use super::addresses::{Anchor, Link};
use super::{NONE, Store};

#[derive(Clone, Default)]
pub(super) struct Walk {
    /// Counts encodings, so that marks need no clearing.
    pub epoch: u64,
    pub extent: Extent,
    pub changed: Vec<Ref>,
    /// The objects to look into, and how many of them have been.
    queue: Vec<Ref>,
    visited: usize,
}

/// The young objects that an encoding walks. The others keep their addresses.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Extent {
    #[default]
    Nothing,
    /// Those that only stacks reach.
    Loose,
    All,
    /// The tenured ones too.
    Tenured,
}

/// In [`super::addresses::Address::young_words`]. The first word of an object is no reference.
const KNOWN: u64 = 1;

/// Walking a large array takes as long as one more object for so many words.
const WORDS_OF_AN_OBJECT: u64 = 16;

impl Store {
    pub(super) fn encode_by_walking(&mut self, vm: &Vm) {
        self.walk.queue.clear();
        self.walk.visited = 0;
        let mut walked = self.objects.loose;
        if self.walk.extent >= Extent::All {
            self.walk_anchored(vm);
            walked = self.objects.young.len();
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
        let is_vacated = |it: &&Ref| self.addresses[**it].given_in != self.walk.epoch;
        let vacated = self.objects.young[..walked].iter().chain(self.walked_tenured());
        changes.extend(vacated.filter(is_vacated).map(|it| (it.0, None)));
        self.changes = changes;
        self.work += self.walk.queue.len() as u64;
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
        let loaded = match self.walk.extent {
            Extent::Nothing => 0,
            Extent::Loose => self.objects.loose,
            Extent::All | Extent::Tenured => self.objects.young.len(),
        };
        self.objects.young[..loaded].iter().chain(self.walked_tenured()).copied()
    }

    fn walked_tenured(&self) -> &[Ref] {
        if self.walk.extent == Extent::Tenured { &self.objects.tenured } else { &[] }
    }

    fn walk_anchored(&mut self, vm: &Vm) {
        let is_tenuring = self.walk.extent == Extent::Tenured;
        let tenured = if is_tenuring { self.tenure(vm) } else { Vec::new() };
        for (number, thread) in vm.state.threads.iter().enumerate() {
            self.reach(vm, thread.status.object, Link::thread_object(number), Anchor::Heap);
        }
        let mut queue = std::mem::take(&mut self.walk.queue);
        let first_root = queue.len();
        queue.extend(&self.objects.base);
        queue.extend(self.objects.holders.iter().filter(|_| !is_tenuring));
        let is_new = |it: &&Ref| match vm.state.heap.is_base(**it) {
            true => self.addresses[**it].record == NONE,
            false => !is_tenuring && self.is_tenured(**it) && !self.objects.holders.contains(it),
        };
        queue.extend(self.walk.changed.iter().filter(is_new));
        queue.extend(tenured);
        match is_tenuring {
            true => queue[first_root..].sort_unstable_by_key(|&it| self.destination(vm, it)),
            false => queue[first_root..].sort_unstable(),
        }
        self.walk.queue = queue;
        self.visit_queue(vm, Anchor::Heap);
    }

    /// The address that an object has in the state being encoded.
    #[inline]
    pub(super) fn destination(&self, vm: &Vm, object: Ref) -> Ref {
        if self.is_walked(vm, object) { self.addresses[object].destination } else { object }
    }

    #[inline(always)]
    fn is_walked(&self, vm: &Vm, object: Ref) -> bool {
        match self.walk.extent {
            Extent::Nothing => false,
            Extent::Loose => !self.is_anchored(vm, object),
            Extent::All => !self.is_fixed(vm, object),
            Extent::Tenured => !vm.state.heap.is_base(object),
        }
    }

    /// Gives an object its address, if this is the first link to it.
    #[inline(always)]
    fn reach(&mut self, vm: &Vm, object: Ref, link: Link, anchor: Anchor) -> Ref {
        if !self.is_walked(vm, object) {
            return object;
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

    fn visit_queue(&mut self, vm: &Vm, anchor: Anchor) {
        while let Some(&object) = self.walk.queue.get(self.walk.visited) {
            self.walk.visited += 1;
            let (address, content) = (self.destination(vm, object), vm.state.heap.content(object));
            self.work += content.len() as u64 / WORDS_OF_AN_OBJECT;
            let is_changed = self.addresses[object].changed_in == self.walk.epoch;
            let links = self.links(vm, object, is_changed);
            let mut differs = address != object || is_changed;
            links.for_each(|word| {
                let target = Ref(content[word]);
                differs |= self.reach(vm, target, Link::word(address, word), anchor) != target;
            });
            if differs {
                let mut words = std::mem::take(&mut self.words);
                words.clear();
                words.extend_from_slice(content);
                links.for_each(|word| words[word] = self.destination(vm, Ref(words[word])).0);
                self.hashed_words += words.len() as u64;
                let record = self.records.intern(&words);
                self.put_record(address, record);
                self.words = words;
            }
        }
    }

    /// Most references are null or lead into the base, and most objects outlast many walks.
    #[inline]
    fn links(&mut self, vm: &Vm, object: Ref, is_changed: bool) -> Links {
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

/// The words of an object that may point to young ones.
enum Links {
    /// A bit for each.
    Few(u64),
    Any(References),
}

impl Links {
    #[inline(always)]
    fn for_each(&self, mut visit: impl FnMut(usize)) {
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
