//! Interns whole states.

use super::Records;
use super::index::{Index, hash};
use crate::StateId;

/// Interns whole states, each a short vector of the ids of its parts, by tree compression.
///
/// A state is the pair of the ids of its halves, which many states share. The tree is flat below
/// that unless a half is long: a tree of pairs would take a lookup for each part, and this takes
/// three. Parts that change together share best when they lie in the same half.
pub struct States {
    halves: Records,
    roots: Vec<[u32; 2]>,
    index: Index,
}

impl Default for States {
    fn default() -> Self {
        Self { halves: Records::with_chunks_of(4), roots: Vec::new(), index: Index::default() }
    }
}

impl States {
    /// Ids are dense from 0, in the order in which states are first interned.
    pub fn intern(&mut self, parts: &[u32]) -> StateId {
        let (left, right) = parts.split_at(parts.len() / 2);
        let root = [self.halves.intern(left), self.halves.intern(right)];
        let found = self.index.find(hash(&root), |id| self.roots[id as usize] == root);
        StateId(found.unwrap_or_else(|vacancy| {
            self.roots.push(root);
            self.index.insert(vacancy, |id| hash(&self.roots[id as usize]))
        }))
    }

    /// Replaces the content of `parts`.
    pub fn get(&self, state: StateId, parts: &mut Vec<u32>) {
        parts.clear();
        for half in self.roots[state.0 as usize] {
            self.halves.append(half, parts);
        }
    }

    pub fn len(&self) -> usize {
        self.roots.len()
    }

    pub fn is_empty(&self) -> bool {
        self.roots.is_empty()
    }

    pub fn memory(&self) -> usize {
        self.halves.memory() + size_of_val(self.roots.as_slice()) + self.index.memory()
    }
}
