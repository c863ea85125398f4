//! Keeps one move within the memory budget, which the search checks only between expansions.

use mc_core::{Budget, Meter, StateId};
use state::Store;
use vm::{Heap, Vm};

/// A new object takes an address while its transition runs and another in the state, with all that
/// the heap and the store keep for each.
const BYTES_PER_OBJECT: usize = 2 * Store::BYTES_PER_ADDRESS + 80;
/// A new word is in the heap, in the encoder's buffer and in the store.
const BYTES_PER_WORD: usize = 3 * 4;
/// Less than this is within the slack of any budget.
const NOTABLE_WORDS: usize = 1 << 14;

#[derive(Clone, Default)]
pub struct MemoryBudget {
    pub meter: Option<Meter>,
    /// Only a move that the search makes for the first time may be stopped. One that is made again,
    /// for an explanation or a side search, has to end as it did before.
    pub is_enforced: bool,
    /// What the earlier moves of this expansion have added to the store.
    stored: usize,
    /// Why a move of this expansion was stopped.
    pub refusal: Option<String>,
}

impl MemoryBudget {
    /// All budgets of the search.
    pub fn limits(&self) -> Budget {
        self.meter.as_ref().map(Meter::budget).unwrap_or_default()
    }

    /// For when the search is about to be told the real figures.
    #[inline]
    pub fn settle(&mut self) {
        self.stored = 0;
        self.meter.iter_mut().for_each(Meter::clear);
    }

    /// The reason to stop, unless there is room for what the running transition has allocated, and
    /// for so many words more.
    #[inline]
    pub fn lack_of_room(&mut self, heap: &Heap, words: usize) -> Option<String> {
        let (fresh_words, objects) = heap.unsettled();
        if fresh_words + words < NOTABLE_WORDS {
            return None;
        }
        let bytes = (fresh_words + words) * BYTES_PER_WORD + objects * BYTES_PER_OBJECT;
        self.meter.as_mut()?.check(self.stored + bytes)
    }

    /// The id of the state that a move has led to. The room for a large one stays booked.
    #[inline]
    pub fn save(&mut self, vm: &Vm, store: &mut Store) -> StateId {
        if vm.state.heap.unsettled().0 < NOTABLE_WORDS {
            return store.save(vm);
        }
        let size = |store: &Store| store.own_memory() + store.shared_memory();
        let (before, state) = (size(store), store.save(vm));
        self.stored += size(store).saturating_sub(before);
        state
    }
}
