//! Covers the executions with no preemption, then those with one, and so on.

use rustc_hash::FxHashSet;

use super::marks::{Marks, Status};
use super::{Progress, Strategy};
use crate::explorer::{Explorer, Node, Stop};
use crate::model::{Actor, Model, Request, StateId};

/// A preemption is a switch away from an actor that could go on.
///
/// Which moves are free depends on who moved last, so within one bound a state is expanded once for
/// each actor that arrives in it. An arrival under a higher bound gains nothing.
#[derive(Default)]
pub struct PreemptionBound {
    bound: u32,
    last_bound: Option<u32>,
    /// The arrivals within the bound, and those that take one more preemption.
    within: Vec<Arrival>,
    beyond: Vec<Arrival>,
    marks: Marks,
    /// The arrivals handled under this bound. Each of their states is also here with `None`.
    handled: FxHashSet<(StateId, Option<Actor>)>,
    /// The depth limit has cut off a path, so no further bound is known to be complete.
    is_cut_short: bool,
}

#[derive(Clone, Copy)]
struct Arrival {
    node: Node,
    parent: StateId,
    actor: Option<Actor>,
}

impl PreemptionBound {
    /// Without a last bound, it goes on until nothing is left out.
    pub fn new(last_bound: Option<u32>) -> Self {
        Self { last_bound, ..Self::default() }
    }

    fn is_needed(&self, state: StateId, actor: Option<Actor>) -> bool {
        self.marks.status(state) != Status::Expanded
            || self.handled.contains(&(state, None)) && !self.handled.contains(&(state, actor))
    }

    fn expand<M: Model>(
        &mut self,
        Arrival { node, parent, actor }: Arrival,
        explorer: &mut Explorer<'_, M>,
    ) -> Result<(), Stop> {
        let is_first = self.handled.insert((node.state, None));
        self.handled.insert((node.state, actor));
        if is_first {
            self.marks.set_waiting(node.state, parent);
            self.marks.set_expanded(node.state);
        }
        explorer.expand(node, Request::default(), || self.marks.path_to(node.state))?;
        let running = actor.filter(|actor| explorer.expansion.enabled.contains(actor));
        for index in (0..explorer.expansion.successors.len()).rev() {
            let successor = explorer.expansion.successors[index];
            let (state, actor) = (successor.state, Some(successor.actor));
            if !self.is_needed(state, actor) {
                continue;
            }
            if !explorer.budget().allows_depth(node.depth + 1) {
                self.is_cut_short = true;
                continue;
            }
            if self.marks.status(state) == Status::Unseen {
                explorer.count_state()?;
                self.marks.set_waiting(state, node.state);
            }
            let arrival = Arrival { node: node.child(&successor), parent: node.state, actor };
            if running.is_none() || running == actor {
                self.within.push(arrival);
            } else if is_first {
                self.beyond.push(arrival);
            }
        }
        Ok(())
    }

    fn raise_bound<M: Model>(&mut self, explorer: &mut Explorer<'_, M>) -> Result<Progress, Stop> {
        explorer.check_assumptions()?;
        if !self.is_cut_short {
            explorer.preemption_bound = Some(self.bound);
        }
        if self.beyond.is_empty() {
            let cut_off = explorer.budget().check_cut_off(self.is_cut_short.into());
            return Ok(cut_off.map_or(Progress::Exhausted, Progress::Ended));
        }
        if self.last_bound == Some(self.bound) {
            let reason =
                format!("reached the preemption limit of {} (--max-preemptions)", self.bound);
            return Ok(Progress::Ended(reason));
        }
        self.bound += 1;
        self.handled.clear();
        std::mem::swap(&mut self.within, &mut self.beyond);
        self.within.reverse();
        Ok(Progress::Going)
    }
}

impl<M: Model> Strategy<M> for PreemptionBound {
    fn begin(&mut self) {
        *self = Self::new(self.last_bound);
    }

    fn advance(&mut self, explorer: &mut Explorer<'_, M>) -> Result<Progress, Stop> {
        let root = explorer.root;
        if self.marks.status(root) == Status::Unseen {
            explorer.count_state()?;
            self.within.push(Arrival {
                node: Node { state: root, depth: 0 },
                parent: root,
                actor: None,
            });
        }
        while let Some(arrival) = self.within.pop() {
            if self.is_needed(arrival.node.state, arrival.actor) {
                return self.expand(arrival, explorer).map(|()| Progress::Going);
            }
        }
        self.raise_bound(explorer)
    }

    fn memory(&self) -> usize {
        (self.within.capacity() + self.beyond.capacity()) * size_of::<Arrival>()
            + self.handled.capacity() * (size_of::<(StateId, Option<Actor>)>() + 1)
            + self.marks.memory()
    }
}
