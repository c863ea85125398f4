//! Thread symmetry: of the states that differ only in which like thread is where, one stands for all.
//!
//! Threads are alike if they have just started, and their objects are equal but for name and id.
//! The state in which that is seen is *folded*: it gets a marker that lists the threads, the objects
//! that each owns, and the other places that point to those, the *telltales*. From then on the
//! threads are sorted after each move, while names, ids and telltales stay where they are. Since the
//! first state was symmetric, each arrangement of a folded state can really be reached.
//!
//! All arrangements behave alike until somebody reads a name, an id, a hash or a telltale. A state
//! in which that must happen next is *unfolded* into its arrangements, so no assumption can fail. A
//! thread that holds the like threads' objects, as `main` does to join them, is put off for as long
//! as a persistent set allows.

mod discovery;
mod folding;
mod marker;
mod order;
mod paths;
mod rearranging;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32};

use mc_core::pruning::{self, ActorSet, Ended};
use rustc_hash::FxHashMap;

use super::effects::Name;
use crate::check::Access;
use crate::{Ref, Vm};
pub(in crate::check) use folding::LIKE_THREADS;
use marker::Marker;
use rearranging::Arrangement;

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
    /// Those of folded states, by this worker.
    expansions: u64,
    early_unfoldings: u64,
}

#[derive(Default)]
struct History {
    has_folded: AtomicBool,
    failed_folds: AtomicU32,
}

/// What tells like threads apart, for the turn that is running.
#[derive(Clone, Default)]
pub(super) struct Telltales {
    pub owned: Vec<Ref>,
    /// Each is an object and one of its words.
    cells: Vec<(Ref, u32)>,
    /// The arrays in which thread groups list like threads, in the order of their starts.
    rolls: Vec<Ref>,
    like_threads: ActorSet,
    pub has_told: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Mover {
    thread: usize,
    /// It is no like thread, and tells those apart. So its move stands for no other.
    is_exact: bool,
    /// Having waited for one of these ends, it has waited for another in the next arrangement.
    pub unknown_ends: Ended,
}

impl Vm {
    #[inline]
    pub(in crate::check) fn watch_for_telltales(&mut self, access: Access) {
        let Telltales { cells, rolls, .. } = &self.effects.telltales;
        let is_hit = |&(object, word): &(Ref, u32)| {
            object == access.object && access.start < word * 4 + 4 && word * 4 < access.end
        };
        // A thread that ends only strikes itself off.
        let is_roll_call =
            rolls.contains(&access.object) && self.is_logging() && !self.is_in_bookkeeping();
        let tells = is_roll_call || cells.iter().any(is_hit);
        self.effects.telltales.has_told |= tells;
    }

    /// A hash stays with its object, and a new one depends on the number of the thread that asks.
    pub(crate) fn watch_hashing(&mut self, object: Ref, is_new: bool) {
        let Telltales { owned, like_threads, has_told, .. } = &mut self.effects.telltales;
        let is_like = has_member(*like_threads, self.current);
        *has_told |= is_new && is_like || owned.contains(&object);
    }
}

impl Symmetry {
    pub fn fork(&self) -> Self {
        Self { history: Arc::clone(&self.history), ..Self::default() }
    }

    /// For a thread that has just moved.
    pub fn mover(&self, thread: usize, telltales: &Telltales) -> Mover {
        let is_holder = has_member(self.marker.holders, thread);
        let is_exact =
            self.marker.position_of(thread).is_none() && (is_holder || telltales.has_told);
        Mover { thread, is_exact, unknown_ends: if is_exact { 0 } else { self.marker.own_ends } }
    }

    pub fn end_of(&self, thread: usize) -> Ended {
        self.marker.position_of(thread).map_or(0, |position| self.marker.members[position].end)
    }

    /// The threads that make this one's move in some arrangement, itself included.
    pub fn doubles_of(&self, thread: usize) -> impl Iterator<Item = usize> {
        let group = self.marker.position_of(thread).map(|it| self.marker.members[it].group);
        let members = self.marker.members.iter().filter(move |it| Some(it.group) == group);
        members.map(|it| it.thread).chain(group.is_none().then_some(thread))
    }

    /// The touches of a move, as `double` makes it, under lasting names.
    pub fn disguise<'a>(
        &self,
        touches: &'a [(pruning::Access, Ended)],
        mover: Mover,
        double: usize,
        buffer: &'a mut Vec<(pruning::Access, Ended)>,
    ) -> &'a [(pruning::Access, Ended)] {
        if self.marker.members.is_empty() {
            return touches;
        }
        buffer.clear();
        for &(touch, ended) in touches {
            let ended = ended & !mover.unknown_ends;
            let Some(place) = Name::Owned.number_in(touch.object) else {
                buffer.push((touch, ended));
                continue;
            };
            let (owner, slot) = self.marker.owner_of(place);
            // Another thread's object may be that of any like thread.
            let may_own = |it: &&marker::Member| match owner.thread == mover.thread {
                true => it.thread == double,
                false if mover.is_exact => it.thread == owner.thread,
                false => it.group == owner.group,
            };
            for member in self.marker.members.iter().filter(may_own) {
                let object = self.names[member.owned.start + slot];
                buffer.push((pruning::Access { object, ..touch }, ended));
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
        moved.fold(threads & !self.marker.like_threads(), |set, (to, _)| set | bit(to))
    }
}

/// A thread whose number is too high for a set is in none.
fn has_member(set: ActorSet, thread: usize) -> bool {
    set.checked_shr(thread as u32).unwrap_or(0) & 1 == 1
}
