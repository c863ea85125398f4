//! The protocols of one execution, in the VM's table.
//!
//! The ledger is an `Object[]` with three elements for each entry: an `int[]`, its target and its
//! thread. Entries about different objects commute, so the search is told only of the object.

use temporal::Position;

use super::ProtocolScope::{self, EachInstance, EachThread, Object};
use crate::{Ref, Vm};

const KEY: &str = "protocols";
const SCOPES: [ProtocolScope; 3] = [Object, EachThread, EachInstance];

/// Looking for dead objects walks the whole heap, so a shorter ledger is left alone.
const FIRST_SWEEP: usize = 8;

/// A sequence of calls, or a declaration from which such sequences start.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Entry {
    pub protocol: u32,
    pub scope: ProtocolScope,
    /// The object that is called, or the mirror of a declaration for each instance.
    pub target: Ref,
    /// Null, unless this is the sequence of one thread.
    pub thread: Ref,
    /// `None` for a declaration.
    pub position: Option<Position>,
}

impl Entry {
    pub fn is_about_the_same_as(&self, other: &Entry) -> bool {
        *self == Entry { position: self.position, ..*other }
            && self.position.is_some() == other.position.is_some()
    }

    fn words(&self) -> [i32; 3] {
        [self.protocol as i32, self.scope as i32, self.position.map_or(-1, u32::cast_signed)]
    }
}

impl Vm {
    pub(super) fn ledger(&self) -> impl Iterator<Item = Entry> {
        let ledger = self.table_get(KEY);
        let length = if ledger.is_null() { 0 } else { self.array_length(ledger) };
        (0..length).step_by(3).map(move |at| {
            let [words, target, thread] = [0, 1, 2].map(|i| self.element::<Ref>(ledger, at + i));
            let [protocol, scope, position] = [0, 1, 2].map(|i| self.element::<i32>(words, i));
            let (scope, position) = (SCOPES[scope as usize], position.try_into().ok());
            Entry { protocol: protocol as u32, scope, target, thread, position }
        })
    }

    /// Adds an entry, or moves on the one that is about the same.
    pub(super) fn record_in_ledger(&mut self, entry: Entry) {
        let known = self.ledger().position(|known| known.is_about_the_same_as(&entry));
        if let Some(index) = known {
            let words = self.element(self.table_get(KEY), 3 * index);
            return self.set_element(words, 2, entry.words()[2]);
        }
        let mut entries = Vec::from_iter(self.ledger());
        if entries.len() >= FIRST_SWEEP && entries.len().is_power_of_two() {
            self.forget_the_dead(&mut entries);
        }
        entries.push(entry);
        self.write_ledger(&entries);
    }

    pub(super) fn strike_from_ledger(&mut self, entry: Entry) {
        let others = self.ledger().filter(|known| !known.is_about_the_same_as(&entry));
        self.write_ledger(&Vec::from_iter(others));
    }

    pub(crate) fn withdraw_protocols(&mut self) {
        self.table_put(KEY, Ref::NULL);
    }

    fn write_ledger(&mut self, entries: &[Entry]) {
        let row = |entry: &Entry| [self.new_array_from(&entry.words()), entry.target, entry.thread];
        let elements = Vec::from_iter(entries.iter().flat_map(row));
        let ledger = self.new_array_from(&elements);
        self.table_put(KEY, ledger);
    }

    /// Drops what is complete and can get no further call, so that a loop which makes new objects
    /// has finitely many states. That changes no behaviour, whichever thread does it.
    fn forget_the_dead(&mut self, entries: &mut Vec<Entry>) {
        self.table_put(KEY, Ref::NULL);
        let mut roots = self.roots();
        for depth in 0..self.stack.frames.len() {
            self.stack.for_each_reference(depth, |object| roots.push(object));
        }
        let is_live = self.heap.reach_with_constants(roots);
        entries.retain(|entry| {
            let has_caller = entry.thread.is_null() || self.is_thread_alive(entry.thread);
            is_live[entry.target.index()] && has_caller || !self.is_complete(entry)
        });
    }
}
