//! What the reductions remember of each state: who need not move there, and who is to see to it
//! that no actor is put off for ever.

use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicU32, AtomicUsize};

use super::ActorSet;
use crate::model::StateId;
use crate::store::Column;

/// Only the actors below this number can sleep.
const SLEEPERS: u32 = 14;

// A state's word has a bit for each actor that is awake, one for each that has moved, and flags.
const AWAKE: u32 = (1 << SLEEPERS) - 1;
const ARRIVED: u32 = 1 << (2 * SLEEPERS);
const IN_FULL: u32 = ARRIVED << 1;
const EXPANDED: u32 = IN_FULL << 1;
const HAS_MOVED: u32 = EXPANDED << 1;

/// A longer chain of delegates is taken for a cycle.
const MAX_CHAIN: usize = 512;

#[derive(Default)]
pub(super) struct StateTable {
    words: Words,
    /// For a state with moves put off, one more than the id of a successor. Following these ends
    /// in a state where nothing is put off.
    delegates: Words,
}

/// How a state has to be expanded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PendingExpansion {
    /// The moves of these actors are explored from other states.
    pub asleep: ActorSet,
    /// No move may be put off.
    pub is_in_full: bool,
    /// An earlier expansion has dealt with these, and only sleepers have woken since.
    pub done: ActorSet,
}

impl StateTable {
    /// Says whether the state has been expanded with less to do, and so must be again.
    pub fn arrive(&self, state: StateId, asleep: ActorSet, is_in_full: bool) -> bool {
        let bits = ARRIVED | AWAKE & !asleep | if is_in_full { IN_FULL } else { 0 };
        let word = self.words.at(state);
        if word.load(Relaxed) & bits == bits {
            return false;
        }
        let old = word.fetch_or(bits, SeqCst);
        old & EXPANDED != 0
            && old & bits != bits
            && word.fetch_and(!EXPANDED, SeqCst) & EXPANDED != 0
    }

    pub fn has_arrived(&self, state: StateId) -> bool {
        self.words.get(state).is_some_and(|word| word.load(SeqCst) & ARRIVED != 0)
    }

    /// Notes that all actors but those `asleep` have moved out of a state.
    pub fn note_moves(&self, state: StateId, asleep: ActorSet) {
        self.words.at(state).fetch_or(HAS_MOVED | (AWAKE & !asleep) << SLEEPERS, SeqCst);
    }

    pub fn begin_expansion(&self, state: StateId) -> PendingExpansion {
        let word = self.words.at(state).fetch_or(EXPANDED, SeqCst);
        if let Some(delegate) = self.delegates.get(state).filter(|it| it.load(Relaxed) != 0) {
            delegate.store(0, SeqCst);
        }
        let asleep = if word & ARRIVED == 0 { 0 } else { AWAKE & !word };
        let done = if word & HAS_MOVED == 0 { 0 } else { word >> SLEEPERS | !AWAKE };
        PendingExpansion { asleep, is_in_full: word & IN_FULL != 0, done }
    }

    /// Notes that the expansion under way heeds no sleeper, so that no arrival need repeat it.
    pub fn wake_all(&self, state: StateId) {
        self.words.at(state).fetch_or(AWAKE, SeqCst);
    }

    /// Hands the moves that `state` puts off over to a successor, unless that could hand them back.
    pub fn delegate(&self, state: StateId, successor: StateId) -> bool {
        // Of two workers that close a cycle at once, at least one sees the other's link.
        self.delegates.at(state).store(successor.0 + 1, SeqCst);
        let next = |it: &StateId| self.delegates.get(*it)?.load(SeqCst).checked_sub(1).map(StateId);
        let mut chain = std::iter::successors(Some(successor), next).enumerate();
        let is_cycle = chain.any(|(length, link)| link == state || length == MAX_CHAIN);
        if is_cycle {
            self.delegates.at(state).store(0, SeqCst);
        }
        !is_cycle
    }

    pub fn memory(&self) -> usize {
        self.words.memory() + self.delegates.memory()
    }
}

/// Memory is counted in steps of so many states, so that workers seldom write the count.
const STEP: usize = 1 << 14;

/// A word for each state, zero at first.
struct Words {
    column: Column<AtomicU32>,
    /// No state with this id or a higher one has been given a word.
    limit: AtomicUsize,
}

impl Default for Words {
    fn default() -> Self {
        Self { column: Column::sparse(), limit: AtomicUsize::new(0) }
    }
}

impl Words {
    fn at(&self, state: StateId) -> &AtomicU32 {
        let index = state.0 as usize;
        if index >= self.limit.load(Relaxed) {
            self.limit.fetch_max((index + 1).next_multiple_of(STEP), Relaxed);
        }
        self.column.at(state.0)
    }

    fn get(&self, state: StateId) -> Option<&AtomicU32> {
        self.column.get(state.0)
    }

    fn memory(&self) -> usize {
        self.limit.load(Relaxed) * size_of::<u32>()
    }
}
