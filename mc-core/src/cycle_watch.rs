//! Tells whether the graph that a search has walked has a cycle. Most have none, and then no
//! execution goes on for ever.

use crate::model::StateId;

/// The number of edges at which the first look is due.
const FIRST_LOOK: usize = 256;

/// It keeps the edges until it has seen a cycle.
#[derive(Default)]
pub struct CycleWatch {
    edges: Vec<(u32, u32)>,
    /// How many of them there were at the last look.
    looked_at: usize,
    has_seen_cycle: bool,
}

impl CycleWatch {
    /// It looks whenever the graph has doubled, so that all looks together cost two of the last.
    pub fn add(&mut self, from: StateId, successors: impl Iterator<Item = StateId>) {
        if self.has_seen_cycle {
            return;
        }
        let known = self.edges.len();
        self.edges.extend(successors.map(|to| (from.0, to.0)));
        let has_loop = self.edges[known..].iter().any(|edge| edge.0 == edge.1);
        if has_loop || self.edges.len() >= FIRST_LOOK.max(2 * self.looked_at) {
            self.look();
        }
    }

    /// Looks at all edges so far.
    pub fn look(&mut self) {
        if self.edges.len() > self.looked_at && has_cycle(&self.edges) {
            *self = Self { has_seen_cycle: true, ..Self::default() };
        }
        self.looked_at = self.edges.len();
    }

    pub fn has_seen_cycle(&self) -> bool {
        self.has_seen_cycle
    }

    /// For another worker, which has no need of the edges so far.
    pub fn fork(&self) -> Self {
        Self { has_seen_cycle: self.has_seen_cycle, ..Self::default() }
    }

    pub fn absorb(&mut self, fork: Self) {
        self.has_seen_cycle |= fork.has_seen_cycle;
        self.edges.extend(fork.edges);
    }

    /// Includes what a look takes.
    pub fn memory(&self) -> usize {
        2 * size_of_val(self.edges.as_slice())
    }
}

/// Kahn's algorithm: states that no edge leads to are taken away, and a cycle is what remains.
fn has_cycle(edges: &[(u32, u32)]) -> bool {
    let states = edges.iter().map(|&(from, to)| from.max(to) as usize + 1).max().unwrap_or(0);
    // The edges out of a state form a list. Positions count from 1.
    let (mut first, mut next) = (vec![0_u32; states], vec![0_u32; edges.len() + 1]);
    let mut incoming = vec![0_u32; states];
    for (position, &(from, to)) in (1..).zip(edges) {
        next[position as usize] = std::mem::replace(&mut first[from as usize], position);
        incoming[to as usize] += 1;
    }
    let mut sources: Vec<u32> = (0..states as u32)
        .filter(|&it| incoming[it as usize] == 0 && first[it as usize] != 0)
        .collect();
    let mut left = edges.len();
    while let Some(source) = sources.pop() {
        let mut position = first[source as usize] as usize;
        while position != 0 {
            let to = edges[position - 1].1;
            incoming[to as usize] -= 1;
            sources.extend((incoming[to as usize] == 0).then_some(to));
            (left, position) = (left - 1, next[position] as usize);
        }
    }
    left > 0
}

#[cfg(test)]
mod tests {
    use super::*;

    fn watch(edges: &[(u32, u32)]) -> CycleWatch {
        let mut watch = CycleWatch::default();
        edges.iter().for_each(|&(from, to)| watch.add(StateId(from), [StateId(to)].into_iter()));
        watch
    }

    #[test]
    fn an_edge_to_an_older_state_is_no_cycle() {
        let mut diamond = watch(&[(0, 1), (0, 3), (1, 2), (3, 2), (3, 1), (3, 1)]);
        diamond.look();
        assert!(!diamond.has_seen_cycle());
    }

    #[test]
    fn a_loop_shows_at_once() {
        assert!(watch(&[(0, 1), (1, 1)]).has_seen_cycle());
    }

    #[test]
    fn a_cycle_may_lie_with_several_workers() {
        let mut first = watch(&[(0, 1), (1, 2)]);
        first.look();
        first.absorb(watch(&[(2, 3), (3, 1)]));
        assert!(!first.has_seen_cycle());
        first.look();
        assert!(first.has_seen_cycle());
    }
}
