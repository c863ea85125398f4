//! Refines strongly connected components until they are fair, as in the emptiness check of a
//! Streett automaton.
//!
//! If an actor moves on no edge inside a component, then no fair cycle in it passes a state that
//! enables that actor. Such states are dropped, and the rest is split into components again. A
//! component that loses no state has a fair cycle: one through all of its edges.

use rustc_hash::FxHashSet;

use super::graph::Graph;
use crate::{Actor, StateId};

/// At worst: a label, a mark, a place on two lists and a `Visit`.
pub(super) const BYTES_PER_STATE: usize = 16 + size_of::<Visit>();

const UNVISITED: u32 = 0;
/// Dropped, or in a finished component. No `low` is lowered by it.
const OUTSIDE: u32 = u32::MAX;

/// By state: one member of the fair component that it lies in, the same for all of them.
pub(super) struct Components(Vec<u32>);

impl Components {
    pub fn of(&self, state: StateId) -> Option<u32> {
        Some(self.0[state.0 as usize]).filter(|&member| member != OUTSIDE)
    }
}

/// `None` if there is no fair cycle.
pub(super) fn fair_components(graph: &Graph) -> Option<Components> {
    let mut refinement = Refinement {
        graph,
        marks: vec![OUTSIDE; graph.id_limit()],
        stack: Vec::new(),
        path: Vec::new(),
        movers: FxHashSet::default(),
        survivors: (0..graph.id_limit() as u32).map(StateId).collect(),
        fair: None,
    };
    // Dropping states never joins two components, so one round can split them all.
    while !refinement.survivors.is_empty() {
        refinement.round();
    }
    refinement.fair
}

struct Refinement<'a> {
    graph: &'a Graph,
    /// By state: `UNVISITED`, `OUTSIDE`, or its place on `stack`, counted from 1.
    marks: Vec<u32>,
    stack: Vec<StateId>,
    path: Vec<Visit>,
    movers: FxHashSet<Actor>,
    /// The states for the next round.
    survivors: Vec<StateId>,
    fair: Option<Components>,
}

/// A state on the depth-first path.
struct Visit {
    state: StateId,
    next_edge: u32,
    /// The lowest mark that it is known to reach.
    low: u32,
}

impl Refinement<'_> {
    fn round(&mut self) {
        let states = std::mem::take(&mut self.survivors);
        self.set_marks(&states, UNVISITED);
        for state in states {
            if self.mark(state) == UNVISITED {
                self.split_from(state);
            }
        }
    }

    /// Tarjan's algorithm, without recursion.
    fn split_from(&mut self, start: StateId) {
        self.enter(start);
        while let Some(visit) = self.path.last_mut() {
            if let Some(edge) = self.graph.edges(visit.state).get(visit.next_edge as usize) {
                visit.next_edge += 1;
                match self.marks[edge.state.0 as usize] {
                    UNVISITED => self.enter(edge.state),
                    mark => visit.low = visit.low.min(mark),
                }
                continue;
            }
            let Visit { state, low, .. } = *visit;
            self.path.pop();
            if low == self.mark(state) {
                self.judge(low);
            } else if let Some(parent) = self.path.last_mut() {
                parent.low = parent.low.min(low);
            }
        }
    }

    fn enter(&mut self, state: StateId) {
        self.stack.push(state);
        let mark = self.stack.len() as u32;
        self.marks[state.0 as usize] = mark;
        self.path.push(Visit { state, next_edge: 0, low: mark });
    }

    /// Takes the component whose root has the mark `root` off the stack.
    fn judge(&mut self, root: u32) {
        let mut stack = std::mem::take(&mut self.stack);
        let members = &stack[root as usize - 1..];
        self.movers.clear();
        for edge in members.iter().flat_map(|&state| self.graph.edges(state)) {
            if self.mark(edge.state) != OUTSIDE {
                self.movers.insert(edge.actor);
            }
        }
        self.set_marks(members, OUTSIDE);
        if !self.movers.is_empty() {
            self.keep_fair_states(members);
        }
        stack.truncate(root as usize - 1);
        self.stack = stack;
    }

    fn keep_fair_states(&mut self, members: &[StateId]) {
        let is_fair = |&state: &StateId| {
            self.graph.enabled(state).iter().all(|actor| self.movers.contains(actor))
        };
        if members.iter().all(is_fair) {
            let fair = self.fair.get_or_insert_with(|| Components(vec![OUTSIDE; self.marks.len()]));
            for state in members {
                fair.0[state.0 as usize] = members[0].0;
            }
        } else {
            self.survivors.extend(members.iter().copied().filter(is_fair));
        }
    }

    fn mark(&self, state: StateId) -> u32 {
        self.marks[state.0 as usize]
    }

    fn set_marks(&mut self, states: &[StateId], mark: u32) {
        for state in states {
            self.marks[state.0 as usize] = mark;
        }
    }
}
