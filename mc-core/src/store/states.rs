//! Interns whole states.

use super::Records;
use super::pairs::Pairs;
use super::table::{Keys, Table};
use crate::model::StateId;

/// Interns whole states, each a short vector of the ids of its parts, by tree compression.
///
/// A state is the pair of the ids of its halves, which many states share. The tree is flat below
/// that unless a half is long: a tree of pairs would take a lookup for each part, and this takes
/// three. Parts that change together share best when they lie in the same half.
#[derive(Clone)]
pub struct States {
    halves: Records,
    roots: Table<Pairs>,
}

impl Default for States {
    fn default() -> Self {
        Self { halves: Records::with_chunks_of(4), roots: Table::default() }
    }
}

impl States {
    /// Ids count from 0 in the order in which states are first interned. Each clone takes a few
    /// hundred at a time, so with clones they are nearly dense, and in no order.
    pub fn intern(&mut self, parts: &[u32]) -> StateId {
        let root = self.halves.intern_both(parts.split_at(parts.len() / 2).into());
        StateId(self.roots.intern(root))
    }

    /// Replaces the content of `parts`.
    pub fn get(&self, state: StateId, parts: &mut Vec<u32>) {
        parts.clear();
        for half in self.roots.keys().read(state.0).expect("the state is of this table") {
            self.halves.append(half, parts);
        }
    }

    pub fn memory(&self) -> usize {
        self.halves.memory() + self.roots.memory()
    }

    pub fn is_nearly_full(&self) -> bool {
        self.halves.is_nearly_full() || self.roots.is_nearly_full()
    }
}
