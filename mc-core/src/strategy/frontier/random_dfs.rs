use fastrand::Rng;

use super::{Dfs, Discipline, Divisible, Facts, Frontier};
use crate::explorer::Node;
use crate::model::Successor;

/// Depth first, taking successors in an order that the seed decides.
pub struct RandomDfs {
    dfs: Dfs,
    rng: Rng,
}

impl RandomDfs {
    pub fn new(seed: u64) -> Self {
        Self { dfs: Dfs::default(), rng: Rng::with_seed(seed) }
    }
}

impl Frontier for RandomDfs {
    fn begin(&mut self, root: Node) {
        self.dfs.begin(root);
    }

    fn add(&mut self, parent: &Facts<'_>, successors: &mut [Successor]) {
        self.rng.shuffle(successors);
        self.dfs.add(parent, successors);
    }

    fn take(&mut self) -> Option<Node> {
        self.dfs.take()
    }

    fn discipline(&self) -> Discipline {
        self.dfs.discipline()
    }

    fn memory(&self) -> usize {
        self.dfs.memory()
    }

    fn as_divisible(&mut self) -> Option<&mut dyn Divisible> {
        Some(self)
    }
}

impl Divisible for RandomDfs {
    fn fork(&mut self) -> Box<dyn Frontier> {
        Box::new(Self::new(self.rng.u64(..)))
    }

    fn give_half(&mut self) -> Vec<Node> {
        self.dfs.give_half()
    }

    fn receive(&mut self, nodes: Vec<Node>) {
        self.dfs.receive(nodes);
    }
}
