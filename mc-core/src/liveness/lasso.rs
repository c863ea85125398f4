//! Turns a fair component into a short execution that a person can read.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::components::Components;
use super::graph::{Graph, Link};
use crate::model::StateId;

/// The arguments of `Liveness::explain_cycle`.
pub(crate) struct Lasso {
    pub stem: Vec<StateId>,
    pub cycle: Vec<usize>,
}

/// One edge of a path.
#[derive(Clone, Copy)]
struct Hop {
    from: StateId,
    edge: u32,
}

impl Hop {
    fn successor(self, graph: &Graph) -> Link {
        graph.edges(self.from)[self.edge as usize]
    }
}

/// A shortest stem to any fair component, and a short fair cycle from there.
pub(super) fn short_lasso(graph: &Graph, components: &Components, root: StateId) -> Lasso {
    let mut stem = vec![root];
    if components.of(root).is_none() {
        let hops = shortest_path(graph, root, |_| true, |edge| components.of(edge.state).is_some());
        stem.extend(hops.iter().map(|hop| hop.successor(graph).state));
    }
    let entry = stem[stem.len() - 1];
    let is_inside =
        |edge: Link| !edge.is_transient && components.of(edge.state) == components.of(entry);
    let cycle = fair_cycle(graph, entry, is_inside);
    Lasso { stem, cycle }
}

/// Goes to the nearest move of an actor that is owed one, and home when none is. The way there
/// may enable more actors, but each is owed only once.
fn fair_cycle(graph: &Graph, home: StateId, is_inside: impl Fn(Link) -> bool) -> Vec<usize> {
    let mut owed: FxHashSet<_> = graph.enabled(home).iter().copied().collect();
    let mut moved = FxHashSet::default();
    let (mut cycle, mut current) = (Vec::new(), home);
    while cycle.is_empty() || current != home || !owed.is_empty() {
        let is_goal = |edge: Link| {
            if owed.is_empty() { edge.state == home } else { owed.contains(&edge.actor) }
        };
        for hop in shortest_path(graph, current, &is_inside, is_goal) {
            let Link { actor, state, .. } = hop.successor(graph);
            moved.insert(actor);
            owed.remove(&actor);
            owed.extend(graph.enabled(state).iter().filter(|&actor| !moved.contains(actor)));
            cycle.push(hop.edge as usize);
            current = state;
        }
    }
    cycle
}

/// A shortest path that stays inside and ends with a goal edge. There must be one.
fn shortest_path(
    graph: &Graph,
    start: StateId,
    is_inside: impl Fn(Link) -> bool,
    is_goal: impl Fn(Link) -> bool,
) -> Vec<Hop> {
    let mut arrivals: Vec<Option<Hop>> = vec![None; graph.id_limit()];
    let mut queue = VecDeque::from([start]);
    while let Some(from) = queue.pop_front() {
        for (edge, &successor) in (0..).zip(graph.edges(from)) {
            let (hop, state) = (Hop { from, edge }, successor.state);
            if !is_inside(successor) {
                continue;
            }
            if is_goal(successor) {
                let hop_before = |hop: &Hop| arrivals[hop.from.0 as usize];
                let mut path: Vec<_> = std::iter::successors(Some(hop), hop_before).collect();
                path.reverse();
                return path;
            }
            if state != start && arrivals[state.0 as usize].is_none() {
                arrivals[state.0 as usize] = Some(hop);
                queue.push_back(state);
            }
        }
    }
    unreachable!("a fair component is reachable and connected, and moves all that it enables")
}
