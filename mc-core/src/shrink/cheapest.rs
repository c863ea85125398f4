//! Dijkstra's search for the cheapest route. What a move costs depends on who moved before, so a
//! node is a state together with that actor.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashSet;

use super::cache::Cache;
use super::{Cost, Finish, Graph, Route};
use crate::model::{Actor, StateId};

#[derive(Clone, Copy)]
enum Node {
    First(StateId),
    Reached { parent: usize, actor: Actor, choice: usize, state: StateId },
    Finished { parent: usize, finish: Finish },
}

/// `None` if there is no cheaper route, or if the budget ends before one is found.
pub(super) fn cheaper_than<M: Graph>(
    cache: &mut Cache<'_, M>,
    first: StateId,
    bound: Cost,
) -> Option<Route<M::Move>> {
    let mut nodes = vec![Node::First(first)];
    let mut queue = BinaryHeap::from([Reverse(((0, 0), 0))]);
    let mut settled = FxHashSet::default();
    while let Some(Reverse(((preemptions, steps), parent))) = queue.pop() {
        if cache.is_cut_short() {
            break;
        }
        let (state, last) = match nodes[parent] {
            Node::First(state) => (state, None),
            Node::Reached { state, actor, .. } => (state, Some(actor)),
            Node::Finished { .. } => return Some(route_to(cache, &nodes, parent)),
        };
        if cache.is_spent() || !settled.insert((state, last)) {
            continue;
        }
        let outgoing = cache.outgoing(state, None);
        let mut add = |node: Node, actor: Option<Actor>, steps: usize| {
            let preempts = actor.is_some_and(|actor| cache.preempts(state, last, actor));
            let cost = (preemptions + usize::from(preempts), steps);
            if cost < bound {
                queue.push(Reverse((cost, nodes.len())));
                nodes.push(node);
            }
        };
        for &finish in &outgoing.finishes {
            let actor = if let Finish::By(actor) = finish { Some(actor) } else { None };
            add(Node::Finished { parent, finish }, actor, steps);
        }
        for (position, edge) in outgoing.edges.iter().enumerate() {
            let (actor, earlier) = (edge.actor, &outgoing.edges[..position]);
            let choice = earlier.iter().filter(|other| other.actor == actor).count();
            add(Node::Reached { parent, actor, choice, state: edge.to }, Some(actor), steps + 1);
        }
    }
    None
}

fn route_to<M: Graph>(cache: &mut Cache<'_, M>, nodes: &[Node], mut node: usize) -> Route<M::Move> {
    let (mut moves, mut last) = (Vec::new(), Finish::Here);
    let mut route = loop {
        match nodes[node] {
            Node::First(state) => break Route::starting_at(state),
            Node::Finished { parent, finish } => (node, last) = (parent, finish),
            Node::Reached { parent, actor, choice, .. } => {
                moves.push((actor, choice));
                node = parent;
            }
        }
    };
    for (actor, choice) in moves.into_iter().rev() {
        cache.advance(&mut route, actor, choice);
    }
    cache.finish(route, last)
}
