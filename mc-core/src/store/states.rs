//! Interns whole states.

use super::halves::{Half, Halves, WORDS};
use super::pairs::Pairs;
use super::table::{Keys, Table};
use crate::model::StateId;

/// Interns whole states, each a short vector of the ids of its parts, by tree compression.
///
/// A state is the pair of the ids of its halves, which many states share. The tree is flat below
/// that unless a half is long: a tree of pairs would take a lookup for each part, and this takes
/// three. Parts that change together share best when they lie in the same half.
#[derive(Clone, Default)]
pub struct States {
    /// Each has its length plus one, and then its parts. A long one has the ids of its pieces in
    /// their place, which are stored in the same way.
    halves: Table<Halves>,
    roots: Table<Pairs>,
    /// Those of the state that was last loaded, with their ids. Most moves leave one as it is.
    loaded: [(Half, u32); 2],
}

/// The parts or the pieces that a half has room for.
const ROOM: usize = WORDS - 1;

impl States {
    /// Ids count from 0 in the order in which states are first interned. Each clone takes a few
    /// hundred at a time, so with clones they are nearly dense, and in no order.
    pub fn intern(&mut self, parts: &[u32]) -> StateId {
        let (first, second) = parts.split_at(parts.len() / 2);
        let (first, second) = (self.half(first), self.half(second));
        let root = match (first == self.loaded[0].0, second == self.loaded[1].0) {
            (true, _) => [self.loaded[0].1, self.halves.intern(second)],
            (false, true) => [self.halves.intern(first), self.loaded[1].1],
            (false, false) => {
                let hash = self.halves.prefetch(second);
                [self.halves.intern(first), self.halves.intern_hashed(second, hash)]
            }
        };
        StateId(self.roots.intern(root))
    }

    /// Replaces the content of `parts`.
    pub fn get(&self, state: StateId, parts: &mut Vec<u32>) {
        parts.clear();
        self.root(state).into_iter().for_each(|id| self.append(self.stored(id), parts));
    }

    /// [`States::get`], for a state whose successors are about to be interned.
    pub fn load(&mut self, state: StateId, parts: &mut Vec<u32>) {
        parts.clear();
        self.loaded = self.root(state).map(|id| (self.stored(id), id));
        self.loaded.iter().for_each(|&(half, _)| self.append(half, parts));
    }

    #[inline]
    fn root(&self, state: StateId) -> [u32; 2] {
        self.roots.keys().read(state.0).expect("the state is of this table")
    }

    #[inline]
    fn stored(&self, id: u32) -> Half {
        self.halves.keys().read(id).expect("the half is of this table")
    }

    #[inline]
    fn half(&mut self, parts: &[u32]) -> Half {
        if parts.len() > ROOM {
            return self.long_half(parts);
        }
        let part = |position: usize| parts.get(position).copied().unwrap_or(0);
        std::array::from_fn(|word| word.checked_sub(1).map_or(parts.len() as u32 + 1, part))
    }

    fn long_half(&mut self, parts: &[u32]) -> Half {
        let mut half = [0; WORDS];
        half[0] = parts.len() as u32 + 1;
        for (word, piece) in half[1..].iter_mut().zip(parts.chunks(length_of_piece(parts.len()))) {
            let piece = self.half(piece);
            *word = self.halves.intern(piece);
        }
        half
    }

    fn append(&self, [length, words @ ..]: Half, parts: &mut Vec<u32>) {
        match length as usize - 1 {
            length @ ..=ROOM => parts.extend_from_slice(&words[..length]),
            length => {
                let pieces = &words[..length.div_ceil(length_of_piece(length))];
                pieces.iter().for_each(|&piece| self.append(self.stored(piece), parts));
            }
        }
    }

    pub fn memory(&self) -> usize {
        self.halves.memory() + self.roots.memory()
    }

    pub fn is_nearly_full(&self) -> bool {
        self.halves.is_nearly_full() || self.roots.is_nearly_full()
    }
}

/// For a half that is too long. All its pieces but the last are full at every level.
fn length_of_piece(length: usize) -> usize {
    ROOM.pow((length - 1).ilog(ROOM))
}
