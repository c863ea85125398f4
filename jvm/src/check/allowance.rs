//! Keeps one move within the memory budget, which the search checks only between expansions.

use mc_core::{Halt, Meter, StateId};

use super::pass::Pass;
use crate::Vm;
use crate::state::Store;
use crate::trap::Stop;

/// A new object takes an address while its turn runs and another in the state, with all that the
/// heap and the store keep for each.
const BYTES_PER_OBJECT: usize = 2 * Store::BYTES_PER_ADDRESS + 80;

/// A new word is in the heap, in the encoder's buffer and in the store.
const BYTES_PER_WORD: usize = 3 * 4;

/// Less than this is within the slack of any budget.
const NOTABLE_WORDS: usize = 1 << 14;

#[derive(Clone, Default)]
pub(crate) struct Allowance {
    pub(super) meter: Option<Meter>,
    /// Only a move that the search makes for the first time may be stopped. One that is made again,
    /// for an explanation or a side search, has to end as it did before.
    pub(super) is_enforced: bool,
    /// What the earlier moves of this expansion have added to the store.
    stored: usize,
    /// Why a move of this expansion was stopped.
    refusal: Option<String>,
}

impl Allowance {
    /// For when the search is about to be told the real figures.
    #[inline]
    pub(super) fn settle(&mut self) {
        self.stored = 0;
        self.meter.iter_mut().for_each(Meter::clear);
    }
}

impl Pass {
    /// Makes moves that the budget may stop. If it does, this halts, even where `moves` has not
    /// looked at how each one ended.
    #[inline]
    pub fn within_budget<T>(
        &mut self,
        moves: impl FnOnce(&mut Self) -> Result<T, Halt>,
    ) -> Result<T, Halt> {
        self.vm.allowance.is_enforced = true;
        let result = moves(self);
        self.vm.allowance.is_enforced = false;
        self.vm.allowance.settle();
        self.vm.allowance.refusal.take().map_or(result, |reason| Err(Halt::Incomplete(reason)))
    }
}

impl Vm {
    /// Stops the search unless the budget has room for what this turn has allocated, and for so
    /// many words more.
    #[inline]
    pub(crate) fn make_room(&mut self, words: usize) -> Result<(), Stop> {
        if !self.allowance.is_enforced || self.observer.is_some() {
            return Ok(());
        }
        let Some(reason) = self.lack_of_room(words) else { return Ok(()) };
        self.allowance.refusal = Some(reason.clone());
        Err(Stop::Incomplete(reason))
    }

    #[inline]
    pub(super) fn lack_of_room(&mut self, words: usize) -> Option<String> {
        let (fresh_words, objects) = self.heap.unsettled();
        if fresh_words + words < NOTABLE_WORDS {
            return None;
        }
        let bytes = (fresh_words + words) * BYTES_PER_WORD + objects * BYTES_PER_OBJECT;
        self.allowance.meter.as_mut()?.check(self.allowance.stored + bytes)
    }

    /// The id of the state that a move has led to. The room for a large one stays booked.
    #[inline]
    pub(super) fn save_in(&mut self, store: &mut Store) -> StateId {
        if self.heap.unsettled().0 < NOTABLE_WORDS {
            return store.save(self);
        }
        let size = |store: &Store| store.own_memory() + store.shared_memory();
        let (before, state) = (size(store), store.save(self));
        self.allowance.stored += size(store).saturating_sub(before);
        state
    }

    /// What this prefix will take once it has been copied for a pass.
    pub(super) fn memory_with_pass(&self) -> usize {
        2 * self.heap.memory() + self.heap.address_limit() * Store::BYTES_PER_ADDRESS
    }
}
