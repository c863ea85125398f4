//! What has been seen of a graph, and what it has cost.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Edge, Finish, Graph, Hop, Outgoing, Route};
use crate::model::{Actor, StateId};

/// The work of finding a cached expansion, where that of a short transition is 1,000.
const WORK_OF_A_LOOKUP: u64 = 25;

/// What the tables and the routes hold for each expansion, beside its edges.
const BYTES_PER_EXPANSION: usize = 400;

/// The graph's budget is checked at each expansion, and once in so many lookups.
const LOOKUPS_BETWEEN_CHECKS: u64 = 1 << 10;

type Known<M> = Rc<Outgoing<<M as Graph>::Move>>;

pub(super) struct Cache<'a, M: Graph> {
    graph: &'a mut M,
    expansions: FxHashMap<(StateId, Option<Actor>), Known<M>>,
    lookups: u64,
    /// The work that is neither the graph's nor a lookup.
    charged: u64,
    /// `None` while a route is only being retraced, which no budget may stop.
    limit: Option<u64>,
    bytes: usize,
    is_cut_short: bool,
}

impl<'a, M: Graph> Cache<'a, M> {
    pub fn new(graph: &'a mut M) -> Self {
        let expansions = FxHashMap::default();
        Self {
            graph,
            expansions,
            lookups: 0,
            charged: 0,
            limit: None,
            bytes: 0,
            is_cut_short: false,
        }
    }

    /// Allows this much work from now on.
    pub fn allow(&mut self, work: u64) {
        self.limit = Some(self.work().saturating_add(work));
    }

    pub fn is_spent(&self) -> bool {
        self.is_cut_short || self.limit.is_some_and(|limit| self.work() >= limit)
    }

    /// Whether the graph has run out of budget, so that the latest answers cannot be trusted.
    pub fn is_cut_short(&self) -> bool {
        self.is_cut_short
    }

    pub fn charge(&mut self, work: usize) {
        self.charged += work as u64;
    }

    pub fn forget(&mut self) {
        self.expansions.clear();
    }

    fn heed_budget(&mut self) {
        self.is_cut_short |= self.limit.is_some() && self.graph.is_out_of_budget(self.bytes);
    }

    fn work(&self) -> u64 {
        self.graph.work() + self.lookups * WORK_OF_A_LOOKUP + self.charged
    }

    pub fn outgoing(&mut self, state: StateId, only: Option<Actor>) -> Known<M> {
        self.lookups += 1;
        if self.lookups.is_multiple_of(LOOKUPS_BETWEEN_CHECKS) {
            self.heed_budget();
        }
        let known = [None, only].into_iter().find_map(|scope| self.expansions.get(&(state, scope)));
        if let Some(known) = known {
            return Rc::clone(known);
        }
        let outgoing = Rc::new(self.graph.outgoing(state, only));
        self.bytes += BYTES_PER_EXPANSION + outgoing.edges.capacity() * size_of::<Edge<M::Move>>();
        self.heed_budget();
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

    /// Takes an edge to `next`, that of the last actor if it has one. Says whether there is any.
    pub fn advance_to(&mut self, route: &mut Route<M::Move>, next: StateId) -> bool {
        let (from, last) = (route.last, route.last_actor());
        let suspects = self.graph.suspects(from, next);
        let step = last.into_iter().chain(suspects).map(Some).chain([None]).find_map(|only| {
            let outgoing = self.outgoing(from, only);
            let leading_there = outgoing.edges.iter().filter(|edge| edge.to == next);
            let actor = leading_there.min_by_key(|edge| Some(edge.actor) != last)?.actor;
            Some((actor, outgoing.edges_of(actor).take_while(|edge| edge.to != next).count()))
        });
        step.is_some_and(|(actor, choice)| self.advance(route, actor, choice))
    }

    fn count_preemption(&mut self, route: &mut Route<M::Move>, actor: Actor) {
        if self.preempts(route.last, route.last_actor(), actor) {
            route.preemptions.push(route.hops.len());
        }
    }
}
