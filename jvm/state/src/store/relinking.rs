//! Walks only those anchored objects whose first path a transition may have changed.
//!
//! The addresses of the loaded state are a tree of first paths, and two paths compare alike in every
//! state. So it is enough to mend that tree. What hangs below a link that is gone is *unsettled*,
//! and is looked for again from the objects that point to it. A new link takes over an object, and
//! with it all that hangs below, only if it makes an earlier path. The objects are visited in the
//! order of a whole walk, so each gets the address that a whole walk would give it.

use vm::{Ref, Vm};

use super::addresses::{Anchor, Link};
use super::{NONE, Store};

impl Store {
    /// For a link of the loaded state that no longer leads to `object`.
    #[inline]
    pub(super) fn cut(&mut self, link: Link, object: Ref) {
        if self.addresses[object].link == link && self.addresses[object].record != NONE {
            self.unsettle(object);
        }
    }

    #[inline]
    pub(super) fn unsettle(&mut self, object: Ref) {
        let epoch = self.walk.epoch;
        if std::mem::replace(&mut self.addresses[object].unsettled_in, epoch) != epoch {
            self.walk.unsettled.push(object);
        }
    }

    pub(super) fn walk_relinked(&mut self, vm: &Vm) {
        self.unsettle_cut_off(vm);
        let cut_off = self.walk.unsettled.len();
        let mut holders = std::mem::take(&mut self.walk.relinked);
        self.add_referrers(vm, 0, &mut holders);
        holders.retain(|&it| self.addresses[it].unsettled_in != self.walk.epoch);
        holders.sort_unstable_by(|&a, &b| self.addresses.order(a, b));

        self.reach_thread_objects(vm);
        for holder in holders.drain(..) {
            while self.walk.next().is_some_and(|next| {
                self.addresses.order(self.addresses[next].destination, holder).is_lt()
            }) {
                self.visit_next(vm, Anchor::Heap);
            }
            self.visit_in_place(vm, holder);
        }
        self.visit_queue(vm, Anchor::Heap);

        // What points to an object that was taken over has to name its new address.
        let taken_over = &self.walk.unsettled[cut_off..];
        holders.extend(taken_over.iter().filter_map(|&it| self.addresses[it].link.holder()));
        self.add_referrers(vm, cut_off, &mut holders);
        holders.drain(..).for_each(|holder| self.visit_in_place(vm, holder));
        self.walk.relinked = holders;
        self.work += self.walk.unsettled.len() as u64;
    }

    /// Extends the objects whose links were cut to all that hang below them.
    fn unsettle_cut_off(&mut self, vm: &Vm) {
        for number in 0..self.threads.len() {
            let loaded = self.threads[number].loaded_object();
            if vm.state.threads.get(number).is_none_or(|it| it.status.object != loaded) {
                self.cut(Link::thread_object(number), loaded);
            }
        }
        let mut position = 0;
        while let Some(&holder) = self.walk.unsettled.get(position) {
            position += 1;
            let content = vm.state.heap.content(holder);
            let links = self.links(vm, holder);
            links.for_each(|word| self.cut(Link::word(holder, word), Ref(content[word])));
        }
    }

    /// Visits an object that keeps its address, unless it does not or has been visited.
    fn visit_in_place(&mut self, vm: &Vm, holder: Ref) {
        let (known, epoch) = (&self.addresses[holder], self.walk.epoch);
        if known.reached_in != epoch && known.unsettled_in != epoch {
            self.give(holder, holder);
            self.visit(vm, holder, Anchor::Heap);
        }
    }

    /// Adds those of the unsettled objects from a position on, but for the links that name them.
    fn add_referrers(&mut self, vm: &Vm, first: usize, holders: &mut Vec<Ref>) {
        if first < self.walk.unsettled.len() {
            self.update_referrers(vm);
            let targets = self.walk.unsettled[first..].iter();
            holders.extend(targets.flat_map(|&it| self.objects.referrers.of(it)));
        }
    }

    /// This counts as no work, since its cost depends on the states that were loaded before.
    fn update_referrers(&mut self, vm: &Vm) {
        while let Some(holder) = self.objects.referrers.take_stale() {
            let record = self.addresses[holder].record;
            if record == NONE {
                continue;
            }
            // The transition may have changed what the heap holds.
            let content = self.records.get(record, &mut self.words);
            vm.state.heap.references(holder).for_each(|word| {
                let target = Ref(content[word]);
                let known = &self.addresses[target];
                if known.anchor == Anchor::Heap && known.link != Link::word(holder, word) {
                    self.objects.referrers.add(holder, target);
                }
            });
        }
    }
}
