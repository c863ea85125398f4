//! Expands each state once, in the order of a frontier.

use super::marks::{Marks, Status};
use super::{Bfs, Discipline, Facts, Frontier, Node, Progress, Strategy};
use crate::search::Mode;
use crate::{Explorer, Model, StateId, Stop, Successor};

pub struct Sweep {
    frontier: Box<dyn Frontier>,
    /// Takes the frontier's place for a second round, if the first met the depth limit.
    second_round: Option<Bfs>,
    pub(super) mode: Mode,
    marks: Marks,
    /// Those of the first round during the second, so that no state counts twice.
    earlier_marks: Marks,
    has_root: bool,
    /// Those met since the last reset.
    pub(super) states: u64,
}

impl Sweep {
    pub fn new(frontier: Box<dyn Frontier>) -> Self {
        Self {
            mode: Mode { guide: frontier.guide(), ..Mode::default() },
            frontier,
            second_round: None,
            marks: Marks::default(),
            earlier_marks: Marks::default(),
            has_root: false,
            states: 0,
        }
    }

    pub(super) fn reset(&mut self) {
        (self.marks, self.earlier_marks) = Default::default();
        (self.second_round, self.has_root, self.states) = (None, false, 0);
    }

    /// Expands one state, and lets `prune` remove successors. A caller that removes any, or sets a
    /// window, must not pass `Progress::Exhausted` on.
    pub(super) fn expand_next<M: Model>(
        &mut self,
        explorer: &mut Explorer<'_, M>,
        prune: impl FnOnce(&mut Vec<Successor>, &Marks),
    ) -> Result<Progress, Stop> {
        if !std::mem::replace(&mut self.has_root, true) {
            self.count(explorer.root, explorer)?;
            self.marks.set_waiting(explorer.root, explorer.root);
            self.frontier().begin(Node { state: explorer.root, depth: 0 });
        }
        let Some(node) = self.take() else { return Ok(self.end_round(explorer)) };
        self.marks.set_expanded(node.state);
        explorer.expand(node, self.mode, || self.marks.path_to(node.state))?;
        prune(&mut explorer.expansion.successors, &self.marks);
        self.add_successors(node, explorer)?;
        Ok(Progress::Going)
    }

    fn frontier(&mut self) -> &mut dyn Frontier {
        match &mut self.second_round {
            Some(bfs) => bfs,
            None => &mut *self.frontier,
        }
    }

    fn take(&mut self) -> Option<Node> {
        loop {
            let node = self.frontier().take()?;
            if self.marks.status(node.state) != Status::Expanded {
                if let Some(parent) = self.frontier().parent_of_taken() {
                    self.marks.set_waiting(node.state, parent);
                }
                return Some(node);
            }
        }
    }

    fn add_successors<M: Model>(
        &mut self,
        node: Node,
        explorer: &mut Explorer<'_, M>,
    ) -> Result<(), Stop> {
        let within_depth = explorer.budget().allows_depth(node.depth + 1);
        let adds_again =
            matches!(self.frontier().discipline(), Discipline::LastPath | Discipline::BestPath);
        let mut kept = 0;
        for index in 0..explorer.expansion.successors.len() {
            let state = explorer.expansion.successors[index].state;
            let status = self.marks.status(state);
            match status {
                Status::Expanded => continue,
                Status::Waiting if !adds_again => continue,
                Status::Unseen => self.count(state, explorer)?,
                Status::Waiting | Status::CutOff => {}
            }
            if within_depth {
                self.marks.set_waiting(state, node.state);
                explorer.expansion.successors.swap(kept, index);
                kept += 1;
            } else if status == Status::Unseen {
                self.marks.set_cut_off(state);
            }
        }
        let expansion = &mut explorer.expansion;
        let facts = Facts { node, enabled: &expansion.enabled, blocked: expansion.blocked };
        self.frontier().add(&facts, &mut expansion.successors[..kept]);
        Ok(())
    }

    fn count<M: Model>(
        &mut self,
        state: StateId,
        explorer: &mut Explorer<'_, M>,
    ) -> Result<(), Stop> {
        if self.earlier_marks.status(state) == Status::Unseen {
            explorer.count_state()?;
            self.states += 1;
        }
        Ok(())
    }

    fn end_round<M: Model>(&mut self, explorer: &Explorer<'_, M>) -> Progress {
        if let Some(reason) = self.frontier().left_out() {
            return Progress::Ended(reason);
        }
        match explorer.budget().check_cut_off(self.marks.cut_off()) {
            None => Progress::Exhausted,
            Some(reason) if self.frontier().discipline() == Discipline::ShortestPath => {
                Progress::Ended(reason)
            }
            // A long path may have cut off states that a short one reaches within the limit. One
            // more round finds them all; expanding again at each shorter path could take thousands.
            Some(_) => {
                self.earlier_marks = std::mem::take(&mut self.marks);
                (self.second_round, self.has_root) = (Some(Bfs::default()), false);
                Progress::Going
            }
        }
    }

    pub(super) fn bytes(&self) -> usize {
        let frontiers = self.frontier.memory() + self.second_round.as_ref().map_or(0, Bfs::memory);
        frontiers + self.marks.memory() + self.earlier_marks.memory()
    }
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
}
