//! Finds a strongly fair cycle: one on which each actor that can move somewhere does move.

mod components;
mod graph;
mod lasso;

use graph::Graph;
pub(crate) use lasso::Lasso;

use crate::{Expansion, StateId};

/// The number of expanded states at which the first look is due.
const FIRST_LOOK: usize = 256;

/// Records the graph of one pass, and looks for a fair cycle in it.
///
/// A cycle through expanded states stays fair however the graph grows, so an unfinished graph
/// gives no false alarm.
#[derive(Default)]
pub(crate) struct Livelocks {
    graph: Graph,
    size_at_last_look: usize,
}

impl Livelocks {
    pub fn record<Fault>(&mut self, state: StateId, expansion: &Expansion<Fault>) {
        self.graph.add(state, &expansion.successors, &expansion.enabled);
    }

    /// Whether the graph has doubled, so that all looks together cost about two of the last.
    pub fn is_look_due(&self) -> bool {
        self.graph.expanded() >= FIRST_LOOK.max(2 * self.size_at_last_look)
    }

    /// Every recorded state must be reachable from `root` through recorded ones.
    pub fn look(&mut self, root: StateId) -> Option<Lasso> {
        if self.graph.expanded() == self.size_at_last_look {
            return None;
        }
        self.size_at_last_look = self.graph.expanded();
        let components = components::fair_components(&self.graph)?;
        Some(lasso::short_lasso(&self.graph, &components, root))
    }

    /// Includes what a look takes, since one follows when a budget stops the search.
    pub fn memory(&self) -> usize {
        self.graph.memory() + self.graph.id_limit() * components::BYTES_PER_STATE
    }
}
