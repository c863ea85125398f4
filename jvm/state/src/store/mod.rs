//! The store, and the order in which it encodes and restores the parts of a state.

mod addresses;
mod checking;
mod forgetting;
mod globals;
mod objects;
mod referrers;
mod relinking;
mod tenuring;
mod threads;
mod views;
mod walk;

use mc_core::StateId;
use mc_core::store::{Maps, Records, States};
use vm::{Ref, State, Vm};
use walk::Extent;

/// The ids of a state's heap and threads.
pub type Parts = smallvec::SmallVec<[u32; 16]>;

/// No record.
const NONE: u32 = u32::MAX;

/// A clone serves a clone of the VM, and shares the stored states and the canonical addresses.
#[derive(Clone)]
pub struct Store {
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

    views: views::LoadedViews,

    walk: walk::Walk,
    /// Counts the objects that encoding has looked at.
    pub work: u64,
    /// Counts the words of the objects that it has hashed.
    pub hashed_words: u64,
    // Buffers, kept for their capacity.
    changes: Vec<(u32, Option<u32>)>,
    parts: Vec<u32>,
    words: Vec<u32>,
}

impl Store {
    /// What a store keeps for each address of the heap.
    pub const BYTES_PER_ADDRESS: usize = size_of::<addresses::Address>();

    /// A store for a VM that has just been frozen. `keeps_output` makes that part of the state.
    pub fn new(vm: &mut Vm, keeps_output: bool) -> Self {
        vm.state.threads.iter_mut().for_each(|thread| thread.stack.untouched = 0);

        Self {
            records: Records::default(),
            maps: Maps::default(),
            states: States::default(),
            addresses: addresses::Addresses::default(),
            loaded: None,
            heap: Maps::EMPTY,
            objects: objects::LoadedObjects::default(),
            threads: Vec::new(),
            globals: globals::LoadedGlobals::new(vm, keeps_output),
            views: views::LoadedViews::default(),
            walk: walk::Walk::default(),
            work: 0,
            hashed_words: 0,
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
        // A new part of the state must be encoded here.
        let State { heap, threads, clock, views, output, base: _ } = &vm.state;
        self.changes.clear();
        self.addresses.cover(heap.address_limit());
        if self.threads.len() < threads.len() {
            self.threads.resize_with(threads.len(), Default::default);
        }
        self.begin_epoch();
        let of_views = self.collect_views(vm, views);
        self.walk.extent =
            self.collect_changed_objects(vm).max(self.collect_roots(vm)).max(of_views);
        if self.walk.extent != Extent::Nothing {
            if self.is_tenuring_due(vm) {
                self.walk.extent = Extent::Tenured;
            }
            self.encode_by_walking(vm);
        }
        if self.walk.extent != Extent::Tenured {
            self.encode_in_place(vm);
        }
        self.encode_views(vm);
        self.encode_globals(*clock, output);

        let mut parts = Parts::new();
        parts.push(self.maps.update(self.heap, &mut self.changes));
        let in_use = threads.iter().rposition(|it| it.is_alive()).map_or(0, |last| last + 1);
        for number in 0..in_use {
            parts.push(self.encode_thread(vm, number));
        }
        parts
    }

    /// Puts the VM in a stored state.
    pub fn restore(&mut self, vm: &mut Vm, state: StateId) {
        vm.state.heap.undo();
        if self.loaded.replace(state) != Some(state) {
            self.states.load(state, &mut self.parts);
            self.changes.clear();
            self.maps.difference(self.heap, self.parts[0], &mut self.changes);
            self.heap = self.parts[0];
            for position in 0..self.changes.len() {
                match self.changes[position] {
                    (globals::KEY, record) => self.load_globals(vm, record),
                    (address, record) => self.load_object(vm, Ref(address), record),
                }
            }
        }
        let State { heap: _, threads, clock, views, output, base: _ } = &mut vm.state;
        self.views.restore(views);
        self.restore_globals(clock, output);
        let count = threads.len().max(self.parts.len() - 1);
        threads.resize_with(count, Default::default);
        self.threads.resize_with(count.max(self.threads.len()), Default::default);
        for number in 0..count {
            self.restore_thread(vm, number, self.parts.get(number + 1).copied().unwrap_or(NONE));
        }
    }

    /// The numbers of the threads of `from` that are not the same in `to`.
    pub fn changed_threads(&self, from: StateId, to: StateId) -> impl Iterator<Item = usize> {
        let [from, to] = [from, to].map(|state| {
            let mut parts = Vec::new();
            self.states.get(state, &mut parts);
            parts
        });
        (0..from.len() - 1).filter(move |&number| to.get(number + 1) != Some(&from[number + 1]))
    }

    pub fn memory(&self) -> usize {
        self.own_memory() + self.shared_memory()
    }

    pub fn own_memory(&self) -> usize {
        self.addresses.memory() + self.objects.referrers.memory()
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
