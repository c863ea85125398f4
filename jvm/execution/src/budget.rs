//! Keeps the moves within the budgets of time and memory, which the search itself checks only
//! between expansions.

use mc_core::{Budget, Meter, Phase, StateId};
use state::Store;
use vm::{Failure, Heap, Vm};

/// A new object takes an address while its transition runs and another in the state, with all that
/// the heap and the store keep for each.
const BYTES_PER_OBJECT: usize = 2 * Store::BYTES_PER_ADDRESS + 80;
/// A new word is in the heap, in the encoder's buffer and in the store.
const BYTES_PER_WORD: usize = 3 * 4;
/// Less than this is within the slack of any budget.
const NOTABLE_WORDS: usize = 1 << 14;
/// The budgets are checked once in so many moves of an expansion. Most have fewer.
const MOVES_BETWEEN_CHECKS: u32 = 32;

#[derive(Clone, Default)]
pub struct MoveBudget {
    pub meter: Option<Meter>,
    /// Only a move that is made for the first time may be stopped. One that is made again, to record
    /// or to explain it, has to end as it did before.
    pub is_enforced: bool,
    /// Whose time limit is enforced.
    pub phase: Phase,
    /// Why a move has been stopped. Until this is taken, no other move has a result.
    pub refusal: Option<String>,
    /// The earlier moves of this expansion, and the bytes that they have added.
    moves: u32,
    kept: usize,
    /// The size of the store at the last check in this expansion.
    store_size: Option<usize>,
}

impl MoveBudget {
    /// All budgets of the search.
    pub fn limits(&self) -> Budget {
        self.meter.as_ref().map(Meter::budget).unwrap_or_default()
    }

    /// For when the search is about to be told the real figures.
    #[inline]
    pub fn settle(&mut self) {
        (self.moves, self.kept, self.store_size) = (0, 0, None);
        self.meter.iter_mut().for_each(Meter::clear);
    }

    /// The reason to stop, if the phase has had its time or the user has called the search off.
    pub fn lack_of_time(&self) -> Option<String> {
        self.meter.as_ref()?.check_time(self.phase)
    }

    /// Stops the running move if time is up, or if there is no room for what it has allocated.
    #[inline]
    pub fn heed(&mut self, heap: &Heap) -> Result<(), Failure> {
        self.enforce(|this| this.lack_of_time().or_else(|| this.lack_of_room(heap, 0)))
    }

    /// Stops it unless there is also room for so many words more.
    #[inline]
    pub(crate) fn allocate(&mut self, heap: &Heap, words: usize) -> Result<(), Failure> {
        self.enforce(|this| this.lack_of_room(heap, words))
    }

    /// Comes after each move of an expansion, since many short ones add up.
    #[inline]
    pub fn count_move(&mut self, store: &Store) -> Result<(), Failure> {
        self.enforce(|this| {
            this.moves += 1;
            if !this.moves.is_multiple_of(MOVES_BETWEEN_CHECKS) {
                return None;
            }
            let size = store.memory();
            this.kept += size.saturating_sub(this.store_size.replace(size).unwrap_or(size));
            this.lack_of_time().or_else(|| this.meter.as_mut()?.check(this.kept))
        })
    }

    /// Books what a move has added to the findings, until the search is told of it.
    pub fn keep(&mut self, bytes: usize) {
        self.kept += bytes;
    }

    /// If the budgets are enforced, refuses to go on for the reason that `check` gives.
    #[inline]
    pub fn enforce(
        &mut self,
        check: impl FnOnce(&mut Self) -> Option<String>,
    ) -> Result<(), Failure> {
        if !self.is_enforced {
            return Ok(());
        }
        if self.refusal.is_none() {
            self.refusal = check(self);
        }
        self.refusal.as_ref().map_or(Ok(()), |reason| Err(Failure::Incomplete(reason.clone())))
    }

    /// The reason to stop, unless there is room for what the running transition has allocated, and
    /// for so many words more.
    #[inline]
    pub fn lack_of_room(&mut self, heap: &Heap, words: usize) -> Option<String> {
        // A heap that is not frozen has no fresh words, so its arrays are added up here. Each will
        // be copied for the search.
        if !heap.is_frozen() && words > 0 {
            let earlier = self.kept;
            self.kept += 2 * words * size_of::<u32>();
            return self.meter.as_mut()?.check(earlier + words * BYTES_PER_WORD);
        }
        let (fresh_words, objects) = heap.unsettled();
        if fresh_words + words < NOTABLE_WORDS {
            return None;
        }
        let bytes = (fresh_words + words) * BYTES_PER_WORD + objects * BYTES_PER_OBJECT;
        self.meter.as_mut()?.check(self.kept + bytes)
    }

    /// The id of the state that a move has led to. The room for a large one stays booked.
    #[inline]
    pub fn save(&mut self, vm: &Vm, store: &mut Store) -> StateId {
        if vm.state.heap.unsettled().0 < NOTABLE_WORDS {
            return store.save(vm);
        }
        let (before, state) = (store.memory(), store.save(vm));
        let growth = store.memory().saturating_sub(before);
        self.kept += growth;
        self.store_size.iter_mut().for_each(|size| *size += growth);
        state
    }
}
