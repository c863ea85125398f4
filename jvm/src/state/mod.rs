//! Stores and restores the states of a frozen VM, without loss.
//!
//! A state is a vector of a heap and the threads. The heap is a map from address to content that
//! holds only the base objects which differ from their frozen content, and the live *young*
//! objects, those allocated since. A young object's address comes from the path by which a walk
//! first reaches it, so allocation order and garbage leave no mark.
//!
//! The store remembers which state the VM was last restored to. Encoding and restoring both work
//! from the difference to that state, and encoding leaves the VM as it is.

mod addresses;
mod forgetting;
mod globals;
mod objects;
mod threads;
mod walk;

use mc_core::StateId;
use mc_core::store::{Maps, Records, States};

use crate::Vm;
use walk::Extent;

/// The ids of a state's heap and threads.
pub(crate) type Parts = smallvec::SmallVec<[u32; 16]>;

/// No record.
const NONE: u32 = u32::MAX;

/// A clone serves a clone of the VM, and shares the stored states and the canonical addresses.
#[derive(Clone)]
pub(crate) struct Store {
    records: Records,
    maps: Maps,
    states: States,
    addresses: addresses::Addresses,

    // The state that the VM was last restored to.
    loaded: Option<StateId>,
    heap: u32,
    objects: objects::LoadedObjects,
    threads: Vec<threads::LoadedThread>,
    globals: globals::LoadedGlobals,

    walk: walk::Walk,
    /// Counts the objects that encoding has looked at.
    pub work: u64,
    // Buffers, kept for their capacity.
    changes: Vec<(u32, Option<u32>)>,
    parts: Vec<u32>,
    words: Vec<u32>,
}

impl Store {
    /// What a store keeps for each address of the heap.
    pub const BYTES_PER_ADDRESS: usize = size_of::<addresses::Address>();

    /// A store for a VM that has just been frozen.
    pub fn new(vm: &mut Vm) -> Self {
        vm.threads.iter_mut().for_each(|thread| thread.stack.untouched = 0);
        vm.machines.forget_states();
        Self {
            records: Records::default(),
            maps: Maps::default(),
            states: States::default(),
            addresses: addresses::Addresses::default(),
            loaded: None,
            heap: Maps::EMPTY,
            objects: objects::LoadedObjects::default(),
            threads: Vec::new(),
            globals: globals::LoadedGlobals::new(vm),
            walk: walk::Walk::default(),
            work: 0,
            changes: Vec::new(),
            parts: Vec::new(),
            words: Vec::new(),
        }
    }

    /// The id of the state that the VM is in. No thread may be running.
    pub fn save(&mut self, vm: &Vm) -> StateId {
        let parts = self.encode(vm);
        self.states.intern(&parts)
    }

    /// What [`Store::save`] would store, which is equal exactly for equal states.
    pub fn encode(&mut self, vm: &Vm) -> Parts {
        self.changes.clear();
        self.addresses.cover(vm.heap.address_limit());
        if self.threads.len() < vm.threads.len() {
            self.threads.resize_with(vm.threads.len(), Default::default);
        }
        self.walk.extent = self.collect_changed_objects(vm).max(self.collect_roots(vm));
        if self.walk.extent != Extent::Nothing {
            self.encode_by_walking(vm);
        }
        if self.walk.extent != Extent::All {
            self.encode_in_place(vm);
        }
        self.encode_globals(vm);

        let mut parts = Parts::new();
        parts.push(self.maps.update(self.heap, &mut self.changes));
        let in_use = vm.threads.iter().rposition(|it| it.is_alive()).map_or(0, |last| last + 1);
        for number in 0..in_use {
            parts.push(self.encode_thread(vm, number));
        }
        parts
    }

    /// Puts the VM in a stored state.
    pub fn restore(&mut self, vm: &mut Vm, state: StateId) {
        vm.heap.undo();
        if self.loaded.replace(state) != Some(state) {
            self.states.get(state, &mut self.parts);
            self.changes.clear();
            self.maps.difference(self.heap, self.parts[0], &mut self.changes);
            self.heap = self.parts[0];
            for position in 0..self.changes.len() {
                match self.changes[position] {
                    (globals::KEY, record) => self.load_globals(vm, record),
                    (address, record) => self.load_object(vm, crate::Ref(address), record),
                }
            }
        }
        self.restore_globals(vm);
        let count = vm.threads.len().max(self.parts.len() - 1);
        vm.threads.resize_with(count, Default::default);
        self.threads.resize_with(count.max(self.threads.len()), Default::default);
        for number in 0..count {
            self.restore_thread(vm, number, self.parts.get(number + 1).copied().unwrap_or(NONE));
        }
    }

    pub fn own_memory(&self) -> usize {
        self.addresses.memory()
    }

    /// That of all clones together.
    pub fn shared_memory(&self) -> usize {
        let tables = self.records.memory() + self.maps.memory() + self.states.memory();
        tables + self.addresses.shared_memory()
    }

    pub fn is_nearly_full(&self) -> bool {
        self.records.is_nearly_full() || self.maps.is_nearly_full() || self.states.is_nearly_full()
    }
}

#[inline]
fn push_wide(words: &mut Vec<u32>, value: u64) {
    words.extend([value as u32, (value >> 32) as u32]);
}

#[inline]
fn wide(words: &[u32]) -> u64 {
    u64::from(words[1]) << 32 | u64::from(words[0])
}
