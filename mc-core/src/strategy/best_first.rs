use std::collections::BTreeMap;

use super::{Discipline, Facts, Node, Strategy};
use crate::Successor;

/// Says which states look nearest to a fault. It changes the order of a search, never its verdict.
pub trait Heuristic {
    /// Forgets every state, since ids may have changed their meaning.
    fn begin(&mut self) {}

    /// A cost for each successor, in order. The cheapest is expanded first.
    ///
    /// Each state but the first is given here once, before its own facts are known: to learn those
    /// is to expand it.
    fn costs(&mut self, parent: &Facts<'_>, successors: &[Successor]) -> impl Iterator<Item = u32>;

    /// The bytes that it holds.
    fn memory(&self) -> usize {
        0
    }
}

/// Expands the state of least cost. Among equals it goes depth first.
pub struct BestFirst<H> {
    heuristic: H,
    /// A stack for each cost, none of them empty.
    stacks: BTreeMap<u32, Vec<Node>>,
    len: usize,
    costs: Vec<u32>,
}

impl<H: Heuristic> BestFirst<H> {
    pub fn new(heuristic: H) -> Self {
        Self { heuristic, stacks: BTreeMap::new(), len: 0, costs: Vec::new() }
    }
}

impl<H: Heuristic> Strategy for BestFirst<H> {
    fn begin(&mut self, root: Node) {
        self.heuristic.begin();
        self.stacks = BTreeMap::from([(0, vec![root])]);
        self.len = 1;
    }

    fn add(&mut self, parent: &Facts<'_>, successors: &mut [Successor]) {
        self.costs.clear();
        self.costs.extend(self.heuristic.costs(parent, successors));
        assert_eq!(self.costs.len(), successors.len(), "a heuristic must leave no state out");
        for (successor, &cost) in successors.iter().zip(&self.costs).rev() {
            self.stacks.entry(cost).or_default().push(parent.node.child(successor));
        }
        self.len += successors.len();
    }

    fn take(&mut self) -> Option<Node> {
        let mut cheapest = self.stacks.first_entry()?;
        let node = cheapest.get_mut().pop();
        if cheapest.get().is_empty() {
            cheapest.remove();
        }
        self.len -= 1;
        node
    }

    fn discipline(&self) -> Discipline {
        Discipline::FirstPath
    }

    fn memory(&self) -> usize {
        // Stacks can be small and many, so their spare halves count.
        let stacks = self.stacks.len() * 2 * size_of::<(u32, Vec<Node>)>();
        2 * self.len * size_of::<Node>() + stacks + self.heuristic.memory()
    }
}
