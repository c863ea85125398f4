//! Finds a strongly fair cycle: one on which each actor that can move somewhere does move.

mod components;
mod graph;
mod lasso;

use std::sync::{Arc, Mutex};

use graph::Graph;
pub(crate) use lasso::Lasso;

use crate::sync::lock;
use crate::{Expansion, StateId};

/// The number of expanded states at which the first look is due.
const FIRST_LOOK: usize = 256;

/// The search for a livelock, to which all workers add. It ends with the first that is found.
#[derive(Clone)]
pub(crate) struct SharedLivelocks(Option<Arc<Mutex<Option<Livelocks>>>>);

impl SharedLivelocks {
    pub fn new(is_wanted: bool) -> Self {
        Self(is_wanted.then(|| Arc::new(Mutex::new(Some(Livelocks::default())))))
    }

    pub fn are_sought(&self) -> bool {
        self.with(|_| ()).is_some()
    }

    /// Says whether a look is due.
    pub fn record<Fault>(&self, state: StateId, expansion: &Expansion<Fault>) -> bool {
        let is_due = self.with(|livelocks| {
            livelocks.graph.add(state, &expansion.successors, &expansion.enabled);
            livelocks.is_look_due()
        });
        is_due == Some(true)
    }

    pub fn look(&self, root: StateId) -> Option<Lasso> {
        let mut livelocks = lock(self.0.as_ref()?);
        livelocks.as_mut()?.look(root).inspect(|_| *livelocks = None)
    }

    pub fn forget_states(&self) {
        self.with(|livelocks| *livelocks = Livelocks::default());
    }

    pub fn memory(&self) -> usize {
        self.with(|livelocks| livelocks.memory()).unwrap_or(0)
    }

    fn with<T>(&self, action: impl FnOnce(&mut Livelocks) -> T) -> Option<T> {
        lock(self.0.as_ref()?).as_mut().map(action)
    }
}

/// Records the graph of one pass, and looks for a fair cycle in it.
///
/// A cycle through expanded states stays fair however the graph grows, so an unfinished graph
/// gives no false alarm.
#[derive(Default)]
struct Livelocks {
    graph: Graph,
    size_at_last_look: usize,
}

impl Livelocks {
    /// Whether the graph has doubled, so that all looks together cost about two of the last.
    fn is_look_due(&self) -> bool {
        self.graph.expanded() >= FIRST_LOOK.max(2 * self.size_at_last_look)
    }

    /// Every recorded state must be reachable from `root` through recorded ones.
    fn look(&mut self, root: StateId) -> Option<Lasso> {
        if self.graph.expanded() == self.size_at_last_look {
            return None;
        }
        self.size_at_last_look = self.graph.expanded();
        let components = components::fair_components(&self.graph)?;
        Some(lasso::short_lasso(&self.graph, &components, root))
    }

    /// Includes what a look takes, since one follows when a budget stops the search.
    fn memory(&self) -> usize {
        self.graph.memory() + self.graph.id_limit() * components::BYTES_PER_STATE
    }
}
