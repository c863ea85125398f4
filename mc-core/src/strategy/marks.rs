//! What one sweep remembers of each state: its parent and a bit.

use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicU64, AtomicUsize};

use super::parents::{CUT_OFF, FIRST_PARENT, Parents, UNSEEN};
use crate::model::StateId;
use crate::store::Column;

/// The limit of the ids rises in such steps, so that workers seldom write it.
const ID_STEP: usize = 1024;

/// The visited set, and a tree of paths from the first state. Several workers may share it.
///
/// A parent is expanded before any state names it, and is named only by states that are not yet
/// expanded. So the parents form no cycle, however the workers race.
pub(super) struct Marks {
    /// The root is its own.
    parents: Parents,
    expanded: Column<AtomicU64>,
    id_limit: AtomicUsize,
    cut_off: AtomicUsize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Status {
    Unseen,
    /// Met only beyond the depth limit.
    CutOff,
    /// In the frontier.
    Waiting,
    Expanded,
}

impl Default for Marks {
    fn default() -> Self {
        Self::with(Parents::default())
    }
}

impl Marks {
    /// [`Parents::breadth_first`] suit only a sweep that gives no state a second parent.
    pub fn with(parents: Parents) -> Self {
        Self { parents, expanded: Column::sparse(), id_limit: 0.into(), cut_off: 0.into() }
    }

    pub fn status(&self, state: StateId) -> Status {
        // Most successors are expanded already, and the bits fit a cache long after the parents.
        if self.is_expanded(state) { Status::Expanded } else { status_of(self.parent(state)) }
    }

    #[inline]
    pub fn is_expanded(&self, state: StateId) -> bool {
        let bits = self.expanded.get(state.0 / 64);
        bits.is_some_and(|bits| bits.load(SeqCst) >> (state.0 % 64) & 1 == 1)
    }

    /// Gives a parent to a state that was not expanded a moment ago. This and the next two return
    /// the status before, and only one caller ever gets `Unseen`.
    #[inline]
    pub fn set_waiting(&self, state: StateId, parent: StateId) -> Status {
        self.raise(state, FIRST_PARENT + parent.0, u32::MAX)
    }

    /// Leaves a state that is waiting with the parent that it has.
    #[inline]
    pub fn set_waiting_once(&self, state: StateId, parent: StateId) -> Status {
        self.raise(state, FIRST_PARENT + parent.0, CUT_OFF)
    }

    /// Changes only an unseen state.
    pub fn set_cut_off(&self, state: StateId) -> Status {
        self.raise(state, CUT_OFF, UNSEEN)
    }

    /// The state must have been waiting. Only one caller gets `true`, and is to expand it.
    #[inline]
    pub fn set_expanded(&self, state: StateId) -> bool {
        let bit = 1 << (state.0 % 64);
        self.expanded.at(state.0 / 64).fetch_or(bit, SeqCst) & bit == 0
    }

    /// How many states are `CutOff`, while no worker changes that.
    pub fn cut_off(&self) -> usize {
        self.cut_off.load(Relaxed)
    }

    /// The states from the root to `state`, which must be waiting or expanded.
    pub fn path_to(&self, state: StateId) -> Vec<StateId> {
        let parent_of = |state: &StateId| {
            Some(StateId(self.parent(*state) - FIRST_PARENT)).filter(|parent| parent != state)
        };
        let mut path: Vec<_> = std::iter::successors(Some(state), parent_of).collect();
        path.reverse();
        path
    }

    pub fn memory(&self) -> usize {
        self.parents.memory() + self.id_limit.load(Relaxed) / 8
    }

    fn parent(&self, state: StateId) -> u32 {
        self.parents.get(state.0)
    }

    /// Replaces an entry that is at most `highest`.
    #[inline]
    fn raise(&self, state: StateId, new: u32, highest: u32) -> Status {
        let old = self.parents.raise(state.0, new, highest);
        if old == UNSEEN && self.id_limit.load(Relaxed) <= state.0 as usize {
            self.id_limit.fetch_max((state.0 as usize + 1).next_multiple_of(ID_STEP), Relaxed);
        }
        if (old, new) == (UNSEEN, CUT_OFF) {
            self.cut_off.fetch_add(1, Relaxed);
        } else if old == CUT_OFF && new >= FIRST_PARENT {
            self.cut_off.fetch_sub(1, Relaxed);
        }
        status_of(old)
    }
}

/// For a state that is not expanded.
fn status_of(parent: u32) -> Status {
    match parent {
        UNSEEN => Status::Unseen,
        CUT_OFF => Status::CutOff,
        _ => Status::Waiting,
    }
}
