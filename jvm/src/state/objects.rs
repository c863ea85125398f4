//! Encodes and loads single objects.

use super::{NONE, Store};
use crate::{Ref, Vm};

/// The objects that the loaded state's heap map holds.
#[derive(Clone, Default)]
pub(super) struct LoadedObjects {
    /// In order of address.
    pub base: std::collections::BTreeSet<Ref>,
    pub young: Vec<Ref>,
}

impl Store {
    /// The young objects of the loaded state, and its base objects that are not as they were frozen.
    pub fn loaded_objects(&self) -> impl Iterator<Item = Ref> {
        self.objects.base.iter().chain(&self.objects.young).copied()
    }

    /// Lists the objects that differ from the loaded state. Says whether a reference to a young
    /// object has come or gone, so that addresses may change.
    pub(super) fn collect_changed_objects(&mut self, vm: &Vm) -> bool {
        self.walk.epoch += 1;
        self.walk.changed.clear();
        let mut is_reshaped = false;
        for (object, old) in vm.heap.changed() {
            let new = vm.heap.content(object);
            self.work += 1 + new.len() as u64 / 16;
            if new == old {
                continue;
            }
            self.walk.changed.push(object);
            self.addresses[object].changed_in = self.walk.epoch;
            if !is_reshaped {
                let is_young = |word: u32| !vm.heap.is_base(Ref(word));
                vm.heap.references(object).for_each(|word| {
                    is_reshaped |=
                        old[word] != new[word] && (is_young(old[word]) || is_young(new[word]));
                });
            }
        }
        is_reshaped
    }

    /// Encodes the changed objects when every object keeps its address.
    pub(super) fn encode_in_place(&mut self, vm: &Vm) {
        for position in 0..self.walk.changed.len() {
            let object = self.walk.changed[position];
            let record = self.records.intern(vm.heap.content(object));
            self.put_record(object, record);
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
        let was_loaded = std::mem::replace(&mut known.record, record.unwrap_or(NONE)) != NONE;
        if vm.heap.has(object) && vm.heap.is_base(object) {
            if known.frozen_record == NONE {
                known.frozen_record = self.records.intern(vm.heap.content(object));
            }
            let content = self.records.get(record.unwrap_or(known.frozen_record), &mut self.words);
            vm.heap.overwrite(object, content);
            match record {
                Some(_) if !was_loaded => drop(self.objects.base.insert(object)),
                Some(_) => {}
                None => drop(self.objects.base.remove(&object)),
            }
        } else if let Some(record) = record {
            vm.heap.place(object, self.records.get(record, &mut self.words), &mut known.capacity);
            if !was_loaded {
                known.position = self.objects.young.len() as u32;
                self.objects.young.push(object);
            }
        } else {
            let position = known.position;
            self.objects.young.swap_remove(position as usize);
            if let Some(&moved) = self.objects.young.get(position as usize) {
                self.addresses[moved].position = position;
            }
        }
    }
}
