//! Partial-order reduction for a search that matches states: persistent sets and sleep sets.
//!
//! A persistent set needs to know what the other actors may still do. That comes from the
//! search itself, starting from nothing. When an access turns up that an earlier set had ruled out,
//! the states that relied on that are *reopened*. Once none is left to reopen, every set is sound.
//! To see why, suppose that a shortest path outside some set ends in a conflict with it. The same
//! path can be taken after a move of the set, up to its first conflict, so the search has seen that
//! conflict, and it would have reopened the state.
//!
//! That argument needs every actor to move in the end. So a state that puts moves off names a
//! successor as its *delegate*, and delegates form no cycle. This needs no stack, and so suits any
//! order and any number of workers.
//!
//! Sleep sets apply only between states that put nothing off. A state that is reached again with
//! fewer sleepers is reopened too.

mod access;
mod choice;
mod futures;
mod state_table;

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicUsize};
use std::sync::{Arc, Mutex};

use rustc_hash::{FxHashMap, FxHashSet};

pub use access::{Access, Dependence, Ended};
pub use choice::{Enabledness, NextTransition, PersistentSet, SymmetricTransition};
pub use state_table::PendingExpansion;

use crate::model::StateId;
use crate::sync::lock;
use access::Footprint;
use futures::{Futures, Refutation};
use state_table::StateTable;

/// A state with an actor of this number or a higher one cannot be pruned.
pub const MAX_ACTORS: usize = 29;

/// A bit for each actor.
pub type ActorSet = u32;

/// Where an actor is in its code. Only its own moves may change that. Two places may share a point,
/// which merely costs precision.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ProgramPoint(pub u64);

impl ProgramPoint {
    fn bit(self) -> Refutation {
        1 << (self.0.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 59)
    }
}

/// The footprint of a move, as one [`Pruner`] numbers them. The default is the empty one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct FootprintId(usize);

/// One worker's part in the pruning of a pass. A model tells it of every move that it tries.
pub struct Pruner {
    shared: Arc<Shared>,
    footprints: Vec<Arc<Footprint>>,
    footprint_ids: FxHashMap<Box<[(Access, Ended)]>, FootprintId>,
    footprint_bytes: usize,

    // What the shared futures have been told and have answered, so that they are seldom locked.
    moves: FxHashSet<Move>,
    conflicts: FxHashMap<(FootprintId, Ended, ProgramPoint), bool>,
    refutations_seen: u32,
    next: FxHashMap<ProgramPoint, FootprintId>,
    changes_to_next_seen: u32,

    reliances: Vec<Reliance>,
    woken: Vec<StateId>,
}

#[derive(Default)]
struct Shared {
    futures: Mutex<Futures>,
    state_table: StateTable,
    // Copies of the futures' counts, to be read without the lock.
    refutations: AtomicU32,
    changes_to_next: AtomicU32,
    futures_bytes: AtomicUsize,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Move {
    from: ProgramPoint,
    footprint: FootprintId,
    to: Option<ProgramPoint>,
    ended: Ended,
    may_sleep: bool,
}

/// A state that has put moves off.
struct Reliance {
    state: StateId,
    others: Refutation,
    refutations_seen: u32,
}

impl Default for Pruner {
    fn default() -> Self {
        let mut pruner = Self {
            shared: Arc::default(),
            footprints: Vec::new(),
            footprint_ids: FxHashMap::default(),
            footprint_bytes: 0,
            moves: FxHashSet::default(),
            conflicts: FxHashMap::default(),
            refutations_seen: 0,
            next: FxHashMap::default(),
            changes_to_next_seen: 0,
            reliances: Vec::new(),
            woken: Vec::new(),
        };
        pruner.intern(&[]);
        pruner
    }
}

impl Pruner {
    /// For another worker in the same pass.
    pub fn fork(&self) -> Self {
        Self { shared: Arc::clone(&self.shared), ..Self::default() }
    }

    /// Takes over the states that a fork may have to reopen.
    pub fn absorb(&mut self, fork: Self) {
        self.reliances.extend(fork.reliances);
        self.woken.extend(fork.woken);
    }

    /// To be called before a state's moves are tried.
    pub fn begin_expansion(&mut self, state: StateId) -> PendingExpansion {
        self.shared.state_table.begin_expansion(state)
    }

    /// To be called for each successor that is kept, but for those given to [`Pruner::postpone`].
    pub fn arrive(&mut self, successor: StateId, asleep: ActorSet) {
        self.woken
            .extend(self.shared.state_table.arrive(successor, asleep, false).then_some(successor));
    }

    /// [`Pruner::arrive`], for a successor that no move leads to. It may put nothing off, since it
    /// has to do all that its predecessor was handed.
    pub fn arrive_in_full(&mut self, successor: StateId) {
        self.woken.extend(self.shared.state_table.arrive(successor, 0, true).then_some(successor));
    }

