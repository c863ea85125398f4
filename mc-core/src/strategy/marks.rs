//! What one sweep remembers of each state: four bytes and a bit.

use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, AtomicUsize};

use crate::model::StateId;
use crate::store::Column;

const UNSEEN: u32 = 0;
const CUT_OFF: u32 = 1;
const FIRST_PARENT: u32 = 2;

/// So many parents fill a page of memory.
const PAGE: u32 = 1024;

/// The visited set, and a tree of paths from the first state. Several workers may share it.
///
/// A parent is expanded before any state names it, and is named only by states that are not yet
/// expanded. So the parents form no cycle, however the workers race.
pub(super) struct Marks {
    /// By state: `UNSEEN`, `CUT_OFF`, or `FIRST_PARENT` plus its parent. The root is its own.
    /// A sweep that shares its model meets only some runs of the ids.
    parents: Column<AtomicU32>,
    expanded: Column<AtomicU64>,
    is_page_used: Column<AtomicBool>,
    pages: AtomicUsize,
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
        Self {
            parents: Column::sparse(),
            expanded: Column::sparse(),
            is_page_used: Column::sparse(),
            pages: AtomicUsize::new(0),
            id_limit: AtomicUsize::new(0),
            cut_off: AtomicUsize::new(0),
        }
    }
}

impl Marks {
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
        self.pages.load(Relaxed) * PAGE as usize * 4 + self.id_limit.load(Relaxed) / 8
    }

    fn parent(&self, state: StateId) -> u32 {
        self.parents.get(state.0).map_or(UNSEEN, |parent| parent.load(SeqCst))
    }

    /// Replaces an entry that is at most `highest`.
    #[inline]
    fn raise(&self, state: StateId, new: u32, highest: u32) -> Status {
        let replace = |old| (old <= highest).then_some(new);
        match self.parents.at(state.0).fetch_update(SeqCst, SeqCst, replace) {
            Ok(old) => {
                if old == UNSEEN && !self.is_page_used.at(state.0 / PAGE).load(Relaxed) {
                    self.count_page(state);
                }
                if old == CUT_OFF {
                    self.cut_off.fetch_sub(1, Relaxed);
                } else if new == CUT_OFF {
                    self.cut_off.fetch_add(1, Relaxed);
                }
                status_of(old)
            }
            Err(old) => status_of(old),
        }
    }

    #[cold]
    fn count_page(&self, state: StateId) {
        let was_used = self.is_page_used.at(state.0 / PAGE).swap(true, Relaxed);
        self.pages.fetch_add(usize::from(!was_used), Relaxed);
        self.id_limit.fetch_max((state.0 | (PAGE - 1)) as usize + 1, Relaxed);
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
