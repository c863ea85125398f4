//! What a model may be able to do beyond [`Model`], for the searches that can use it.

use super::{Actor, Expansion, Halt, LtlCounterexample, Model, StateId, Window};
use crate::budget::Meter;

/// Partial-order reduction.
///
/// Pruned expansions serve one search in a pass, which expands every successor that it gets and
/// all that [`Prune::reopen`] gives. Such a search finds every fault, but no fair cycle.
pub trait Prune {
    /// Appends the states whose pruned expansion has turned out to be too small.
    fn reopen(&mut self, states: &mut Vec<StateId>);

    /// Turns a path of pruned successors into one of plain ones, to a state with the same faults.
    fn realize(&mut self, path: Vec<StateId>) -> Vec<StateId>;
}

/// Runtime analysis that says which actors to search first.
pub trait Guided {
    /// Runs one execution from the first state, scheduled by `seed` and cut off if it is long, and
    /// looks for signs of trouble in it. Ids keep their meaning.
    ///
    /// Returns the windows for all the signs seen so far, narrowest first, and none if there is no
    /// sign. A fault that it meets is given by the next expansion, or left for a search to find.
    fn watch(&mut self, seed: u64) -> Result<Vec<Window>, Halt>;
}

/// Counterexamples for livelocks.
pub trait Liveness<Counterexample> {
    /// Explains a fair cycle. `stem` leads from the first state to the one where `cycle` starts
    /// and ends. Each hop is the index of a successor in the expansion of the state before it.
    fn explain_cycle(&mut self, stem: &[StateId], cycle: &[usize]) -> Counterexample;

    /// Asks for a next pass in which failed attempts are moves, and so none [`super::Successor::contends`].
    fn show_attempts(&mut self) {}
}

/// Counterexamples for temporal formulas. While a model offers this, it must not prune.
pub trait Ltl<Counterexample> {
    fn explain_ltl(&mut self, counterexample: LtlCounterexample) -> Counterexample;
}

/// Running one actor without the others, which makes a walk cheaper.
pub trait Step<Fault> {
    /// Appends the actors that are alive in `state`, without running any.
    fn actors(&mut self, state: StateId, actors: &mut Vec<Actor>);

    /// Fills the cleared `expansion` with the moves of one living actor, and returns `true`.
    ///
    /// They must be among those that the default request gives. `enabled` holds the actor if it
    /// can move, and stays empty if it is blocked. Faults of the moves themselves are given, but
    /// those that depend on all actors, such as a deadlock, are not. Returns `false` if only
    /// [`Model::expand`] can tell what the actor may do, as when it waits for a deadline.
    fn step(
        &mut self,
        state: StateId,
        actor: Actor,
        expansion: &mut Expansion<Fault>,
    ) -> Result<bool, Halt>;
}

/// Dropping the stored states, for the strategies that need no old ones.
pub trait Forget {
    /// Drops every stored state and frees its memory, but keeps the refinements and findings.
    ///
    /// Returns the new id of the first state, and all other ids lose their meaning. Successors
    /// still come in the same order.
    fn forget(&mut self) -> StateId;

    /// A hash of the content of `state`, which is the same after [`Forget::forget`].
    fn fingerprint(&mut self, state: StateId) -> u64;
}

/// Accounting for a model whose expansions differ widely in cost.
pub trait Metered {
    /// All the work done so far. It only grows, is the same on every run, and is roughly in
    /// proportion to time, with 1,000 for a short transition.
    fn work(&self) -> u64;

    /// Comes before the first pass. The search asks for [`Model::memory`] only between expansions.
    /// A model that can take much within one enters that in the meter first, and clears it after.
    fn set_meter(&mut self, meter: Meter);
}

/// A model that several threads can explore at once.
pub trait Fork: Model<Counterexample: Send> + Send + Sized {
    /// A model for another worker, for the rest of this pass.
    ///
    /// All forks give a state the same id and the same successors, and together they give each
    /// fault once. The `memory` of a fork leaves out what it shares. It is never asked to `start`,
    /// `finish` or `forget`.
    fn fork(&mut self) -> Self;

    /// Takes over the refinements, findings and work of a fork.
    fn absorb(&mut self, fork: Self);

    /// About how many bytes a fork copies.
    fn fork_bytes(&self) -> usize;
}
