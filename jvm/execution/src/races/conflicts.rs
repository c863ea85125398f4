//! Compares the accesses of the transitions out of one state.
//!
//! If two plain accesses can race at all, some state has both threads about to make them, each in
//! its next transition. So this test depends on the state alone, and loses nothing to state
//! matching. Two accesses that can run one right after the other are ordered by nothing, so every
//! race found this way is real.

use std::ops::Deref;

use vm::{Access, Location, Lock, Mode, Order, Program, Ref, Vm, header};

use crate::assumptions::{Assumption, Assumptions, Refinement, Site};

/// The accesses of all transitions since it was last cleared.
#[derive(Clone, Default)]
pub struct Accesses(Vec<SharedAccess>);

/// An access, with what the race check needs to know about it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct SharedAccess {
    pub access: Access,
    pub thread: u16,
    pub site: Site,
    pub lock: Option<Lock>,
    pub kind: AccessKind,
    /// It covers more than one array element at once.
    pub is_bulk: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum AccessKind {
    /// Plain, and assumed not to race.
    Assumed,
    /// Plain, and a place to switch threads. A race on it is reported, unless it is a library's
    /// deliberate one.
    Switch { is_reported: bool },
    /// Volatile or the like.
    Synchronizing,
    /// Inside an atomic block or an atomic region.
    Atomic,
    /// Either of the last two, or the taking of a lock, and assumed to meet nothing that it
    /// conflicts with. Its site has some callers too.
    Uncontended,
    /// Part of an addition under this monitor, or of an atomic one if that is null. It is assumed to
    /// meet only its like, and its site is that of the whole addition.
    Addition { monitor: Ref },
}

impl AccessKind {
    /// Whether no other thread is taken to be about to make a conflicting access.
    pub fn is_assumed(self) -> bool {
        matches!(self, Self::Assumed | Self::Uncontended)
    }
}

/// What taking a lock is to the race check.
pub(crate) fn access_to_lock(vm: &Vm, lock: Ref) -> Access {
    let start = header::MONITOR * 4;
    Access {
        object: lock,
        start,
        end: start + 1,
        location: vm.class_of(lock).elements,
        mode: Mode::Write,
        order: Order::Volatile,
        element_size: 0,
        value_type: None,
    }
}

/// Whether a conflict is a race to tell the user of.
pub fn is_reported(pair: [SharedAccess; 2]) -> bool {
    pair.iter().all(|it| matches!(it.kind, AccessKind::Switch { .. } | AccessKind::Synchronizing))
        && pair.iter().any(|it| it.kind == AccessKind::Switch { is_reported: true })
}

impl Accesses {
    #[inline]
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// Visits the pairs of accesses by different threads that overlap, of which one writes and one
    /// is plain, and which are not both under the lock that both transitions begin by taking.
    pub fn for_each_conflict(&mut self, mut visit: impl FnMut([SharedAccess; 2])) {
        /// So few are compared faster than sorted.
        const FEW: usize = 32;
        let is_write = |it: &&SharedAccess| it.access.mode == Mode::Write;
        let may_conflict = match self.len() {
            ..=FEW => (self.iter().filter(is_write))
                .any(|write| self.iter().any(|other| write.conflicts_with(other))),
            _ => self.iter().any(SharedAccess::is_plain) && self.iter().any(|it| is_write(&it)),
        };
        if !may_conflict {
            return;
        }
        self.sort_and_deduplicate();
        for (position, &first) in self.iter().enumerate() {
            for &second in self[position + 1..].iter().take_while(|it| first.overlaps(it)) {
                if first.conflicts_with(&second) {
                    visit(if first.thread < second.thread {
                        [first, second]
                    } else {
                        [second, first]
                    });
                }
            }
        }
    }

    /// Takes out all but the first so many.
    pub fn split_off(&mut self, kept: usize) -> Self {
        Self(self.0.split_off(kept.min(self.len())))
    }

