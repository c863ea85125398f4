//! The protocols of one execution, in the VM's table.
//!
//! They are an `Object[]` with three elements for each entry: an `int[]`, its target and its
//! thread. Entries about different objects commute, so the search is told only of the object.

use temporal::{Position, Protocol};
use vm::frame_flags::ANNOUNCED;
use vm::{Ref, Vm};

use super::ProtocolScope::{EachInstance, EachThread, Object};
use super::{ProtocolScope, Protocols};

const KEY: &str = "protocols";
const SCOPES: [ProtocolScope; 3] = [Object, EachThread, EachInstance];

/// Looking for dead objects walks the whole heap, so fewer entries are left alone.
const FIRST_SWEEP: usize = 8;

/// A sequence of calls, or a declaration from which such sequences start.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Entry {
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
    pub fn all(vm: &Vm) -> impl Iterator<Item = Self> {
        let entries = vm.table_get(KEY);
        let length = if entries.is_null() { 0 } else { vm.array_length(entries) };
        (0..length).step_by(3).map(move |at| {
            let [words, target, thread] = [0, 1, 2].map(|i| vm.raw_element::<Ref>(entries, at + i));
            let [protocol, scope, position] = [0, 1, 2].map(|i| vm.raw_element::<i32>(words, i));
            let (scope, position) = (SCOPES[scope as usize], position.try_into().ok());
            Self { protocol: protocol as u32, scope, target, thread, position }
        })
    }

    pub fn remove_all(vm: &mut Vm) {
        vm.table_put(KEY, Ref::NULL);
    }

    fn write_all(vm: &mut Vm, entries: &[Self]) {
        let row = |entry: &Self| [vm.new_array_from(&entry.words()), entry.target, entry.thread];
        let elements = Vec::from_iter(entries.iter().flat_map(row));
        let array = vm.new_array_from(&elements);
        vm.table_put(KEY, array);
    }

    fn is_about_the_same_as(&self, other: &Self) -> bool {
        *self == Self { position: self.position, ..*other }
            && self.position.is_some() == other.position.is_some()
    }

    fn words(&self) -> [i32; 3] {
        [self.protocol as i32, self.scope as i32, self.position.map_or(-1, u32::cast_signed)]
    }
}

impl Protocols {
    /// Declaring the same again does nothing.
    pub fn declare(&self, vm: &mut Vm, protocol: u32, scope: ProtocolScope, target: Ref) {
        let position = (scope == Object).then_some(Protocol::START);
        let entry = Entry { protocol, scope, target, thread: Ref::NULL, position };
        if !Entry::all(vm).any(|known| known.is_about_the_same_as(&entry)) {
            self.record(vm, entry);
        }
    }

    /// The sequences that a call would be part of, those that would start with it included.
    pub fn sequences(
        &self,
        vm: &Vm,
        object: Ref,
        name: &str,
        is_called_by_user: impl Fn() -> bool,
    ) -> Vec<Entry> {
        let (mut sequences, mut new) = (Vec::new(), Vec::new());
        for entry in Entry::all(vm) {
            let is_declaration = entry.position.is_none();
            let thread = if entry.scope == EachThread { vm.current_thread() } else { Ref::NULL };
            let applies = match entry.scope {
                EachInstance if is_declaration => {
                    vm.is_instance(object, vm.mirrored_class(entry.target))
                        && (!vm.class_of(object).is_system || is_called_by_user())
                }
                _ => entry.target == object && (is_declaration || entry.thread == thread),
            };
            let protocol = self.automaton(&entry);
            if applies && protocol.mentions(name) && !is_within_call(vm, object, protocol) {
                let position = entry.position.or(Some(Protocol::START));
                let list = if is_declaration { &mut new } else { &mut sequences };
                list.push(Entry { target: object, thread, position, ..entry });
            }
        }
        for entry in new {
            if !sequences.iter().any(|known| known.is_about_the_same_as(&entry)) {
                sequences.push(entry);
            }
        }
        sequences
    }

    /// Keeps a sequence that has moved on, unless the next call would start it again as it is.
    pub fn advance(&self, vm: &mut Vm, moved: Entry) {
        let would_start_anew = match moved.scope {
            Object => false,
            EachThread => true,
            EachInstance => !vm.class_of(moved.target).is_system,
        };
        if would_start_anew && moved.position == Some(Protocol::START) && self.is_complete(&moved) {
            let others =
                Vec::from_iter(Entry::all(vm).filter(|it| !it.is_about_the_same_as(&moved)));
            Entry::write_all(vm, &others);
        } else {
            self.record(vm, moved);
        }
    }

    /// Adds an entry, or moves on the one that is about the same.
    fn record(&self, vm: &mut Vm, entry: Entry) {
        let known = Entry::all(vm).position(|known| known.is_about_the_same_as(&entry));
        if let Some(index) = known {
            let words = vm.raw_element(vm.table_get(KEY), 3 * index);
            return vm.raw_set_element(words, 2, entry.words()[2]);
        }
        let mut entries = Vec::from_iter(Entry::all(vm));
        if entries.len() >= FIRST_SWEEP && entries.len().is_power_of_two() {
            self.forget_the_dead(vm, &mut entries);
        }
        entries.push(entry);
        Entry::write_all(vm, &entries);
    }

    /// Drops what is complete and can get no further call, so that a loop which makes new objects
    /// has finitely many states. That changes no behaviour, whichever thread does it.
    fn forget_the_dead(&self, vm: &mut Vm, entries: &mut Vec<Entry>) {
        Entry::remove_all(vm);
        let (mut roots, stack) = (vm.roots(), &vm.running.stack);
        for depth in 0..stack.frames.len() {
            stack.for_each_reference(depth, |object| roots.push(object));
        }
        let is_live = vm.state.heap.reach_with_constants(roots);
        entries.retain(|entry| {
            let has_caller = entry.thread.is_null() || vm.is_thread_alive(entry.thread);
            is_live[entry.target.index()] && has_caller || !self.is_complete(entry)
        });
    }
}

/// Whether the running thread is in a call on the object that the protocol has counted.
fn is_within_call(vm: &Vm, object: Ref, protocol: &Protocol) -> bool {
    let stack = &vm.running.stack;
    stack.frames.iter().enumerate().any(|(depth, frame)| {
        // A model may have handed the call over to a static method of another name.
        let method = frame.body.method;
        frame.flags & ANNOUNCED != 0
            && stack.first_argument_at(depth - 1) == Some(object)
            && (method.is_static() || protocol.mentions(method.name))
    })
}
