//! The walk that gives young objects their canonical addresses.
//!
//! It goes breadth first: from the thread objects and the changed base objects, then from each
//! stack in turn. Only objects that have changed or moved, or that point to a moved one, are
//! encoded again.

use super::Store;
use super::addresses::Link;
use crate::{Ref, Vm};

#[derive(Clone, Default)]
pub(super) struct Walk {
    /// Counts encodings, so that marks need no clearing.
    pub epoch: u64,
    /// Whether this encoding has walked. If not, no object has moved.
    pub is_done: bool,
    pub changed: Vec<Ref>,
    /// The objects to look into, and how many of them have been.
    queue: Vec<Ref>,
    visited: usize,
}

impl Store {
    pub(super) fn encode_by_walking(&mut self, vm: &Vm) {
        self.walk.queue.clear();
        self.walk.visited = 0;
        for (number, thread) in vm.threads.iter().enumerate() {
            self.reach(vm, thread.status.object, Link::thread_object(number), true);
        }
        let first_base = self.walk.queue.len();
        self.walk.queue.extend(&self.objects.base);
        let is_new =
            |it: &&Ref| vm.heap.is_base(**it) && self.addresses[**it].record == super::NONE;
        self.walk.queue.extend(self.walk.changed.iter().filter(is_new));
        self.walk.queue[first_base..].sort_unstable();
        self.visit_queue(vm, true);

        for number in 0..vm.threads.len() {
            let mut ordinal = 0;
            for position in 0..self.threads[number].current_roots().len() {
                let object = self.threads[number].current_roots()[position].object;
                let queued = self.walk.queue.len();
                self.reach(vm, object, Link::stack(number, ordinal), false);
                ordinal += (self.walk.queue.len() - queued) as u32;
            }
            self.visit_queue(vm, false);
        }

        let is_vacated = |it: &&Ref| self.addresses[**it].given_in != self.walk.epoch;
        self.changes.extend(self.objects.young.iter().filter(is_vacated).map(|it| (it.0, None)));
        self.work += self.walk.queue.len() as u64;
    }

    /// The address that an object has in the state being encoded.
    #[inline]
    pub(super) fn destination(&self, vm: &Vm, object: Ref) -> Ref {
        if !self.walk.is_done || vm.heap.is_base(object) {
            object
        } else {
            self.addresses[object].destination
        }
    }

    /// Gives an object its address, if this is the first link to it.
    #[inline]
    fn reach(&mut self, vm: &Vm, object: Ref, link: Link, is_anchored: bool) -> Ref {
        if vm.heap.is_base(object) {
            return object;
        }
        let epoch = self.walk.epoch;
        if self.addresses[object].reached_in != epoch {
            let destination = self.addresses.for_link(link, is_anchored, object, vm.program);
            self.addresses[destination].given_in = epoch;
            let known = &mut self.addresses[object];
            (known.reached_in, known.destination) = (epoch, destination);
            self.walk.queue.push(object);
        }
        self.addresses[object].destination
    }

    fn visit_queue(&mut self, vm: &Vm, is_anchored: bool) {
        while let Some(&object) = self.walk.queue.get(self.walk.visited) {
            self.walk.visited += 1;
            let (address, content) = (self.destination(vm, object), vm.heap.content(object));
            let references = vm.heap.references(object);
            let mut differs =
                address != object || self.addresses[object].changed_in == self.walk.epoch;
            references.for_each(|word| {
                let target = Ref(content[word]);
                differs |= self.reach(vm, target, Link::word(address, word), is_anchored) != target;
            });
            if differs {
                let mut words = std::mem::take(&mut self.words);
                words.clear();
                words.extend_from_slice(content);
                references.for_each(|word| words[word] = self.destination(vm, Ref(words[word])).0);
                let record = self.records.intern(&words);
                self.put_record(address, record);
                self.words = words;
            }
        }
    }
}
