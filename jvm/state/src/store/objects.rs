//! Encodes and loads single objects.

use vm::{Ref, Vm};

use super::addresses::{Anchor, Link};
use super::referrers::Referrers;
use super::walk::Extent;
use super::{NONE, Store};

/// The objects that the loaded state's heap map holds.
#[derive(Clone, Default)]
pub(super) struct LoadedObjects {
    /// In order of address.
    pub base: std::collections::BTreeSet<Ref>,
    /// Those that only stacks reach come first, and `loose` counts them.
    pub young: Vec<Ref>,
    pub loose: usize,
    /// They are not among the young ones.
    pub tenured: Vec<Ref>,
    pub referrers: Referrers,
}

impl Store {
    /// The young objects of the loaded state, and its base objects that are not as they were frozen.
    pub fn loaded_objects(&self) -> impl Iterator<Item = Ref> {
        self.objects.base.iter().chain(&self.objects.young).chain(&self.objects.tenured).copied()
    }

    /// Lists the objects that differ from the loaded state. Says which addresses may change,
    /// because a reference to a young object has come or gone.
    pub(super) fn collect_changed_objects(&mut self, vm: &Vm) -> Extent {
        let mut extent = Extent::Nothing;
        for (object, old) in vm.state.heap.changed() {
            let new = vm.state.heap.content(object);
            self.work += 1 + new.len() as u64 / 16;
            if new == old {
                continue;
            }
            self.walk.changed.push(object);
            self.addresses[object].changed_in = self.walk.epoch;
            let mut is_relinked = false;
            let is_anchored = self.is_anchored(vm, object);
            vm.state.heap.references(object).for_each(|word| {
                let (old, new) = (Ref(old[word]), Ref(new[word]));
                if old != new && !(self.is_fixed(vm, old) && self.is_fixed(vm, new)) {
                    is_relinked = true;
                    if is_anchored {
                        self.cut(Link::word(object, word), old);
                    }
                }
            });
            if is_relinked && is_anchored {
                self.walk.relinked.push(object);
                extent = Extent::Relinked;
            } else if is_relinked {
                extent = extent.max(Extent::Loose);
            }
        }
        extent
    }

    /// Whether the loaded state has the object, and reaches it without any stack.
    #[inline]
    pub(super) fn is_anchored(&self, vm: &Vm, object: Ref) -> bool {
        vm.state.heap.is_base(object) || self.addresses[object].anchor >= Anchor::Heap
    }

    /// Whether the object keeps its address, whatever points to it.
    #[inline(always)]
    pub(super) fn is_fixed(&self, vm: &Vm, object: Ref) -> bool {
        vm.state.heap.is_base(object) || self.is_tenured(object)
    }

    /// Encodes the changed objects that the walk leaves out, all of whose references stay.
    pub(super) fn encode_in_place(&mut self, vm: &Vm) {
        for position in 0..self.walk.changed.len() {
            let object = self.walk.changed[position];
            if !self.is_walked(vm, object) && self.addresses[object].reached_in != self.walk.epoch {
                let content = vm.state.heap.content(object);
                self.hashed_words += content.len() as u64;
                let record = self.records.intern(content);
                self.put_record(object, record);
            }
        }
    }

    #[inline]
    pub(super) fn put_record(&mut self, address: Ref, record: u32) {
        let known = &self.addresses[address];
        if record != known.record {
            self.changes.push((address.0, Some(record).filter(|&it| it != known.frozen_record)));
        }
    }

    /// Gives an address the content that the state being restored has for it.
    pub(super) fn load_object(&mut self, vm: &mut Vm, object: Ref, record: Option<u32>) {
        // Another worker may have been the first to use the address.
        self.addresses.cover(object.index() + 1);
        let known = &mut self.addresses[object];
        known.young_words = 0;
        let was_loaded = std::mem::replace(&mut known.record, record.unwrap_or(NONE)) != NONE;
        if vm.state.heap.has(object) && vm.state.heap.is_base(object) {
            if known.frozen_record == NONE {
                known.frozen_record = self.records.intern(vm.state.heap.content(object));
            }
            let content = self.records.get(record.unwrap_or(known.frozen_record), &mut self.words);
            vm.state.heap.overwrite(object, content);
            match record {
                Some(_) if !was_loaded => drop(self.objects.base.insert(object)),
                Some(_) => {}
                None => drop(self.objects.base.remove(&object)),
            }
        } else if let Some(record) = record {
            vm.state.heap.place(
                object,
                self.records.get(record, &mut self.words),
                &mut known.capacity,
            );
            if !was_loaded {
                self.addresses.adopt(object);
                match self.is_tenured(object) {
                    true => self.add_tenured(object),
                    false => self.add_young(object),
                }
            }
        } else if self.is_tenured(object) {
            self.remove_tenured(object);
        } else {
            self.remove_young(object);
        }
        if self.addresses[object].anchor != Anchor::Stack {
            self.objects.referrers.outdate(object);
        }
    }

    fn add_tenured(&mut self, object: Ref) {
        self.addresses[object].position = self.objects.tenured.len() as u32;
        self.objects.tenured.push(object);
    }

    fn remove_tenured(&mut self, object: Ref) {
        let position = self.addresses[object].position;
        self.objects.tenured.swap_remove(position as usize);
        if let Some(&moved) = self.objects.tenured.get(position as usize) {
            self.addresses[moved].position = position;
        }
    }

    fn add_young(&mut self, object: Ref) {
        let mut position = self.objects.young.len();
        self.objects.young.push(object);
        if self.addresses[object].anchor == Anchor::Stack {
            self.put_young(position, self.objects.young[self.objects.loose]);
            position = self.objects.loose;
            self.objects.loose += 1;
        }
        self.put_young(position, object);
    }

    fn remove_young(&mut self, object: Ref) {
        let mut gap = self.addresses[object].position as usize;
        if gap < self.objects.loose {
            self.objects.loose -= 1;
            self.put_young(gap, self.objects.young[self.objects.loose]);
            gap = self.objects.loose;
        }
        let last = self.objects.young.pop().expect("the object is loaded");
        if gap < self.objects.young.len() {
            self.put_young(gap, last);
        }
    }

    fn put_young(&mut self, position: usize, object: Ref) {
        self.objects.young[position] = object;
        self.addresses[object].position = position as u32;
    }
}
