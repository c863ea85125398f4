//! Serves the searches that keep no states, or only hashes of them.

use mc_core::StateId;
use mc_core::store::Maps;
use vm::{Ref, Vm};
use xxhash_rust::xxh3::xxh3_64;

use super::walk::Extent;
use super::{NONE, Store};

impl Store {
    /// Drops all states, and returns the new id of the frozen one, which was `initial`.
    ///
    /// Canonical addresses stay, so that a state keeps its fingerprint.
    pub fn forget(&mut self, vm: &mut Vm, initial: StateId) -> StateId {
        self.restore(vm, initial);
        let new = Self::new(vm, self.globals.keeps_output);
        let old = std::mem::replace(self, new);
        (self.addresses, self.walk, self.work) = (old.addresses, old.walk, old.work);
        self.addresses.cover(vm.state.heap.address_limit());
        for address in 0..vm.state.heap.address_limit() {
            self.addresses[Ref(address as u32)].frozen_record = NONE;
        }
        self.save(vm)
    }

    /// A hash of a state's content, in which no id of a record has a part.
    pub fn fingerprint(&mut self, vm: &mut Vm, state: StateId) -> u64 {
        self.restore(vm, state);
        self.changes.clear();
        self.maps.difference(Maps::EMPTY, self.heap, &mut self.changes);
        self.changes.sort_unstable();
        let mut words = std::mem::take(&mut self.words);
        words.clear();
        for &(address, record) in &self.changes {
            words.push(address);
            record.into_iter().for_each(|record| self.records.append(record, &mut words));
        }
        // Outside an encoding, no object is on its way to another address.
        self.walk.extent = Extent::Nothing;
        for (number, thread) in vm.state.threads.iter().enumerate().filter(|it| it.1.is_alive()) {
            let depth = thread.stack.frames.len();
            words.push(number as u32);
            self.push_status(vm, &thread.status, depth, &mut words);
            (0..depth).for_each(|depth| self.push_frame(vm, &thread.stack, depth, 0, &mut words));
        }
        self.work += words.len() as u64 / 16;
        let hash = xxh3_64(bytemuck::cast_slice(&words));
        self.words = words;
        hash
    }
}
