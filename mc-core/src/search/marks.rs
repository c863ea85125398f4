//! What one pass remembers of each state: four bytes and a bit.

use crate::StateId;

const UNSEEN: u32 = u32::MAX;
const CUT_OFF: u32 = u32::MAX - 1;

/// The visited set, and a tree of paths from the first state.
#[derive(Default)]
pub(super) struct Marks {
    /// By state: its parent (the root is its own), `UNSEEN` or `CUT_OFF`.
    parents: Vec<u32>,
    expanded: Vec<u64>,
    cut_off: usize,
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

impl Marks {
    pub fn status(&self, state: StateId) -> Status {
        let index = state.0 as usize;
        // Most successors are expanded already, and the bits fit a cache long after the parents.
        if self.expanded.get(index / 64).is_some_and(|bits| bits >> (index % 64) & 1 == 1) {
            return Status::Expanded;
        }
        match self.parents.get(index) {
            None | Some(&UNSEEN) => Status::Unseen,
            Some(&CUT_OFF) => Status::CutOff,
            Some(_) => Status::Waiting,
        }
    }

    pub fn set_waiting(&mut self, state: StateId, parent: StateId) {
        self.set_parent(state, parent.0);
    }

    pub fn set_cut_off(&mut self, state: StateId) {
        self.set_parent(state, CUT_OFF);
    }

    /// The state must be waiting.
    pub fn set_expanded(&mut self, state: StateId) {
        self.expanded[state.0 as usize / 64] |= 1 << (state.0 % 64);
    }

    fn set_parent(&mut self, state: StateId, parent: u32) {
        let index = state.0 as usize;
        if index >= self.parents.len() {
            self.expanded.resize(index / 64 + 1, 0);
            self.parents.resize(self.expanded.len() * 64, UNSEEN);
        }
        let old = std::mem::replace(&mut self.parents[index], parent);
        self.cut_off += usize::from(parent == CUT_OFF);
        self.cut_off -= usize::from(old == CUT_OFF);
    }

    /// How many states are `CutOff`.
    pub fn cut_off(&self) -> usize {
        self.cut_off
    }

    /// The states from the root to `state`, which must be waiting or expanded.
    pub fn path_to(&self, state: StateId) -> Vec<StateId> {
        let parent_of = |state: &StateId| {
            Some(StateId(self.parents[state.0 as usize])).filter(|parent| parent != state)
        };
        let mut path: Vec<_> = std::iter::successors(Some(state), parent_of).collect();
        path.reverse();
        path
    }

    pub fn memory(&self) -> usize {
        size_of_val(self.parents.as_slice()) + size_of_val(self.expanded.as_slice())
    }
}
