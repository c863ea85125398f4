//! Expands each state once, in the order of a frontier.

use std::sync::Arc;

use super::marks::{Marks, Status};
use super::parents::Parents;
use super::pool::{Batch, Share, Supply};
use super::{Bfs, Convergence, Discipline, Divisible, Facts, Frontier, Progress, Strategy};
use crate::budget::Budget;
use crate::explorer::{Explorer, Node, Stop};
use crate::model::{Model, Request, StateId, Successor};

/// Its forks share its marks, and each has a part of its frontier.
pub struct Sweep {
    frontier: Box<dyn Frontier>,
    /// Takes the frontier's place for a second round, if the first met the depth limit.
    second_round: Option<Bfs>,
    pub(super) request: Request,
    /// `None` until the round has begun.
    marks: Option<Arc<Marks>>,
    /// Those of the first round during the second, so that no state counts twice.
    earlier_marks: Option<Arc<Marks>>,
    /// Expanded states that the model wants expanded again.
    reopened: Vec<StateId>,
    share: Option<Share>,
    is_fork: bool,
    /// Those met since the last reset.
    pub(super) states: u64,
    descent: Descent,
}

/// The course of a sweep since the last reset.
#[derive(Clone, Copy, Default)]
struct Descent {
    expansions: u64,
    /// The successors that had been expanded already.
    returns: u64,
    deepest: u32,
    /// The least depth since then.
    shallowest: u32,
}

impl Descent {
    fn note(&mut self, Node { depth, .. }: Node) {
        self.expansions += 1;
        // A state that is reopened has no known depth.
        if depth > self.deepest {
            (self.deepest, self.shallowest) = (depth, depth);
        } else if depth > 0 {
            self.shallowest = self.shallowest.min(depth);
        }
    }
}

impl Sweep {
    pub fn new(frontier: Box<dyn Frontier>) -> Self {
        Self {
            request: Request { guide: frontier.guide(), ..Request::default() },
            frontier,
            second_round: None,
            marks: None,
            earlier_marks: None,
            reopened: Vec::new(),
            share: None,
            is_fork: false,
            states: 0,
            descent: Descent::default(),
        }
    }

    /// Lets the model leave out what a proof does not need. A portfolio can have one such sweep.
    pub fn pruning(mut self) -> Self {
        self.request.may_prune = true;
        self
    }

    pub(super) fn reset(&mut self) {
        (self.marks, self.earlier_marks, self.share) = (None, None, None);
        (self.second_round, self.reopened, self.states) = (None, Vec::new(), 0);
        self.descent = Descent::default();
    }

    /// Expands one state, and lets `prune` remove successors. A caller that removes any, or sets a
    /// window, must not pass `Progress::Exhausted` on.
    pub(super) fn expand_next<M: Model>(
        &mut self,
        explorer: &mut Explorer<'_, M>,
        prune: impl FnOnce(&mut Vec<Successor>, &Marks),
    ) -> Result<Progress, Stop> {
        if self.marks.is_none() {
            self.request.is_breadth_first =
                self.frontier().discipline() == Discipline::ShortestPath;
            let parents = if self.request.is_breadth_first {
                Parents::breadth_first()
            } else {
                Parents::default()
            };
            let marks = self.marks.insert(Arc::new(Marks::with(parents)));
            marks.set_waiting(explorer.root, explorer.root);
            self.count(explorer.root, explorer)?;
            self.frontier().begin(Node { state: explorer.root, depth: 0 });
        }
        let reopened = |state| Node { state, depth: 0 };
        let Some(node) = self.take().or_else(|| self.reopened.pop().map(reopened)) else {
            return Ok(self.refill(explorer));
        };
        self.feed_others();
        self.descent.note(node);
        explorer.expand(node, self.request, || self.marks().path_to(node.state))?;
        prune(&mut explorer.expansion.successors, self.marks());
        self.add_successors(node, explorer)?;
        Ok(Progress::Going)
    }

    fn marks(&self) -> &Marks {
        self.marks.as_ref().expect("the round has begun")
    }

    fn frontier(&mut self) -> &mut dyn Frontier {
        match &mut self.second_round {
            Some(bfs) => bfs,
            None => &mut *self.frontier,
        }
    }

    /// The next state of this worker's frontier that nobody has expanded, now marked as expanded.
    fn take(&mut self) -> Option<Node> {
        loop {
            let node = self.frontier().take()?;
            if !self.marks().is_expanded(node.state) {
                if let Some(parent) = self.frontier().parent_of_taken() {
                    self.marks().set_waiting(node.state, parent);
                }
                if self.marks().set_expanded(node.state) {
                    return Some(node);
                }
            }
        }
    }

    fn feed_others(&mut self) {
        if let Some(share) = self.share.as_ref().filter(|share| share.is_wanted()) {
            let nodes = divisible(&mut *self.frontier).give_half();
            if !nodes.is_empty() {
                share.give(Batch::Nodes(nodes));
            } else if self.reopened.len() > 1 {
                share.give(Batch::Reopened(self.reopened.split_off(self.reopened.len() / 2)));
            }
        }
    }

    fn refill<M: Model>(&mut self, explorer: &mut Explorer<'_, M>) -> Progress {
        let mut reopen = || {
            let mut states = Vec::new();
            if self.request.may_prune
                && let Some(model) = explorer.model.as_prune()
            {
                model.reopen(&mut states);
            }
            (!states.is_empty()).then_some(Batch::Reopened(states))
        };
        let supply = match &mut self.share {
            Some(share) => share.refill(reopen),
            None => reopen().map_or(Supply::Exhausted, Supply::Work),
        };
        match supply {
            Supply::Work(Batch::Nodes(nodes)) => divisible(&mut *self.frontier).receive(nodes),
            Supply::Work(Batch::Reopened(states)) => self.reopened = states,
            Supply::Wait => return Progress::Waiting,
            Supply::Exhausted => return self.end_round(explorer),
        }
        Progress::Going
    }

