use super::{Discipline, Divisible, Facts, Frontier};
use crate::explorer::Node;
use crate::model::Successor;

/// Depth first, taking successors in the model's order.
#[derive(Default)]
pub struct Dfs {
    stack: Vec<Node>,
    /// How much of the stack has been touched.
    most: usize,
}

impl Frontier for Dfs {
    fn begin(&mut self, root: Node) {
        self.receive(vec![root]);
    }

    fn add(&mut self, parent: &Facts<'_>, successors: &mut [Successor]) {
        self.stack.extend(successors.iter().rev().map(|successor| parent.node.child(successor)));
        self.most = self.most.max(self.stack.len());
    }

    fn take(&mut self) -> Option<Node> {
        self.stack.pop()
    }

    fn discipline(&self) -> Discipline {
        Discipline::LastPath
    }

    fn memory(&self) -> usize {
        self.most * size_of::<Node>()
    }

    fn as_divisible(&mut self) -> Option<&mut dyn Divisible> {
        Some(self)
    }
}

impl Divisible for Dfs {
    fn fork(&mut self) -> Box<dyn Frontier> {
        Box::new(Self::default())
    }

    fn give_half(&mut self) -> Vec<Node> {
        self.stack.drain(..self.stack.len() / 2).collect()
    }

    fn receive(&mut self, nodes: Vec<Node>) {
        (self.most, self.stack) = (nodes.len(), nodes);
    }
}
