//! Finds a simpler way to a fault: the fewest preemptions, and then the fewest steps.
//!
//! Rearranging the known way does well however large the system is. An exact search then has the
//! rest of the budget, and proves the result the best or betters it if the system is small.

mod cache;
mod cheapest;
pub mod formula;
mod rearrange;
pub mod script;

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

    /// The actors that are likely to lead from one state to the next. Trying them first spares a
    /// whole expansion.
    fn suspects(&mut self, _from: StateId, _to: StateId) -> Vec<Actor> {
        Vec::new()
    }

    /// Whether time or memory has run out, while the shrinker holds so many bytes. If so, the last
    /// answer of [`Graph::outgoing`] may have been cut short, and is not used.
    fn is_out_of_budget(&mut self, _bytes: usize) -> bool {
        false
    }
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

/// The route along `path`, which leads from the first state to one where the fault shows by
/// `finish`.
pub fn retrace<M: Graph>(graph: &mut M, path: &[StateId], finish: Finish) -> Route<M::Move> {
    let mut cache = Cache::new(graph);
    let mut route = Route::starting_at(path[0]);
    for &next in &path[1..] {
        assert!(cache.advance_to(&mut route, next), "an expansion repeats");
        cache.forget();
    }
    cache.finish(route, finish)
}

/// Replaces a route by a simpler one, and says whether it has. Unless the graph runs out of budget,
/// the result is the same on every run with this much `work`.
pub fn shrink<M: Graph>(graph: &mut M, route: &mut Route<M::Move>, work: u64) -> bool {
    let Some(first) = route.hops.first().map(|hop| hop.from).filter(|_| work > 0) else {
        return false;
    };
    let mut cache = Cache::new(graph);
    cache.allow(work / 4 * 3);
    let is_rearranged = rearrange::improve(&mut cache, route);
    cache.allow(work / 4);
    match cheapest::cheaper_than(&mut cache, first, route.cost()) {
        Some(cheapest) => *route = cheapest,
        None => return is_rearranged,
    }
    true
}

/// The best way from `first` with at most so many preemptions, if the budget is enough to find it.
pub fn best_route<M: Graph>(
    graph: &mut M,
    first: StateId,
    preemptions: usize,
    budget: u64,
) -> Option<Route<M::Move>> {
    let mut cache = Cache::new(graph);
    cache.allow(budget);
    cheapest::cheaper_than(&mut cache, first, (preemptions + 1, 0))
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
