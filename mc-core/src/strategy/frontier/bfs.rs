use std::collections::VecDeque;

use super::{Discipline, Facts, Frontier, Node};
use crate::Successor;

/// Breadth first, which gives the shortest counterexamples.
#[derive(Default)]
pub struct Bfs {
    queue: VecDeque<Node>,
}

impl Frontier for Bfs {
    fn begin(&mut self, root: Node) {
        self.queue = VecDeque::from([root]);
    }

    fn add(&mut self, parent: &Facts<'_>, successors: &mut [Successor]) {
        self.queue.extend(successors.iter().map(|successor| parent.node.child(successor)));
    }

    fn take(&mut self) -> Option<Node> {
        self.queue.pop_front()
    }

    fn discipline(&self) -> Discipline {
        Discipline::ShortestPath
    }

    fn memory(&self) -> usize {
        // A ring comes to touch all of its buffer.
        self.queue.capacity() * size_of::<Node>()
    }

    fn fork(&mut self) -> Option<Box<dyn Frontier>> {
        Some(Box::new(Self::default()))
    }

    fn give_half(&mut self) -> Vec<Node> {
        self.queue.drain(self.queue.len().div_ceil(2)..).collect()
    }

    fn receive(&mut self, nodes: Vec<Node>) {
        self.queue = nodes.into();
    }
}
