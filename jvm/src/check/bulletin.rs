//! What the workers of a pass must tell each other while it runs.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::{Acquire, Release};

use rustc_hash::FxHashSet;

use super::Knowledge;
use super::knowledge::Lesson;
use crate::program::Shared;

/// One worker's view of the lessons and the interned strings of all.
///
/// A worker that goes on from another's state must know what that one met on the way there. So each
/// makes an exchange before it expands a state, and again before others can see the successors.
#[derive(Clone, Default)]
pub(super) struct Bulletin {
    board: Arc<Board>,
    /// The board's version at the last exchange, and how much the worker knew after it.
    seen: (usize, usize),
}

#[derive(Default)]
struct Board {
    version: AtomicUsize,
    content: Shared<(Vec<Lesson>, FxHashSet<Vec<u16>>)>,
}

impl Bulletin {
    #[inline]
    pub fn exchange(&mut self, knowledge: &mut Knowledge) {
        if self.seen != (self.board.version.load(Acquire), size(knowledge)) {
            self.merge(knowledge);
        }
    }

    #[cold]
    fn merge(&mut self, knowledge: &mut Knowledge) {
        let (lessons, interned) = &mut *self.board.content.lock();
        lessons.iter().for_each(|lesson| knowledge.learn(lesson.clone()));
        knowledge.interned.extend(interned.iter().cloned());
        lessons.clone_from(&knowledge.lessons);
        interned.clone_from(&knowledge.interned);
        // The board only grows, so its size serves as its version.
        self.board.version.store(size(knowledge), Release);
        self.seen = (size(knowledge), size(knowledge));
    }
}

fn size(knowledge: &Knowledge) -> usize {
    knowledge.lessons.len() + knowledge.interned.len()
}
