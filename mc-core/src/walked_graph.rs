//! The edges that a search has walked, which tell the few states from which it may be impossible to
//! end. Most graphs have no cycle, and then no execution goes on for ever.
//!
//! The member of a closed set with the highest id is a *peak*: it has no edge to a higher one. A
//! breadth-first search has so few peaks that a large one keeps only those, and no edges.

use crate::model::StateId;

/// The number of edges at which the first look is due.
const FIRST_LOOK: usize = 256;

/// The most edges that a breadth-first search keeps.
const MOST_BREADTH_FIRST: usize = 1 << 19;

#[derive(Default)]
pub struct WalkedGraph {
    edges: Vec<(u32, u32)>,
    /// Those that are no ends.
    peaks: Vec<u32>,
    has_other_order: bool,
    has_only_peaks: bool,
    /// How many edges have been added.
    walked: usize,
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
    /// Some may lead to states that the search has yet to expand.
    pub may_lead_on: bool,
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
        is_breadth_first: bool,
    ) -> bool {
        let mut is_peak = !may_end;
        for to in successors {
            is_peak &= to <= from;
            self.walked += 1;
            self.edges.extend((!self.has_only_peaks).then_some((from.0, to.0)));
        }
        self.peaks.extend(is_peak.then_some(from.0));
        self.ends.extend((may_end && !self.has_only_peaks).then_some(from.0));
        self.has_other_order |= !is_breadth_first;
        if self.edges.len() > MOST_BREADTH_FIRST && !self.has_other_order {
            self.keep_only_peaks();
        }
        let has_doubled = self.walked >= FIRST_LOOK.max(2 * self.looked_at);
        if has_doubled {
            self.looked_at = self.walked;
        }
        has_doubled
    }

    fn keep_only_peaks(&mut self) {
        (self.edges, self.ends, self.has_only_peaks) = (Vec::new(), Vec::new(), true);
    }

    /// `None` if there is no cycle. Unless the graph `is_whole`, a state without edges may be one
    /// that the search has yet to expand, and what is known to lead there is no suspect.
    pub fn suspects(&self, is_whole: bool) -> Option<Suspects> {
        if self.has_only_peaks {
            let states = self.peaks.iter().rev().map(|&it| StateId(it)).collect();
            return Some(Suspects { states, can_end: Vec::new(), may_lead_on: !is_whole });
        }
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
        let states = suspects.map(|it| StateId(it as u32)).collect();
        Some(Suspects { states, can_end, may_lead_on: false })
    }

    pub fn absorb(&mut self, other: Self) {
        self.edges.extend(other.edges);
        self.ends.extend(other.ends);
        self.peaks.extend(other.peaks);
        self.walked += other.walked;
        self.has_other_order |= other.has_other_order;
        if self.has_only_peaks || other.has_only_peaks {
            self.keep_only_peaks();
        }
    }

    /// Includes what a look takes.
    pub fn memory(&self) -> usize {
        let states = self.ends.len() + self.peaks.len();
        2 * size_of_val(self.edges.as_slice()) + states * size_of::<u32>()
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
            graph.add(StateId(from), [StateId(to)].into_iter(), false, false);
        }
        graph.add(StateId(end), std::iter::empty(), true, false);
        graph
    }

    fn suspects(graph: &WalkedGraph, is_whole: bool) -> Option<Vec<u32>> {
        graph.suspects(is_whole).map(|it| it.states.iter().map(|state| state.0).collect())
    }

    #[test]
    fn an_edge_to_an_older_state_is_no_cycle() {
        let diamond = graph(&[(0, 1), (0, 3), (1, 2), (3, 2), (3, 1), (3, 1)], 2);
        assert_eq!(suspects(&diamond, true), None);
    }

    #[test]
    fn a_cycle_with_a_way_to_an_end_has_no_suspect() {
        let retry = graph(&[(0, 1), (1, 0), (0, 2)], 2);
        assert_eq!(suspects(&retry, true), Some(vec![]));
    }

    #[test]
    fn a_cycle_may_lie_with_several_workers() {
        let mut first = graph(&[(0, 1), (0, 4), (1, 2)], 4);
        assert_eq!(suspects(&first, false), None);
        first.absorb(graph(&[(2, 3), (3, 1)], 4));
        assert_eq!(suspects(&first, false), Some(vec![3]));
    }

    #[test]
    fn a_large_breadth_first_graph_keeps_the_top_of_each_closed_set() {
        let (mut large, last) = (WalkedGraph::default(), MOST_BREADTH_FIRST as u32);
        for from in 0..last {
            let successors = if from == 7 { [6, 6] } else { [from + 1, from / 2] };
            large.add(StateId(from), successors.into_iter().map(StateId), false, true);
        }
        large.add(StateId(last), std::iter::empty(), true, true);
        assert!(large.memory() < 100);

        let mut other = graph(&[(last + 1, last + 2), (last + 2, last + 1)], last);
        other.absorb(large);
        assert_eq!(suspects(&other, true), Some(vec![7, last + 2]));
    }

    #[test]
    fn a_state_whose_moves_were_all_pruned_is_a_suspect_at_the_end() {
        let pruned = graph(&[(0, 0), (0, 1), (0, 2)], 2);
        assert_eq!(suspects(&pruned, false), Some(vec![]));
        assert_eq!(suspects(&pruned, true), Some(vec![1]));
    }
}