    pub fn append(&mut self, other: &mut Self) {
        self.0.append(&mut other.0);
    }

    pub(crate) fn push(&mut self, new: SharedAccess) {
        self.0.push(new);
    }

    /// Adds an access, merged with a recent one if it repeats or continues that.
    pub(crate) fn merge(&mut self, new: SharedAccess) {
        const RECENT: usize = 8;
        const LONG: usize = 4096;
        for old in self.0.iter_mut().rev().take(RECENT) {
            let (earlier, access) = (&mut old.access, new.access);
            if (earlier.object, earlier.mode, earlier.location)
                == (access.object, access.mode, access.location)
                && (old.site, old.thread, old.lock, old.kind)
                    == (new.site, new.thread, new.lock, new.kind)
                && access.start <= earlier.end
                && earlier.start <= access.end
            {
                (earlier.start, earlier.end) =
                    (earlier.start.min(access.start), earlier.end.max(access.end));
                old.is_bulk |= new.is_bulk;
                return;
            }
        }
        if self.len() == self.0.capacity() && self.len() >= LONG {
            self.sort_and_deduplicate();
            self.0.reserve(self.0.len());
        }
        self.0.push(new);
    }

    /// By object, then by offset.
    fn sort_and_deduplicate(&mut self) {
        self.0.sort_unstable();
        self.0.dedup();
    }
}

impl Deref for Accesses {
    type Target = [SharedAccess];

    #[inline]
    fn deref(&self) -> &[SharedAccess] {
        &self.0
    }
}

impl SharedAccess {
    fn is_plain(&self) -> bool {
        !matches!(self.kind, AccessKind::Synchronizing | AccessKind::Atomic)
    }

    fn is_addition(&self) -> bool {
        matches!(self.kind, AccessKind::Addition { .. })
    }

    fn overlaps(&self, other: &Self) -> bool {
        let (one, other) = (&self.access, &other.access);
        one.object == other.object && one.start < other.end && other.start < one.end
    }

    pub fn conflicts_with(&self, other: &Self) -> bool {
        self.overlaps(other)
            && self.thread != other.thread
            && (self.access.mode == Mode::Write || other.access.mode == Mode::Write)
            && (self.is_plain() || other.is_plain())
            && !(self.is_addition() && self.kind == other.kind)
            && (self.lock.is_none() || self.lock != other.lock)
    }
}

impl Assumptions {
    /// Makes the uncontended ones among these accesses contended, and says whether there are any.
    /// They may order the others, which then only seem to race.
    pub fn learn_contention(&mut self, conflicts: &[[SharedAccess; 2]]) -> bool {
        let mut met = conflicts.iter().flatten().filter(|it| it.kind == AccessKind::Uncontended);
        met.clone().for_each(|made| self.refine(Refinement::Contended(made.site)));
        met.next().is_some()
    }

    /// Refines what a conflict refutes. Says whether both accesses were places to switch already.
    pub fn learn_race(&mut self, program: &Program, pair: [SharedAccess; 2]) -> bool {
        // Whether they race shows once the addition takes its monitor as any other block does.
        if pair.iter().any(SharedAccess::is_addition) {
            for made in pair.iter().filter(|made| made.is_addition()) {
                self.refine(Refinement::OrderedAddition(made.site));
            }
            return false;
        }
        for made in pair.iter().filter(|made| made.kind != AccessKind::Atomic) {
            if made.is_bulk && self.include(Assumption::ATOMIC_COPIES) {
                self.refine(Refinement::Invalidated(Assumption::ATOMIC_COPIES));
            }
            if made.kind == AccessKind::Assumed {
                let location = made.access.location;
                self.refine(match program.location(location) {
                    Location::Field(_) => Refinement::RacyField(location),
                    Location::Elements(_) => Refinement::RacyElement(location, made.site),
                });
            }
        }
        pair.iter().all(|made| made.kind != AccessKind::Assumed)
    }
}
