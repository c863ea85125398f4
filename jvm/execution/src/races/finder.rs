//! Finds, as an execution runs, the plain accesses that should be places to switch.
//!
//! It keeps a vector clock for each thread and an epoch for each variable, as FastTrack does
//! (Flanagan and Freund, PLDI 2009). No verdict and no report rests on it. But each race that it
//! names makes a proof larger, so wherever it is unsure it assumes an order.

use rustc_hash::FxHashMap;
use vm::{Event, Lock, Mode, Ref};

use super::conflicts::{AccessKind, SharedAccess};
use crate::assumptions::Site;

/// Threads beyond these share clocks, so that no step costs more for their number.
const CLOCKS: usize = 16;
/// It forgets all variables once it knows of so many.
const MAX_VARIABLES: usize = 1 << 17;

type Clock = [u32; CLOCKS];

#[derive(Clone)]
pub struct RaceFinder {
    clocks: [Clock; CLOCKS],
    /// What the locks and the synchronising accesses of each object have passed on.
    channels: FxHashMap<Ref, Clock>,
    /// Stands for all that natives synchronise on without saying.
    library: Clock,
    /// The last write, and the last reads of two threads.
    variables: FxHashMap<(Ref, u32), [Option<Epoch>; 3]>,
}

#[derive(Clone, Copy)]
struct Epoch {
    site: Site,
    time: u32,
    clock: u8,
    kind: AccessKind,
    is_bulk: bool,
}

impl Default for RaceFinder {
    fn default() -> Self {
        let clocks = std::array::from_fn(|own| std::array::from_fn(|it| u32::from(it == own)));
        let (channels, library, variables) = Default::default();
        Self { clocks, channels, library, variables }
    }
}

impl RaceFinder {
    /// Orders all that has happened before all that will. Accesses that the clock keeps apart are
    /// never both about to run.
    pub fn order_all(&mut self) {
        self.variables.clear();
        self.channels.clear();
    }

    pub fn memory(&self) -> usize {
        self.variables.capacity() * size_of::<((Ref, u32), [Option<Epoch>; 3])>()
            + self.channels.capacity() * size_of::<(Ref, Clock)>()
    }

    /// Takes in an access, and gives an earlier one that races with it.
    pub(crate) fn access(&mut self, new: SharedAccess) -> Option<SharedAccess> {
        let SharedAccess { access, site, kind, is_bulk, .. } = new;
        let (own, is_write) = (usize::from(new.thread) % CLOCKS, access.mode == Mode::Write);
        // An access that is known to race is ordered by the search like a volatile one.
        let is_ordering = kind != AccessKind::Assumed;
        if self.variables.len() >= MAX_VARIABLES {
            self.order_all();
        }
        let (clock, epochs) =
            (self.clocks[own], self.variables.entry((access.object, access.start)).or_default());
        let mut earlier = epochs[..if is_write { 3 } else { 1 }].iter().flatten();
        let racing = earlier
            .find(|it| {
                it.time > clock[usize::from(it.clock)]
                    && (it.kind.is_assumed() || kind.is_assumed())
            })
            .copied();
        let epoch = Some(Epoch { site, time: clock[own], clock: own as u8, kind, is_bulk });
        match epochs[1] {
            _ if is_write => *epochs = [epoch, None, None],
            Some(last) if usize::from(last.clock) != own => {
                *epochs = [epochs[0], epoch, Some(last)]
            }
            _ => epochs[1] = epoch,
        }
        if is_ordering {
            self.receive(own, access.object);
            if is_write {
                self.send(own, Some(access.object));
            }
        }
        let Epoch { site, clock, kind, is_bulk, .. } = racing?;
        // What this race passes on, such as data behind a plain flag, is not a race of its own.
        let theirs = self.clocks[usize::from(clock)];
        join(&mut self.clocks[own], &theirs);
        self.clocks[usize::from(clock)][usize::from(clock)] += 1;
        Some(SharedAccess { site, kind, is_bulk, ..new })
    }

    pub(crate) fn observe(&mut self, thread: usize, event: &Event<'_>) {
        let own = thread % CLOCKS;
        match *event {
            Event::Acquire(lock) => self.receive(own, lock.object()),
            // Using a class is no event, so the end of an initialiser is known to every thread.
            Event::Release(Lock::Initialization(_)) => self.pass_on(own, 0..CLOCKS),
            Event::Release(lock) => self.send(own, Some(lock.object())),
            Event::Start(child) => self.pass_on(own, [child % CLOCKS]),
            // A thread's monitor is released at its start and at its end.
            Event::SeeLife(thread) => self.receive(own, thread),
            Event::Synchronize => {
                join(&mut self.clocks[own], &self.library);
                self.send(own, None);
            }
            _ => {}
        }
    }

    fn receive(&mut self, own: usize, object: Ref) {
        if let Some(sent) = self.channels.get(&object) {
            join(&mut self.clocks[own], sent);
        }
    }

    fn send(&mut self, own: usize, object: Option<Ref>) {
        if let Some(object) = object {
            join(self.channels.entry(object).or_default(), &self.clocks[own]);
        }
        join(&mut self.library, &self.clocks[own]);
        self.clocks[own][own] += 1;
    }

    fn pass_on(&mut self, own: usize, others: impl IntoIterator<Item = usize>) {
        let clock = self.clocks[own];
        others.into_iter().for_each(|other| join(&mut self.clocks[other], &clock));
        self.clocks[own][own] += 1;
    }
}

#[inline]
fn join(clock: &mut Clock, other: &Clock) {
    *clock = std::array::from_fn(|it| clock[it].max(other[it]));
}
