//! Refines strongly connected components until they are fair, as in the emptiness check of a
//! Streett automaton.
//!
//! If an actor moves on no edge inside a component, then no fair cycle in it passes a state that
//! enables that actor. Such states are dropped, and the rest is split into components again. A
//! component that loses no state has a fair cycle: one through all of its edges.

use std::convert::Infallible;

use rustc_hash::FxHashSet;

use super::graph::{Graph, Link};
use crate::model::{Actor, StateId};
use crate::tarjan::{Query, Target, Tarjan};

/// At worst: a label, a mark, a place among the survivors, and what the search takes.
pub(super) const BYTES_PER_STATE: usize = 12 + Tarjan::BYTES_PER_STATE;

const UNVISITED: u32 = 0;
/// Dropped, or in a finished component.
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
    decompose(graph).fair
}

/// Whether a cycle with a move that contends is unfair. It might be fair if the actor that never
/// moves on it were seen to try and fail.
pub(super) fn hides_attempts(graph: &Graph) -> bool {
    graph.has_contention() && decompose(graph).hides_attempts
}

fn decompose(graph: &Graph) -> Decomposition<'_> {
    let mut decomposition = Decomposition {
        graph,
        marks: vec![OUTSIDE; graph.id_limit()],
        movers: FxHashSet::default(),
        survivors: (0..graph.id_limit() as u32).map(StateId).collect(),
        fair: None,
        hides_attempts: false,
    };
    // Dropping states never joins two components, so one round can split them all.
    while !decomposition.survivors.is_empty() {
        decomposition.round();
    }
    decomposition
}

struct Decomposition<'a> {
    graph: &'a Graph,
    /// By state: `UNVISITED`, `OUTSIDE`, or its position on the stack, counted from 1.
    marks: Vec<u32>,
    movers: FxHashSet<Actor>,
    /// The states for the next round.
    survivors: Vec<StateId>,
    fair: Option<Components>,
    hides_attempts: bool,
}

impl Decomposition<'_> {
    fn round(&mut self) {
        let states = std::mem::take(&mut self.survivors);
        self.set_marks(&states, UNVISITED);
        let mut tarjan = Tarjan::default();
        for state in states {
            if self.mark(state) == UNVISITED {
                self.split_from(state, &mut tarjan);
            }
        }
    }

    fn split_from(&mut self, start: StateId, tarjan: &mut Tarjan) {
        self.marks[start.0 as usize] = 1;
        tarjan.enter(start);
        while let Ok(Some(root)) = tarjan.next_component::<Infallible>(|it| Ok(self.follow(it))) {
            self.judge(&tarjan.stack()[root..]);
            tarjan.remove_component(root);
        }
    }

    fn follow(&mut self, query: Query) -> Option<Target> {
        let &Link { state, is_transient, .. } = self.graph.edges(query.from).get(query.edge)?;
        Some(match self.mark(state) {
            _ if is_transient => Target::Outside,
            UNVISITED => {
                self.marks[state.0 as usize] = query.next_position as u32 + 1;
                Target::Unvisited(state)
            }
            OUTSIDE => Target::Outside,
            mark => Target::OnStack { position: mark as usize - 1 },
        })
    }

    fn judge(&mut self, members: &[StateId]) {
        self.movers.clear();
        let mut is_contended = false;
        for edge in members.iter().flat_map(|&state| self.graph.edges(state)) {
            if self.mark(edge.state) != OUTSIDE && !edge.is_transient {
                self.movers.insert(edge.actor);
                is_contended |= edge.contends;
            }
        }
        self.set_marks(members, OUTSIDE);
        if !self.movers.is_empty() {
            self.keep_fair_states(members, is_contended);
        }
    }

    fn keep_fair_states(&mut self, members: &[StateId], is_contended: bool) {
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
            self.hides_attempts |= is_contended;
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
