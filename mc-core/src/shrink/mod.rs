//! Finds a simpler way to a fault: the fewest preemptions, and then the fewest steps.
//!
//! Rearranging the known way does well however large the system is. An exact search then has the
//! rest of the budget, and proves the result the best or betters it if the system is small.

mod cache;
mod cheapest;
mod rearrange;

use cache::Cache;

use crate::model::{Actor, StateId};

/// A transition system, and one fault to reach in it.
pub trait Graph {
    type Move: Clone;

    /// What can happen in a state, with no interleaving left out. If `only` names an actor, the
    /// answer may be confined to that one.
    fn outgoing(&mut self, state: StateId, only: Option<Actor>) -> Outgoing<Self::Move>;

    /// As [`crate::model::Metered::work`].
    fn work(&self) -> u64;
}

/// What leads on from one state.
pub struct Outgoing<Move> {
    pub edges: Vec<Edge<Move>>,
    /// As [`crate::model::Expansion::enabled`].
    pub enabled: Vec<Actor>,
    /// The ways in which the fault shows here.
    pub finishes: Vec<Finish>,
    /// It is not confined to one actor.
    pub is_whole: bool,
}

pub struct Edge<Move> {
    pub actor: Actor,
    pub by: Move,
    pub to: StateId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Finish {
    /// The state itself is at fault.
    Here,
    /// A move of this actor is.
    By(Actor),
}

/// A way from the first state to the fault.
#[derive(Clone, Debug)]
pub struct Route<Move> {
    pub hops: Vec<Hop<Move>>,
    pub last: StateId,
    pub finish: Finish,
    /// The positions of the hops that take over from an actor which could have gone on. The
    /// finishing move counts as one more hop.
    pub preemptions: Vec<usize>,
}

#[derive(Clone, Debug)]
pub struct Hop<Move> {
    pub from: StateId,
    pub actor: Actor,
    pub by: Move,
    /// Which of the actor's edges it takes.
    choice: usize,
}

/// Preemptions, then steps.
type Cost = (usize, usize);

/// `path` leads from the first state to one where the fault shows by `finish`. The result is no
/// worse than that, and the same on every run. With no `budget` of work, it is that path.
pub fn shrink<M: Graph>(
    graph: &mut M,
    path: &[StateId],
    finish: Finish,
    budget: u64,
) -> Route<M::Move> {
    let mut cache = Cache::new(graph);
    let mut best = cache.route_along(path, finish);
    if budget == 0 {
        return best;
    }
    cache.allow(budget / 4 * 3);
    rearrange::improve(&mut cache, &mut best);
    cache.allow(budget / 4);
    cheapest::cheaper_than(&mut cache, path[0], best.cost()).unwrap_or(best)
}

impl<Move> Route<Move> {
    fn starting_at(first: StateId) -> Self {
        Self { hops: Vec::new(), last: first, finish: Finish::Here, preemptions: Vec::new() }
    }

    fn cost(&self) -> Cost {
        (self.preemptions.len(), self.hops.len())
    }

    fn last_actor(&self) -> Option<Actor> {
        self.hops.last().map(|hop| hop.actor)
    }
}

impl<Move> Outgoing<Move> {
    fn edges_of(&self, actor: Actor) -> impl Iterator<Item = &Edge<Move>> {
        self.edges.iter().filter(move |edge| edge.actor == actor)
    }
}
