use std::collections::VecDeque;

use super::{Discipline, Divisible, Facts, Frontier};
use crate::explorer::Node;
use crate::model::{StateId, Successor};

/// Breadth first, which gives the shortest counterexamples.
#[derive(Default)]
pub struct Bfs {
    queue: VecDeque<Run>,
    states: usize,
}

/// States of one depth whose ids follow each other, as those of new states do.
struct Run {
    first: u32,
    end: u32,
    depth: u32,
}

impl Bfs {
    #[inline]
    fn push(&mut self, Node { state: StateId(id), depth }: Node) {
        self.states += 1;
        match self.queue.back_mut() {
            Some(run) if (run.end, run.depth) == (id, depth) => run.end += 1,
            _ => self.queue.push_back(Run { first: id, end: id + 1, depth }),
        }
    }

    fn take_last(&mut self) -> Option<Node> {
        let run = self.queue.back_mut()?;
        (run.end, self.states) = (run.end - 1, self.states - 1);
        let node = Node { state: StateId(run.end), depth: run.depth };
        if run.first == run.end {
            self.queue.pop_back();
        }
        Some(node)
    }
}

impl Frontier for Bfs {
    fn begin(&mut self, root: Node) {
        self.receive(vec![root]);
    }

    fn add(&mut self, parent: &Facts<'_>, successors: &mut [Successor]) {
        successors.iter().for_each(|successor| self.push(parent.node.child(successor)));
    }

    fn take(&mut self) -> Option<Node> {
        let run = self.queue.front_mut()?;
        let node = Node { state: StateId(run.first), depth: run.depth };
        (run.first, self.states) = (run.first + 1, self.states - 1);
        if run.first == run.end {
            self.queue.pop_front();
        }
        Some(node)
    }

    fn discipline(&self) -> Discipline {
        Discipline::ShortestPath
    }

    fn memory(&self) -> usize {
        // A ring comes to touch all of its buffer.
        self.queue.capacity() * size_of::<Run>()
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
        let mut nodes = Vec::from_iter((0..self.states / 2).map_while(|_| self.take_last()));
        nodes.reverse();
        nodes
    }

    fn receive(&mut self, nodes: Vec<Node>) {
        *self = Self::default();
        nodes.into_iter().for_each(|node| self.push(node));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_behave_as_a_plain_queue() {
        let mut rng = fastrand::Rng::with_seed(1);
        let (mut bfs, mut plain) = (Bfs::default(), VecDeque::new());
        let mut node = Node { state: StateId(0), depth: 0 };
        for _ in 0..5000 {
            match rng.u32(..40) {
                0 => assert_eq!(plain.split_off(plain.len().div_ceil(2)), bfs.give_half()),
                1..15 => assert_eq!(bfs.take(), plain.pop_front()),
                roll => {
                    node.state.0 += 1 + u32::from(roll == 15);
                    node.depth += u32::from(roll == 16);
                    bfs.push(node);
                    plain.push_back(node);
                }
            }
        }
        assert!(bfs.queue.len() * 2 <= plain.len() + 2);
    }
}
