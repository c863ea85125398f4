//! What the workers of a pass must tell each other while it runs.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::{Acquire, Release};

use execution::{Assumptions, Refinement};
use rustc_hash::FxHashSet;
use vm::Shared;

/// One worker's view of the refinements and the interned strings of all.
///
/// A worker that goes on from another's state must know what that one met on the way there. So each
/// makes an exchange before it expands a state, and again before others can see the successors.
#[derive(Clone, Default)]
pub(super) struct SharedRefinements {
    board: Arc<Board>,
    /// The board's version at the last exchange, and how much the worker knew after it.
    seen: (usize, usize),
}

#[derive(Default)]
struct Board {
    version: AtomicUsize,
    content: Shared<(Vec<Refinement>, FxHashSet<Vec<u16>>)>,
}

impl SharedRefinements {
    #[inline]
    pub fn exchange(&mut self, assumptions: &mut Assumptions) {
        if self.seen != (self.board.version.load(Acquire), size(assumptions)) {
            self.merge(assumptions);
        }
    }

    #[cold]
    fn merge(&mut self, assumptions: &mut Assumptions) {
        let (refinements, interned) = &mut *self.board.content.lock();
        refinements.iter().for_each(|refinement| assumptions.refine(refinement.clone()));
        assumptions.interned.extend(interned.iter().cloned());
        refinements.clone_from(&assumptions.pending);
        interned.clone_from(&assumptions.interned);
        // The board only grows, so its size serves as its version.
        self.board.version.store(size(assumptions), Release);
        self.seen = (size(assumptions), size(assumptions));
    }
}

fn size(assumptions: &Assumptions) -> usize {
    assumptions.pending.len() + assumptions.interned.len()
}