    /// Whether the state has been kept as a successor, and so is sure to be expanded.
    pub fn has_arrived(&self, state: StateId) -> bool {
        self.shared.state_table.has_arrived(state)
    }

    /// Says that an expansion has put nothing off, so that a later one need only wake sleepers.
    pub fn note_moves(&mut self, state: StateId, asleep: ActorSet) {
        self.shared.state_table.note_moves(state, asleep);
    }

    pub fn intern(&mut self, accesses: &[(Access, Ended)]) -> FootprintId {
        if let Some(&known) = self.footprint_ids.get(accesses) {
            return known;
        }
        let id = FootprintId(self.footprints.len());
        self.footprints.push(Arc::new(Footprint::new(accesses)));
        self.footprint_ids.insert(accesses.into(), id);
        self.footprint_bytes += 2 * (size_of_val(accesses) + size_of::<Footprint>());
        id
    }

    /// Learns of a move, or of a vain attempt. `to` is where its actor goes on, or where one that
    /// it has started begins, and `ended` are the ends that it has waited for by then.
    pub fn learn(
        &mut self,
        from: ProgramPoint,
        footprint: FootprintId,
        to: Option<ProgramPoint>,
        ended: Ended,
    ) {
        self.learn_move(Move { from, footprint, to, ended, may_sleep: true });
    }

    /// The same for a move that no sleeper is about to make.
    pub fn learn_sleepless(
        &mut self,
        from: ProgramPoint,
        footprint: FootprintId,
        to: Option<ProgramPoint>,
        ended: Ended,
    ) {
        self.learn_move(Move { from, footprint, to, ended, may_sleep: false });
    }

    fn learn_move(&mut self, made @ Move { from, footprint, to, ended, may_sleep }: Move) {
        if self.moves.insert(made) {
            self.shared.with_futures(|futures| {
                futures.add_move(from, &self.footprints[footprint.0], may_sleep);
                to.into_iter().for_each(|to| futures.add_link(from, to, ended));
            });
        }
    }

    /// At least the footprint of a sleeper at this point.
    pub fn footprint_of_sleeper(&mut self, point: ProgramPoint) -> FootprintId {
        let changes = self.shared.changes_to_next.load(Acquire);
        if std::mem::replace(&mut self.changes_to_next_seen, changes) != changes {
            self.next.clear();
        }
        if let Some(&known) = self.next.get(&point) {
            return known;
        }
        let accesses = self.shared.with_futures(|futures| futures.next(point).to_vec());
        let id = self.intern(&accesses);
        self.next.insert(point, id);
        id
    }

    /// If so, the model must run a sleeper with such a footprint for its race check.
    pub fn may_race(&self, a: FootprintId, b: FootprintId) -> bool {
        self.footprints[a.0].may_race_with(&self.footprints[b.0])
    }

    /// Appends the states that have to be expanded again.
    pub fn reopen(&mut self, states: &mut Vec<StateId>) {
        states.append(&mut self.woken);
        let mut since = self.shared.with_futures(|futures| futures.refuted.clone());
        since.push(0);
        for position in (1..since.len()).rev() {
            since[position - 1] |= since[position];
        }
        let is_refuted = |it: &mut Reliance| since[it.refutations_seen as usize] & it.others != 0;
        states.extend(self.reliances.extract_if(.., is_refuted).map(|it| it.state));
    }

    /// The bytes of this worker's own tables.
    pub fn own_memory(&self) -> usize {
        let entries = self.moves.capacity() + self.conflicts.capacity() + self.next.capacity();
        entries * size_of::<Move>()
            + self.footprint_bytes
            + size_of_val(self.reliances.as_slice())
            + size_of_val(self.woken.as_slice())
    }

    /// The bytes of those that all workers share.
    pub fn shared_memory(&self) -> usize {
        self.shared.state_table.memory() + self.shared.futures_bytes.load(Relaxed)
    }

    /// Drops the answers that may have been refuted.
    fn catch_up(&mut self) {
        let refutations = self.shared.refutations.load(Acquire);
        if std::mem::replace(&mut self.refutations_seen, refutations) != refutations {
            self.conflicts.clear();
        }
    }

    fn may_conflict(&mut self, footprint: FootprintId, mover: Ended, point: ProgramPoint) -> bool {
        *self.conflicts.entry((footprint, mover, point)).or_insert_with(|| {
            self.shared
                .with_futures(|it| it.may_conflict(&self.footprints[footprint.0], mover, point))
        })
    }

    fn note_reliance(&mut self, state: StateId, others: Refutation) {
        self.reliances.push(Reliance { state, others, refutations_seen: self.refutations_seen });
    }
}

impl Shared {
    fn with_futures<T>(&self, task: impl FnOnce(&mut Futures) -> T) -> T {
        let mut futures = lock(&self.futures);
        let result = task(&mut futures);
        self.refutations.store(futures.refuted.len() as u32, Release);
        self.changes_to_next.store(futures.changes_to_next, Release);
        self.futures_bytes.store(futures.memory(), Relaxed);
        result
    }
}
