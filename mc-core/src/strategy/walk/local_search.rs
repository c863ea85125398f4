//! The breadth-first searches that enhance a walk.

use std::collections::VecDeque;
use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use crate::explorer::{Explorer, Node, Stop};
use crate::model::{Model, Request, StateId};

#[derive(Clone, Copy, Debug)]
pub struct LocalSearch {
    /// That of a search after each step.
    pub probability: f64,
    /// The states after which a search ends.
    pub states: usize,
}

/// One such search, around the last state of a walk's path.
pub(super) struct Neighbourhood {
    parents: FxHashMap<StateId, Option<StateId>>,
    queue: VecDeque<Node>,
    limit: usize,
}

impl Neighbourhood {
    pub fn new(path: &[StateId], limit: usize) -> Self {
        let centre = Node { state: path[path.len() - 1], depth: path.len() as u32 - 1 };
        Self {
            parents: [(centre.state, None)].into_iter().collect(),
            queue: [centre].into(),
            limit,
        }
    }

    /// Says whether there was a state left to expand.
    pub fn expand_next<M: Model>(
        &mut self,
        path: &[StateId],
        explorer: &mut Explorer<'_, M>,
    ) -> Result<bool, Stop> {
        let Some(node) = self.queue.pop_front() else { return Ok(false) };
        explorer.expand(node, Request::default(), || {
            let back: Vec<_> =
                std::iter::successors(Some(node.state), |it| self.parents[it]).collect();
            path.iter().chain(back.iter().rev().skip(1)).copied().collect()
        })?;
        for index in 0..explorer.expansion.successors.len() {
            let child = node.child(&explorer.expansion.successors[index]);
            if self.parents.len() >= self.limit || !explorer.budget().allows_depth(child.depth) {
                break;
            }
            if let Entry::Vacant(unseen) = self.parents.entry(child.state) {
                explorer.count_state()?;
                unseen.insert(Some(node.state));
                self.queue.push_back(child);
            }
        }
        Ok(true)
    }

    pub fn memory(&self) -> usize {
        self.parents.capacity() * size_of::<(StateId, Option<StateId>)>()
            + self.queue.capacity() * size_of::<Node>()
    }
}
