use super::{Discipline, Facts, Frontier, Node};
use crate::Successor;

/// Depth first, taking successors in the model's order.
#[derive(Default)]
pub struct Dfs {
    stack: Vec<Node>,
}

impl Frontier for Dfs {
    fn begin(&mut self, root: Node) {
        self.stack = vec![root];
    }

    fn add(&mut self, parent: &Facts<'_>, successors: &mut [Successor]) {
        self.stack.extend(successors.iter().rev().map(|successor| parent.node.child(successor)));
    }

    fn take(&mut self) -> Option<Node> {
        self.stack.pop()
    }

    fn discipline(&self) -> Discipline {
        Discipline::LastPath
    }

    fn memory(&self) -> usize {
        size_of_val(self.stack.as_slice())
    }
}
