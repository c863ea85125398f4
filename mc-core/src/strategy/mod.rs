//! The ways to explore a model.
//!
//! Most are a [`Sweep`] in the order of some [`Frontier`], or [`Sampling`] under some
//! [`crate::Scheduler`].

mod bitstate;
mod frontier;
mod length;
mod marks;
mod parents;
mod pool;
mod preemption_bound;
mod race_guided;
mod sampling;
mod sweep;
mod upor;
mod walk;

pub use bitstate::Bitstate;
pub use frontier::*;
pub use preemption_bound::PreemptionBound;
pub use race_guided::{RaceGuided, Watching};
pub use sampling::{Method, Sampling};
pub use sweep::Sweep;
pub use upor::Upor;
pub use walk::{LocalSearch, Walk, WalkLimits};

use crate::budget::Budget;
use crate::explorer::{Explorer, Stop};
use crate::model::Model;

/// A search that can be paused, so that several can share one model.
pub trait Strategy<M: Model>: Send {
    /// Forgets every state, since ids may have changed their meaning. Comes before any `advance`.
    fn begin(&mut self);

    /// Does a little work, about that of one expansion.
    fn advance(&mut self, explorer: &mut Explorer<'_, M>) -> Result<Progress, Stop>;

    /// The bytes that it holds.
    fn memory(&self) -> usize;

    /// Whether `begin` costs it all that it has achieved.
    fn stores_states(&self) -> bool {
        true
    }

    /// The same search for another worker, until the next `begin`. Together they do what this one
    /// would have done alone. The `memory` of a fork leaves out what it shares.
    fn fork(&mut self, _budget: &Budget) -> Option<Box<dyn Strategy<M>>> {
        None
    }

    /// After [`Progress::Waiting`], sleeps until there may be work, but not for long.
    fn wait(&mut self) {}

    /// For a leader: how its proof is coming along.
    fn convergence(&self) -> Convergence {
        Convergence::default()
    }

    /// For a sampler: what it could do with time that the leader would otherwise have.
    fn demand(&self, _proof: Convergence) -> Demand {
        Demand::Little
    }
}

/// What a depth-first search can tell of its end.
#[derive(Clone, Copy, Debug, Default)]
pub struct Convergence {
    /// How far it has come back from its greatest depth, in percent.
    pub backed_out: u64,
    /// It often comes to states that it has expanded, which its first descent does only on a cycle.
    pub meets_cycles: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum Demand {
    Little,
    /// No execution has ended yet.
    FirstExecution {
        may_be_endless: bool,
    },
    /// Executions still refine the model's assumptions, which would restart a proof.
    Teaching,
    /// `doubt` is how unlikely a proof is, in percent.
    Hunting {
        doubt: u64,
        is_hopeless: bool,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Progress {
    Going,
    /// It has nothing to do until one of its forks has done more.
    Waiting,
    /// It has expanded every reachable state since `begin`. Only this leads to a proof.
    Exhausted,
    /// It will do no more, and may have left states out, for this reason.
    Ended(String),
}