    fn add_successors<M: Model>(
        &mut self,
        node: Node,
        explorer: &mut Explorer<'_, M>,
    ) -> Result<(), Stop> {
        let within_depth = explorer.budget().allows_depth(node.depth + 1);
        let discipline = self.frontier().discipline();
        let adds_again = matches!(discipline, Discipline::LastPath | Discipline::BestPath);
        let mut kept = 0;
        for index in 0..explorer.expansion.successors.len() {
            let (state, marks) = (explorer.expansion.successors[index].state, self.marks());
            let before = match (within_depth, adds_again) {
                _ if marks.is_expanded(state) => {
                    self.descent.returns += 1;
                    continue;
                }
                (true, true) => marks.set_waiting(state, node.state),
                (true, false) => marks.set_waiting_once(state, node.state),
                (false, _) => marks.set_cut_off(state),
            };
            if before == Status::Unseen {
                self.count(state, explorer)?;
            }
            if within_depth && (adds_again || before != Status::Waiting) {
                explorer.expansion.successors.swap(kept, index);
                kept += 1;
            }
        }
        let expansion = &mut explorer.expansion;
        let facts = Facts { node, enabled: &expansion.enabled, blocked: expansion.blocked };
        let successors = &mut expansion.successors[..kept];
        match &mut self.share {
            Some(share) if discipline == Discipline::ShortestPath => {
                successors.iter().for_each(|successor| share.defer(node.child(successor)));
            }
            _ => self.frontier().add(&facts, successors),
        }
        Ok(())
    }

    fn count<M: Model>(
        &mut self,
        state: StateId,
        explorer: &mut Explorer<'_, M>,
    ) -> Result<(), Stop> {
        if self.earlier_marks.as_ref().is_none_or(|it| it.status(state) == Status::Unseen) {
            explorer.count_state()?;
            self.states += 1;
        }
        Ok(())
    }

    fn end_round<M: Model>(&mut self, explorer: &Explorer<'_, M>) -> Progress {
        if let Some(reason) = self.frontier().left_out() {
            return Progress::Ended(reason);
        }
        match explorer.budget().check_cut_off(self.marks().cut_off()) {
            None => Progress::Exhausted,
            Some(reason) if self.frontier().discipline() == Discipline::ShortestPath => {
                Progress::Ended(reason)
            }
            // A long path may have cut off states that a short one reaches within the limit. One
            // more round finds them all; expanding again at each shorter path could take thousands.
            Some(_) => {
                self.earlier_marks = self.marks.take();
                self.second_round = Some(Bfs::default());
                Progress::Going
            }
        }
    }

    /// Opens a pool. Breadth first, the workers go level by level, so that paths stay shortest.
    fn first_share(&mut self) -> Share {
        let mut share = Share::first();
        if self.frontier.discipline() == Discipline::ShortestPath {
            let mut nodes: Vec<_> = std::iter::from_fn(|| self.frontier.take()).collect();
            let level = nodes.partition_point(|node| node.depth == nodes[0].depth);
            nodes.drain(level..).for_each(|node| share.defer(node));
            divisible(&mut *self.frontier).receive(nodes);
        }
        share
    }

    pub(super) fn bytes(&self) -> usize {
        let own = self.frontier.memory()
            + self.reopened.capacity() * size_of::<StateId>()
            + self.second_round.as_ref().map_or(0, Bfs::memory);
        if self.is_fork {
            return own;
        }
        let marks = self.marks.iter().chain(&self.earlier_marks).map(|marks| marks.memory());
        own + marks.sum::<usize>() + self.share.as_ref().map_or(0, Share::memory)
    }
}

fn divisible(frontier: &mut dyn Frontier) -> &mut dyn Divisible {
    frontier.as_divisible().expect("only a sweep with a divisible frontier has a pool")
}

impl<M: Model> Strategy<M> for Sweep {
    fn begin(&mut self) {
        self.reset();
    }

    fn advance(&mut self, explorer: &mut Explorer<'_, M>) -> Result<Progress, Stop> {
        self.expand_next(explorer, |_, _| ())
    }

    fn memory(&self) -> usize {
        self.bytes()
    }

    fn fork(&mut self, budget: &Budget) -> Option<Box<dyn Strategy<M>>> {
        // Under a depth limit any other order may need a second round, which is not shared.
        if budget.max_depth.is_some() && self.frontier.discipline() != Discipline::ShortestPath {
            return None;
        }
        let (marks, frontier) = (Some(self.marks.clone()?), self.frontier.as_divisible()?.fork());
        let share = self.share.take().unwrap_or_else(|| self.first_share());
        let share = Some(self.share.insert(share).another());
        Some(Box::new(Self {
            request: self.request,
            marks,
            share,
            is_fork: true,
            descent: self.descent,
            ..Self::new(frontier)
        }))
    }

    fn convergence(&self) -> Convergence {
        let Descent { expansions, returns, deepest, shallowest } = self.descent;
        let backed_out = u64::from(deepest - shallowest) * 100 / u64::from(deepest.max(1));
        Convergence { backed_out, meets_cycles: returns * 20 > expansions }
    }

    fn wait(&mut self) {
        self.share.iter().for_each(Share::wait);
    }
}
