//! The reads that break the symmetry between threads.

use mc_core::pruning::ActorSet;
use vm::Ref;

/// What would tell symmetric threads apart in the running transition. It is empty unless the state
/// has such threads.
#[derive(Clone, Default)]
pub struct SymmetryBreakers {
    pub threads: ActorSet,
    /// The objects of which each of those threads has its own.
    pub owned: Vec<Ref>,
    /// Each is an object and one of its words.
    pub cells: Vec<(Ref, u32)>,
    /// The arrays in which thread groups list those threads, in the order of their starts.
    pub thread_lists: Vec<Ref>,
    /// The transition has read one of them.
    pub is_broken: bool,
}

impl SymmetryBreakers {
    pub fn clear(&mut self) {
        self.threads = 0;
        self.owned.clear();
        self.cells.clear();
        self.thread_lists.clear();
    }

    /// A hash stays with its object, and a new one depends on the number of the thread that asks.
    pub(crate) fn check_hashing(&mut self, thread: usize, object: Ref, is_new: bool) {
        self.is_broken |=
            is_new && has_member(self.threads, thread) || self.owned.contains(&object);
    }
}

/// A thread whose number is too high for a set is in none.
pub fn has_member(set: ActorSet, thread: usize) -> bool {
    set.checked_shr(thread as u32).unwrap_or(0) & 1 == 1
}
