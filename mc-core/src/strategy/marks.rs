//! What one sweep remembers of each state: four bytes and a bit.

use crate::StateId;

const UNSEEN: u32 = u32::MAX;
const CUT_OFF: u32 = u32::MAX - 1;
const PAGE: usize = 1024;

/// The visited set, and a tree of paths from the first state.
#[derive(Default)]
pub(super) struct Marks {
    /// By state: its parent (the root is its own), `UNSEEN` or `CUT_OFF`.
    /// In pages, since a sweep that shares its model meets only some runs of the ids.
    parents: Vec<Option<Box<[u32; PAGE]>>>,
    pages: usize,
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
        match self.parent(state) {
            UNSEEN => Status::Unseen,
            CUT_OFF => Status::CutOff,
            _ => Status::Waiting,
        }
    }

    fn parent(&self, state: StateId) -> u32 {
        let index = state.0 as usize;
        match self.parents.get(index / PAGE) {
            Some(Some(page)) => page[index % PAGE],
            _ => UNSEEN,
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
        if index / PAGE >= self.parents.len() {
            self.parents.resize(index / PAGE + 1, None);
            self.expanded.resize(self.parents.len() * PAGE / 64, 0);
        }
        let page = self.parents[index / PAGE].get_or_insert_with(|| {
            self.pages += 1;
            Box::new([UNSEEN; PAGE])
        });
        let old = std::mem::replace(&mut page[index % PAGE], parent);
        self.cut_off += usize::from(parent == CUT_OFF);
        self.cut_off -= usize::from(old == CUT_OFF);
    }

    /// How many states are `CutOff`.
    pub fn cut_off(&self) -> usize {
        self.cut_off
    }

    /// The states from the root to `state`, which must be waiting or expanded.
    pub fn path_to(&self, state: StateId) -> Vec<StateId> {
        let parent_of =
            |state: &StateId| Some(StateId(self.parent(*state))).filter(|parent| parent != state);
        let mut path: Vec<_> = std::iter::successors(Some(state), parent_of).collect();
        path.reverse();
        path
    }

    pub fn memory(&self) -> usize {
        self.pages * size_of::<[u32; PAGE]>()
            + size_of_val(self.parents.as_slice())
            + size_of_val(self.expanded.as_slice())
    }
}
