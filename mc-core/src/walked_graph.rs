//! The edges that a search has walked, which tell the few states from which it may be impossible to
//! end. Most graphs have no cycle, and then no execution goes on for ever.

use crate::model::StateId;

/// The number of edges at which the first look is due.
const FIRST_LOOK: usize = 256;

#[derive(Default)]
pub struct WalkedGraph {
    edges: Vec<(u32, u32)>,
    /// The states in which an execution can end.
    ends: Vec<u32>,
    /// How many edges there were at the last look.
    looked_at: usize,
}

/// What a graph with a cycle says of its states.
pub struct Suspects {
    /// Each set of states that the graph never leaves, and that has no end, has one of these.
    pub states: Vec<StateId>,
    /// By state: whether the graph leads from it to an end.
    pub can_end: Vec<bool>,
}

/// For each state, a list of the edges into it. Positions count from 1.
struct Incoming<'a> {
    edges: &'a [(u32, u32)],
    first: Vec<u32>,
    next: Vec<u32>,
}

impl WalkedGraph {
    /// Says whether the graph has doubled, so that all looks together cost two of the last.
    pub fn add(
        &mut self,
        from: StateId,
        successors: impl Iterator<Item = StateId>,
        may_end: bool,
    ) -> bool {
        self.edges.extend(successors.map(|to| (from.0, to.0)));
        self.ends.extend(may_end.then_some(from.0));
        self.edges.len() >= FIRST_LOOK.max(2 * self.looked_at)
    }

    /// `None` if there is no cycle. Unless the graph `is_whole`, a state without edges may be one
    /// that the search has yet to expand, and what leads there is no suspect.
    pub fn suspects(&mut self, is_whole: bool) -> Option<Suspects> {
        self.looked_at = self.edges.len();
        let ids =
            self.edges.iter().map(|&(from, to)| from.max(to)).chain(self.ends.iter().copied());
        let states = ids.max().map_or(0, |highest| highest as usize + 1);
        let (incoming, mut outgoing) = (Incoming::of(&self.edges, states), vec![0_u32; states]);
        self.edges.iter().for_each(|edge| outgoing[edge.0 as usize] += 1);
        let last: Vec<u32> = (0..states as u32)
            .filter(|&it| outgoing[it as usize] == 0 && incoming.first[it as usize] != 0)
            .collect();
        // Kahn's algorithm: states that lead nowhere are taken away, and a cycle is what remains.
        let mut left = outgoing.clone();
        incoming.spread(last.clone(), |from| {
            left[from] -= 1;
            left[from] == 0
        });
        if left.iter().all(|&edges| edges == 0) {
            return None;
        }
        let can_end = incoming.leading_to(self.ends.clone(), vec![false; states]);
        let mut is_clear =
            incoming.leading_to(if is_whole { Vec::new() } else { last }, can_end.clone());
        // The member of a closed set with the highest id has no edge to a higher one.
        self.edges.iter().for_each(|&(from, to)| is_clear[from as usize] |= to > from);
        let is_met = |state: usize| outgoing[state] > 0 || incoming.first[state] != 0;
        let suspects = (0..states).rev().filter(|&state| is_met(state) && !is_clear[state]);
        Some(Suspects { states: suspects.map(|it| StateId(it as u32)).collect(), can_end })
    }

    pub fn absorb(&mut self, other: Self) {
        self.edges.extend(other.edges);
        self.ends.extend(other.ends);
    }

    /// Includes what a look takes.
    pub fn memory(&self) -> usize {
        2 * size_of_val(self.edges.as_slice()) + size_of_val(self.ends.as_slice())
    }
}

impl<'a> Incoming<'a> {
    fn of(edges: &'a [(u32, u32)], states: usize) -> Self {
        let (mut first, mut next) = (vec![0; states], vec![0; edges.len() + 1]);
        for (position, &(_, to)) in (1..).zip(edges) {
            next[position as usize] = std::mem::replace(&mut first[to as usize], position);
        }
        Self { edges, first, next }
    }

    /// Goes back over each edge into these states, and on from its source if `goes_on` says so.
    fn spread(&self, mut pending: Vec<u32>, mut goes_on: impl FnMut(usize) -> bool) {
        while let Some(state) = pending.pop() {
            let mut position = self.first[state as usize] as usize;
            while position != 0 {
                let from = self.edges[position - 1].0;
                pending.extend(goes_on(from as usize).then_some(from));
                position = self.next[position] as usize;
            }
        }
    }

    /// Marks these states, and all that lead to them.
    fn leading_to(&self, states: Vec<u32>, mut marks: Vec<bool>) -> Vec<bool> {
        states.iter().for_each(|&state| marks[state as usize] = true);
        self.spread(states, |from| !std::mem::replace(&mut marks[from], true));
        marks
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn graph(edges: &[(u32, u32)], end: u32) -> WalkedGraph {
        let mut graph = WalkedGraph::default();
        for &(from, to) in edges {
            graph.add(StateId(from), [StateId(to)].into_iter(), false);
        }
        graph.add(StateId(end), std::iter::empty(), true);
        graph
    }

    fn suspects(graph: &mut WalkedGraph, is_whole: bool) -> Option<Vec<u32>> {
        graph.suspects(is_whole).map(|it| it.states.iter().map(|state| state.0).collect())
    }

    #[test]
    fn an_edge_to_an_older_state_is_no_cycle() {
        let mut diamond = graph(&[(0, 1), (0, 3), (1, 2), (3, 2), (3, 1), (3, 1)], 2);
        assert_eq!(suspects(&mut diamond, true), None);
    }

    #[test]
    fn a_cycle_with_a_way_to_an_end_has_no_suspect() {
        let mut retry = graph(&[(0, 1), (1, 0), (0, 2)], 2);
        assert_eq!(suspects(&mut retry, true), Some(vec![]));
    }

    #[test]
    fn a_cycle_may_lie_with_several_workers() {
        let mut first = graph(&[(0, 1), (0, 4), (1, 2)], 4);
        assert_eq!(suspects(&mut first, false), None);
        first.absorb(graph(&[(2, 3), (3, 1)], 4));
        assert_eq!(suspects(&mut first, false), Some(vec![3]));
    }

    #[test]
    fn a_state_whose_moves_were_all_pruned_is_a_suspect_at_the_end() {
        let mut pruned = graph(&[(0, 0), (0, 1), (0, 2)], 2);
        assert_eq!(suspects(&mut pruned, false), Some(vec![]));
        assert_eq!(suspects(&mut pruned, true), Some(vec![1]));
    }
}
