//! The orders in which a sweep can expand states.

mod best_first;
mod bfs;
mod dfs;
mod random_dfs;

pub use best_first::{BestFirst, Estimates, Heuristic, Key, Ranking};
pub use bfs::Bfs;
pub use dfs::Dfs;
pub use random_dfs::RandomDfs;

use crate::explorer::Node;
use crate::model::{Actor, Guide, StateId, Successor};

/// Holds the frontier: the states that were met and wait to be expanded.
pub trait Frontier: Send {
    /// Forgets every state, and holds only `root`. State ids may have changed their meaning.
    fn begin(&mut self, root: Node);

    /// Adds the new successors of a state, which come in the model's order and may be reordered.
    fn add(&mut self, parent: &Facts<'_>, successors: &mut [Successor]);

    /// Removes the state to expand next.
    fn take(&mut self) -> Option<Node>;

    /// What to do with a state that is met again while it waits.
    fn discipline(&self) -> Discipline;

    /// The bytes that the frontier holds.
    fn memory(&self) -> usize;

    /// What the model must measure for this order.
    fn guide(&self) -> Guide {
        Guide::None
    }

    /// Under [`Discipline::BestPath`], the parent of the node that was taken last.
    fn parent_of_taken(&self) -> Option<StateId> {
        None
    }

    /// Says why, if states were dropped since `begin`.
    fn left_out(&self) -> Option<String> {
        None
    }

    /// Without it, a sweep in this order stays on one worker.
    fn as_divisible(&mut self) -> Option<&mut dyn Divisible> {
        None
    }
}

/// A frontier whose states several workers can share out.
pub trait Divisible {
    /// An empty frontier for another worker, which is divisible too.
    fn fork(&mut self) -> Box<dyn Frontier>;

    /// Removes the half of the states that would be expanded last, rounded down.
    fn give_half(&mut self) -> Vec<Node>;

    /// Fills an empty frontier with what another has given.
    fn receive(&mut self, nodes: Vec<Node>);
}

/// By which of the paths that reach a waiting state it will be expanded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Discipline {
    /// The first, which is also a shortest one.
    ShortestPath,
    /// The first.
    FirstPath,
    /// The last: the state is added again, and its newest copy must be taken first.
    LastPath,
    /// The best: the state is added again, and the copy that is taken first names its parent.
    BestPath,
}

/// What expanding a state has shown about it.
#[derive(Clone, Copy, Debug)]
pub struct Facts<'a> {
    pub node: Node,
    /// The actors that can move.
    pub enabled: &'a [Actor],
    /// How many actors are alive but cannot move.
    pub blocked: u32,
}
