//! What has been seen of a graph, and what it has cost.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Finish, Graph, Hop, Outgoing, Route};
use crate::model::{Actor, StateId};

/// The work of finding a cached expansion, where that of a short transition is 1,000.
const WORK_OF_A_LOOKUP: u64 = 25;

type Known<M> = Rc<Outgoing<<M as Graph>::Move>>;

pub(super) struct Cache<'a, M: Graph> {
    graph: &'a mut M,
    expansions: FxHashMap<(StateId, Option<Actor>), Known<M>>,
    lookups: u64,
    limit: u64,
}

impl<'a, M: Graph> Cache<'a, M> {
    pub fn new(graph: &'a mut M) -> Self {
        Self { graph, expansions: FxHashMap::default(), lookups: 0, limit: 0 }
    }

    /// Allows this much work from now on.
    pub fn allow(&mut self, work: u64) {
        self.limit = self.work().saturating_add(work);
    }

    pub fn is_spent(&self) -> bool {
        self.work() >= self.limit
    }

    fn work(&self) -> u64 {
        self.graph.work() + self.lookups * WORK_OF_A_LOOKUP
    }

    pub fn outgoing(&mut self, state: StateId, only: Option<Actor>) -> Known<M> {
        self.lookups += 1;
        let known = [None, only].into_iter().find_map(|scope| self.expansions.get(&(state, scope)));
        if let Some(known) = known {
            return Rc::clone(known);
        }
        let outgoing = Rc::new(self.graph.outgoing(state, only));
        self.expansions.insert((state, only.filter(|_| !outgoing.is_whole)), Rc::clone(&outgoing));
        outgoing
    }

    /// Whether a move of `actor` in `state` takes over from one that could have gone on.
    pub fn preempts(&mut self, state: StateId, last: Option<Actor>, actor: Actor) -> bool {
        last.is_some_and(|last| {
            last != actor && self.outgoing(state, Some(last)).enabled.contains(&last)
        })
    }

    /// Takes an edge of `actor`, the last one if it has too few for `choice`. Says whether it has
    /// any.
    pub fn advance(&mut self, route: &mut Route<M::Move>, actor: Actor, choice: usize) -> bool {
        let outgoing = self.outgoing(route.last, Some(actor));
        let Some((choice, edge)) = outgoing.edges_of(actor).enumerate().take(choice + 1).last()
        else {
            return false;
        };
        self.count_preemption(route, actor);
        route.hops.push(Hop { from: route.last, actor, by: edge.by.clone(), choice });
        route.last = edge.to;
        true
    }

    pub fn finish(&mut self, mut route: Route<M::Move>, finish: Finish) -> Route<M::Move> {
        if let Finish::By(actor) = finish {
            self.count_preemption(&mut route, actor);
        }
        Route { finish, ..route }
    }

    pub fn route_along(&mut self, path: &[StateId], finish: Finish) -> Route<M::Move> {
        let mut route = Route::starting_at(path[0]);
        for &next in &path[1..] {
            let outgoing = self.outgoing(route.last, None);
            let leading_there = outgoing.edges.iter().filter(|edge| edge.to == next);
            let edge = leading_there.min_by_key(|edge| Some(edge.actor) != route.last_actor());
            let actor = edge.expect("an expansion repeats").actor;
            let choice = outgoing.edges_of(actor).take_while(|edge| edge.to != next).count();
            self.advance(&mut route, actor, choice);
        }
        self.finish(route, finish)
    }

    fn count_preemption(&mut self, route: &mut Route<M::Move>, actor: Actor) {
        if self.preempts(route.last, route.last_actor(), actor) {
            route.preemptions.push(route.hops.len());
        }
    }
}
