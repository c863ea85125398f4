//! Finds the races of all executions, in the graph that a search has walked.
//!
//! Whether two accesses are ordered depends on the path between them, and a state does not say by
//! which path it was reached. So each access is followed along the edges, together with the holders
//! that know of it. That runs no code, and adds no state to the search.

mod knowers;
mod load_buffering;
mod overtaking;
mod races;
mod spread;

pub use load_buffering::LoadBuffering;
pub use races::Race;
use rustc_hash::FxHashMap;

use crate::step::Step;

/// What an edge does.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Transition {
    pub thread: u16,
    pub steps: Vec<Step>,
    /// The threads that are alive after it.
    pub living: Vec<u16>,
}

/// States go by number.
#[derive(Default)]
pub struct Graph {
    /// Edges are many, and what they do is seldom new.
    transitions: FxHashMap<Transition, u32>,
    edges: Vec<Edge>,
    steps: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Edge {
    from: u32,
    to: u32,
    transition: u32,
}

/// Where an edge leads that ends the execution.
const END: u32 = u32::MAX;

impl Graph {
    pub fn add(&mut self, from: u32, to: Option<u32>, transition: &Transition) {
        let transition = self.number_of(transition);
        self.edges.push(Edge { from, to: to.unwrap_or(END), transition });
    }

    pub fn absorb(&mut self, other: Self) {
        let mut numbers = vec![0; other.transitions.len()];
        for (transition, &number) in &other.transitions {
            numbers[number as usize] = self.number_of(transition);
        }
        let renumbered =
            |edge: Edge| Edge { transition: numbers[edge.transition as usize], ..edge };
        self.edges.extend(other.edges.into_iter().map(renumbered));
    }

    pub fn memory(&self) -> usize {
        self.edges.capacity() * size_of::<Edge>()
            + self.transitions.capacity() * size_of::<(Transition, u32)>()
            + self.steps * size_of::<Step>()
    }

    fn number_of(&mut self, transition: &Transition) -> u32 {
        self.transitions.get(transition).copied().unwrap_or_else(|| {
            let number = self.transitions.len() as u32;
            self.steps += transition.steps.len();
            self.transitions.insert(transition.clone(), number);
            number
        })
    }
}
