//! Remembers enough of the accesses of a replay to tell which write a stale read has missed, and
//! what has failed to order the two. It also listens where the narration skips.

use std::collections::VecDeque;

use classfile::descriptor::BasicType;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use vm::{
    Access, CodePlace, Event, Location, LocationId, Lock, Mode, Order, Ref, Value, Variable, Vm,
    widen,
};

use super::MAX_SLOTS;
use crate::focus::Focus;
use crate::naming::{Datum, Slot};

/// So many are kept of a variable's writes, of a thread's signals, and of the stale reads.
const MAX_WRITES: usize = 10;
const MAX_SIGNALS: usize = 16;
const MAX_STALE_READS: usize = 64;
/// A write is followed to so many of the objects that it shares.
const MAX_PUBLISHED: usize = 256;

#[derive(Clone, Default)]
pub(crate) struct Memory {
    pub stale_reads: Vec<Staleness>,
    /// The thread whose weak compare-and-set has failed for no reason.
    pub weak_failure: Option<Ref>,
    /// The locations with an access in another mode than that of their declaration.
    pub with_access_modes: FxHashSet<LocationId>,
    accesses: u64,
    writes: FxHashMap<Slot, VecDeque<Made>>,
    /// For each object, the write that has shared it.
    publications: FxHashMap<Ref, Made>,
    signals: FxHashMap<Ref, VecDeque<Signal>>,
    /// The locks that each thread has taken since the first step, and still holds.
    locks: FxHashMap<Ref, SmallVec<[Ref; 2]>>,
}

/// An access, with the value that it has written or seen.
#[derive(Clone)]
pub(crate) struct Made {
    /// It rises with time.
    serial: u64,
    pub thread: Ref,
    pub access: Access,
    pub value: Datum,
    /// The innermost frames in focus.
    pub places: SmallVec<[CodePlace; 2]>,
    pub locks: SmallVec<[Ref; 2]>,
}

/// A read that has seen another thread's write, in modes that do not synchronise.
#[derive(Clone)]
pub(crate) struct Signal {
    pub write: Made,
    pub read_order: Order,
}

#[derive(Clone)]
pub(crate) struct Staleness {
    pub read: Made,
    pub latest: Datum,
    pub missed: Missed,
    /// By this the reader has learnt of something that the writer did no earlier than that write.
    pub signal: Option<Signal>,
}

#[derive(Clone)]
pub(crate) enum Missed {
    Write(Made),
    /// The variable was written while its object was unshared, and this write has shared that.
    Publication(Made),
    Unknown,
}

impl Memory {
    pub fn observe(&mut self, vm: &Vm, event: &Event<'_>, focus: Focus) {
        match *event {
            Event::Access { access, value } => self.add_access(vm, focus, access, value),
            Event::StaleRead { access, value, latest } => {
                self.add_stale(vm, focus, access, value, latest)
            }
            Event::Acquire(Lock::Monitor(lock) | Lock::Library(lock)) => {
                let held = self.locks.entry(vm.current_thread()).or_default();
                held.extend((!held.contains(&lock)).then_some(lock));
            }
            Event::Release(Lock::Monitor(lock) | Lock::Library(lock)) => {
                self.locks.entry(vm.current_thread()).or_default().retain(|it| *it != lock);
            }
            Event::Phrase(_) if vm.state.views.failed_weakly.contains(&vm.current_thread().0) => {
                self.weak_failure.get_or_insert_with(|| vm.current_thread());
            }
            _ => {}
        }
    }

    /// Whether memory holds another value than the write that ran last has stored. Writes that
    /// nothing orders may take effect in either order.
    pub fn is_last_write_overtaken(&self, slot: Slot, held: u64) -> bool {
        self.writes.get(&slot).and_then(VecDeque::back).is_some_and(|it| it.value.1 != held)
    }

    fn add_access(&mut self, vm: &Vm, focus: Focus, access: Access, written: Option<u64>) {
        self.accesses += 1;
        let Some(variable) = Variable::of_access(vm, access) else { return };
        let declared = match vm.program.location(access.location) {
            Location::Field(field) => field.order(),
            Location::Elements(_) => Order::Plain,
        };
        if access.order != declared {
            self.with_access_modes.insert(access.location);
        }
        let (slot, of) = ((access.object, access.start), variable.basic_type());
        match written {
            Some(value) => self.add_write(vm, self.made(vm, focus, access, (of, widen(of, value)))),
            // A native stores what it does not tell.
            None if access.mode == Mode::Write && access.order == Order::Plain => {
                self.writes.remove(&slot);
            }
            None => self.add_signal(vm.current_thread(), access, variable.raw_read(vm)),
        }
    }

