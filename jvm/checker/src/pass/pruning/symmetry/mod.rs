//! Thread symmetry: of the states that differ only in which thread is where, one stands for all.
//!
//! Threads are *symmetric* if they have just started, and their objects are equal but for name and
//! id. The state in which that is seen gets a marker, which makes it *canonical*. The marker lists
//! the threads, the objects that each owns, and the other places that point to those, the *symmetry
//! breakers*. From then on the threads are sorted after each move, while names, ids and symmetry
//! breakers stay where they are. Since the first state was symmetric, each arrangement of a
//! canonical state can really be reached.
//!
//! All arrangements behave alike until somebody reads a name, an id, a hash or a symmetry breaker.
//! A state in which that must happen next is *split* into its arrangements, so no assumption can
//! fail. A thread that holds the symmetric threads' objects, as `main` does to join them, is put
//! off for as long as a persistent set allows.

mod canonical;
mod discovery;
mod marker;
mod order;
mod paths;
mod rearranging;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32};

use execution::{Name, SymmetryBreakers, has_member};
use marker::Marker;
use mc_core::pruning::{self, ActorSet, Ended};
use rearranging::Arrangement;
use rustc_hash::FxHashMap;
use vm::Ref;

#[derive(Default)]
pub(super) struct Symmetry {
    history: Arc<History>,
    /// That of the state being expanded, or an empty one.
    marker: Marker,
    /// The lasting name of each owned object.
    names: Vec<u64>,
    /// How the threads were sorted after each move out of that state.
    arrangements: Vec<Arrangement>,
    /// For an owned object of the base, the objects of the base that may point to it.
    referrers: FxHashMap<Ref, Vec<Ref>>,
    /// Those of canonical states, by this worker.
    expansions: u64,
    early_splits: u64,
}

#[derive(Default)]
struct History {
    has_canonicalized: AtomicBool,
    failures: AtomicU32,
}

#[derive(Clone, Copy)]
pub(super) struct Mover {
    thread: usize,
    /// It tells the symmetric threads apart, and is none. So its move stands for no other.
    is_exact: bool,
    /// Having waited for one of these ends, it has waited for another in the next arrangement.
    pub unknown_ends: Ended,
}

impl Symmetry {
    pub fn fork(&self) -> Self {
        Self { history: Arc::clone(&self.history), ..Self::default() }
    }

    /// For a thread that has just moved.
    pub fn mover(&self, thread: usize, breakers: &SymmetryBreakers) -> Mover {
        let is_holder = has_member(self.marker.holders, thread);
        let is_exact =
            self.marker.position_of(thread).is_none() && (is_holder || breakers.is_broken);
        Mover { thread, is_exact, unknown_ends: if is_exact { 0 } else { self.marker.own_ends } }
    }

    pub fn end_of(&self, thread: usize) -> Ended {
        self.marker.position_of(thread).map_or(0, |position| self.marker.members[position].end)
    }

    /// The threads that make this one's move in some arrangement, itself included.
    pub fn counterparts_of(&self, thread: usize) -> impl Iterator<Item = usize> {
        let group = self.marker.position_of(thread).map(|it| self.marker.members[it].group);
        let members = self.marker.members.iter().filter(move |it| Some(it.group) == group);
        members.map(|it| it.thread).chain(group.is_none().then_some(thread))
    }

    /// The accesses of a move, as `counterpart` makes it, under lasting names.
    pub fn as_made_by<'a>(
        &self,
        accesses: &'a [(pruning::Access, Ended)],
        mover: Mover,
        counterpart: usize,
        buffer: &'a mut Vec<(pruning::Access, Ended)>,
    ) -> &'a [(pruning::Access, Ended)] {
        if self.marker.members.is_empty() {
            return accesses;
        }
        buffer.clear();
        for &(access, ended) in accesses {
            let ended = ended & !mover.unknown_ends;
            let Some(place) = Name::Owned.number_in(access.object) else {
                buffer.push((access, ended));
                continue;
            };
            let (owner, slot) = self.marker.owner_of(place);
            // Another thread's object may be that of any member of its group.
            let may_own = |it: &&marker::Member| match owner.thread == mover.thread {
                true => it.thread == counterpart,
                false if mover.is_exact => it.thread == owner.thread,
                false => it.group == owner.group,
            };
            for member in self.marker.members.iter().filter(may_own) {
                let object = self.names[member.owned.start + slot];
                buffer.push((pruning::Access { object, ..access }, ended));
            }
        }
        buffer
    }

    /// The numbers that threads have in the successor at this position.
    pub fn renumber(&self, successor: usize, threads: ActorSet) -> ActorSet {
        let Some(arrangement) = self.arrangements.get(successor) else { return threads };
        let bit = |position: usize| 1 << self.marker.members[position].thread;
        let places = arrangement.iter().enumerate();
        let moved = places.filter(|&(_, &from)| threads & bit(from.into()) != 0);
        moved.fold(threads & !self.marker.threads(), |set, (to, _)| set | bit(to))
    }
}
