use std::collections::VecDeque;

use super::{Discipline, Divisible, Facts, Frontier};
use crate::explorer::Node;
use crate::model::Successor;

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

    fn as_divisible(&mut self) -> Option<&mut dyn Divisible> {
        Some(self)
    }
}

impl Divisible for Bfs {
    fn fork(&mut self) -> Box<dyn Frontier> {
        Box::new(Self::default())
    }

    fn give_half(&mut self) -> Vec<Node> {
        self.queue.drain(self.queue.len().div_ceil(2)..).collect()
    }

    fn receive(&mut self, nodes: Vec<Node>) {
        self.queue = nodes.into();
    }
}