    fn add_write(&mut self, vm: &Vm, write: Made) {
        if self.writes.len() + self.publications.len() >= MAX_SLOTS {
            self.writes.clear();
            self.publications.clear();
        }
        if let (BasicType::Reference, bits) = write.value {
            let published = unshared_from(vm, Ref::from_register(bits));
            self.publications.extend(published.into_iter().map(|it| (it, write.clone())));
        }
        push_within(self.writes.entry(write.slot()).or_default(), write, MAX_WRITES);
    }

    fn add_signal(&mut self, reader: Ref, read: Access, seen: u64) {
        let Some(write) = self.write_of((read.object, read.start), seen) else { return };
        if write.thread != reader && !(write.access.order.releases() && read.order.acquires()) {
            let signal = Signal { write: write.clone(), read_order: read.order };
            let signals = self.signals.entry(reader).or_default();
            signals.retain(|it| it.write.slot() != signal.write.slot());
            push_within(signals, signal, MAX_SIGNALS);
        }
    }

    fn add_stale(&mut self, vm: &Vm, focus: Focus, access: Access, seen: u64, latest: u64) {
        let Some(of) = Variable::of_access(vm, access).map(Variable::basic_type) else { return };
        let (read, latest) =
            (self.made(vm, focus, access, (of, widen(of, seen))), widen(of, latest));
        // The event of the access has been taken for a read of the latest write.
        let signals = self.signals.entry(read.thread).or_default();
        signals.retain(|it| it.write.slot() != read.slot());

        let is_known = self.writes.contains_key(&read.slot());
        let missed = match self.write_of(read.slot(), latest) {
            Some(write) => Missed::Write(write.clone()),
            None => match self.publications.get(&access.object) {
                Some(write) if !is_known || access.mode == Mode::Write => {
                    Missed::Publication(write.clone())
                }
                _ => Missed::Unknown,
            },
        };
        let signal = missed.write().and_then(|missed| {
            let mut signals = self.signals[&read.thread].iter().rev();
            let is_later =
                |it: &&Signal| it.write.thread == missed.thread && it.write.serial >= missed.serial;
            signals.find(is_later).cloned()
        });
        self.add_signal(read.thread, access, read.value.1);
        if !self.stale_reads.iter().any(|it| it.read.is_repeated_by(&read)) {
            if self.stale_reads.len() == MAX_STALE_READS {
                self.stale_reads.remove(0);
            }
            self.stale_reads.push(Staleness { read, latest: (of, latest), missed, signal });
        }
    }

    /// The last write of a value, before the access that is being made.
    fn write_of(&self, slot: Slot, value: u64) -> Option<&Made> {
        let mut writes = self.writes.get(&slot)?.iter().rev();
        writes.find(|it| it.value.1 == value && it.serial < self.accesses)
    }

    fn made(&self, vm: &Vm, focus: Focus, access: Access, value: Datum) -> Made {
        let thread = vm.current_thread();
        let places = focus.places(vm);
        let locks = self.locks.get(&thread).cloned().unwrap_or_default();
        Made { serial: self.accesses, thread, access, value, places, locks }
    }
}

impl Made {
    pub fn slot(&self) -> Slot {
        (self.access.object, self.access.start)
    }

    fn is_repeated_by(&self, other: &Self) -> bool {
        let key = |it: &Self| {
            let place = it.places.first().map(|place| (place.method.id, place.bytecode_offset));
            (it.thread, it.slot(), it.value.1, place)
        };
        key(self) == key(other)
    }
}

impl Missed {
    pub fn write(&self) -> Option<&Made> {
        match self {
            Self::Write(write) | Self::Publication(write) => Some(write),
            Self::Unknown => None,
        }
    }
}

fn push_within<T>(queue: &mut VecDeque<T>, item: T, limit: usize) {
    if queue.len() == limit {
        queue.pop_front();
    }
    queue.push_back(item);
}

/// The objects that become shared if this one does.
fn unshared_from(vm: &Vm, root: Ref) -> FxHashSet<Ref> {
    let (mut pending, mut found) = (vec![root], FxHashSet::default());
    while let Some(object) = pending.pop().filter(|_| found.len() < MAX_PUBLISHED) {
        if !object.is_null() && !vm.is_shared(object) && found.insert(object) {
            let content = vm.state.heap.content(object);
            vm.state.heap.references(object).for_each(|word| pending.push(Ref(content[word])));
        }
    }
    found
}
