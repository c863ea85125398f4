use std::collections::{BTreeMap, VecDeque};
use std::num::NonZeroUsize;

use fastrand::Rng;

use super::{Discipline, Facts, Frontier};
use crate::explorer::Node;
use crate::model::{Guide, StateId, Successor};

/// Says which states look nearest to a fault. It changes the order of a search, never its verdict.
pub trait Heuristic: Send {
    /// Forgets every state, since ids may have changed their meaning.
    fn begin(&mut self) {}

    /// A cost for each successor, in order. The cheapest is expanded first.
    ///
    /// A state is given here before its own facts are known: to learn those is to expand it.
    fn costs(&mut self, parent: &Facts<'_>, successors: &[Successor]) -> impl Iterator<Item = u64>;

    /// What the model must measure for it.
    fn guide(&self) -> Guide {
        Guide::None
    }

    /// The bytes that it holds.
    fn memory(&self) -> usize {
        0
    }
}

/// The model's own estimates.
pub struct Estimates(pub Guide);

impl Heuristic for Estimates {
    fn costs(&mut self, _: &Facts<'_>, successors: &[Successor]) -> impl Iterator<Item = u64> {
        successors.iter().map(|successor| successor.estimate)
    }

    fn guide(&self) -> Guide {
        self.0
    }
}

/// How a heuristic is used. The default is best first, and leaves nothing out.
#[derive(Clone, Copy, Debug, Default)]
pub struct Ranking {
    pub key: Key,
    /// Go depth by depth, and expand only so many states of each.
    pub beam: Option<NonZeroUsize>,
    /// Drop the worst states when more than so many wait.
    pub queue_limit: Option<NonZeroUsize>,
    /// A seed for the order of equally good successors, which is otherwise the model's.
    pub shuffle: Option<u64>,
}

/// What the waiting states are ordered by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Key {
    #[default]
    Estimate,
    /// A*: the estimate, and the cost of the path so far.
    AStar,
    /// How often the path has passed over the best successor. A heuristic that misleads at a few
    /// early steps then cannot trap the search below them.
    Discrepancies,
}

/// Expands the state of least cost. Among equals it goes depth first.
pub struct BestFirst<H> {
    heuristic: H,
    ranking: Ranking,
    rng: Option<Rng>,
    /// A stack for each layer and cost, none of them empty. Only a beam has more than one layer.
    stacks: BTreeMap<(u32, u64), VecDeque<Entry>>,
    len: usize,
    taken: Option<Entry>,
    /// How many were taken at the depth of `taken`.
    taken_in_layer: usize,
    /// The option that has made it drop a state.
    dropped_by: Option<&'static str>,
    costs: Vec<u64>,
}

#[derive(Clone, Copy)]
struct Entry {
    node: Node,
    parent: StateId,
    path_cost: u64,
}

impl<H: Heuristic> BestFirst<H> {
    pub fn new(heuristic: H) -> Self {
        Self::with_ranking(heuristic, Ranking::default())
    }

    pub fn with_ranking(heuristic: H, mut ranking: Ranking) -> Self {
        if heuristic.guide() == Guide::Structural && ranking.key == Key::Estimate {
            ranking.key = Key::AStar;
        }
        Self {
            heuristic,
            ranking,
            rng: ranking.shuffle.map(Rng::with_seed),
            stacks: BTreeMap::new(),
            len: 0,
            taken: None,
            taken_in_layer: 0,
            dropped_by: None,
            costs: Vec::new(),
        }
    }

    fn pop_best(&mut self) -> Option<Entry> {
        let mut best = self.stacks.first_entry()?;
        let entry = best.get_mut().pop_back();
        if best.get().is_empty() {
            best.remove();
        }
        self.len -= 1;
        entry
    }

    fn drop_worst(&mut self) {
        let Some(mut worst) = self.stacks.last_entry() else { return };
        worst.get_mut().pop_front();
        if worst.get().is_empty() {
            worst.remove();
        }
        self.len -= 1;
        self.dropped_by = Some("--queue-limit");
    }
}

impl<H: Heuristic> Frontier for BestFirst<H> {
    fn begin(&mut self, root: Node) {
        self.heuristic.begin();
        let entry = Entry { node: root, parent: root.state, path_cost: 0 };
        self.stacks = BTreeMap::from([((0, 0), VecDeque::from([entry]))]);
        (self.len, self.taken, self.taken_in_layer, self.dropped_by) = (1, None, 0, None);
    }

    fn add(&mut self, parent: &Facts<'_>, successors: &mut [Successor]) {
        if let Some(rng) = &mut self.rng {
            rng.shuffle(successors);
        }
        self.costs.clear();
        self.costs.extend(self.heuristic.costs(parent, successors));
        assert_eq!(self.costs.len(), successors.len(), "a heuristic must leave no state out");
        let so_far = self.taken.map_or(0, |entry| entry.path_cost);
        let best = (0..successors.len()).min_by_key(|&it| (self.costs[it], successors[it].cost));
        for (index, successor) in successors.iter().enumerate().rev() {
            let (estimate, step) = match self.ranking.key {
                Key::Estimate => (self.costs[index], 0),
                Key::AStar => (self.costs[index], u64::from(successor.cost)),
                Key::Discrepancies => (0, u64::from(Some(index) != best)),
            };
            let (node, path_cost) = (parent.node.child(successor), so_far + step);
            let layer = if self.ranking.beam.is_some() { node.depth } else { 0 };
            let cost = estimate.saturating_add(path_cost);
            let entry = Entry { node, parent: parent.node.state, path_cost };
            self.stacks.entry((layer, cost)).or_default().push_back(entry);
        }
        self.len += successors.len();
        while self.ranking.queue_limit.is_some_and(|limit| self.len > limit.get()) {
            self.drop_worst();
        }
    }

    fn take(&mut self) -> Option<Node> {
        loop {
            let entry = self.pop_best()?;
            if self.taken.is_some_and(|last| last.node.depth != entry.node.depth) {
                self.taken_in_layer = 0;
            }
            if self.ranking.beam.is_none_or(|width| self.taken_in_layer < width.get()) {
                self.taken_in_layer += 1;
                return Some(self.taken.insert(entry).node);
            }
            self.dropped_by = Some("--beam");
        }
    }

    fn discipline(&self) -> Discipline {
        // In a beam, the copies of a state would take the places of other states.
        if self.ranking.key != Key::Estimate && self.ranking.beam.is_none() {
            Discipline::BestPath
        } else {
            Discipline::FirstPath
        }
    }

    fn memory(&self) -> usize {
        // Stacks can be small and many, so their spare room counts.
        let stack = 2 * size_of::<((u32, u64), VecDeque<Entry>)>() + 2 * size_of::<Entry>();
        2 * self.len * size_of::<Entry>() + self.stacks.len() * stack + self.heuristic.memory()
    }

    fn guide(&self) -> Guide {
        self.heuristic.guide()
    }

    fn parent_of_taken(&self) -> Option<StateId> {
        self.taken.map(|entry| entry.parent)
    }

    fn left_out(&self) -> Option<String> {
        self.dropped_by.map(|option| format!("less promising states were dropped ({option})"))
    }
}
