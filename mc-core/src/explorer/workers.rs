//! How further workers join an explorer's pass, and what they hand back.

use std::sync::Arc;

use super::{Explorer, Options, SharedState, Stats};
use crate::liveness::SharedCycles;
use crate::model::{Model, StateId};

/// What a further worker needs in order to join a pass.
pub(crate) struct WorkerSetup<'a> {
    options: &'a Options,
    shared: &'a SharedState,
    root: StateId,
    cycles: SharedCycles,
}

/// What it hands back.
pub(crate) struct WorkerResult<Counterexample> {
    counterexamples: Vec<Counterexample>,
    found_by: Vec<String>,
    last_strategy: Arc<str>,
    preemption_bound: Option<u32>,
    stats: Stats,
}

impl<'a, M: Model> Explorer<'a, M> {
    pub(crate) fn setup(&self) -> WorkerSetup<'a> {
        let Self { options, shared, root, .. } = *self;
        WorkerSetup { options, shared, root, cycles: self.cycles.clone() }
    }

    pub(crate) fn into_result(self) -> WorkerResult<M::Counterexample> {
        let Self { counterexamples, found_by, strategy, preemption_bound, stats, .. } = self;
        WorkerResult { counterexamples, found_by, last_strategy: strategy, preemption_bound, stats }
    }

    pub(crate) fn absorb(&mut self, other: WorkerResult<M::Counterexample>, has_ended_pass: bool) {
        let wanted = if self.options.keep_going { usize::MAX } else { 1 };
        self.counterexamples.extend(other.counterexamples);
        self.counterexamples.truncate(wanted);
        self.found_by.extend(other.found_by);
        self.found_by.truncate(wanted);
        self.preemption_bound = self.preemption_bound.max(other.preemption_bound);
        self.helped.absorb(other.stats);
        if has_ended_pass {
            self.strategy = other.last_strategy;
        }
    }
}

impl WorkerSetup<'_> {
    /// For a fork of the model that the setup came from.
    pub fn explorer<'a, M: Model>(&'a self, fork: &'a mut M) -> Explorer<'a, M> {
        let Self { options, shared, root, .. } = *self;
        let cycles = self.cycles.clone();
        let (has_other_workers, is_helper) = (true, true);
        Explorer {
            root,
            cycles,
            has_other_workers,
            is_helper,
            ..Explorer::new(fork, options, shared)
        }
    }
}

impl<Counterexample> WorkerResult<Counterexample> {
    pub fn has_worked(&self) -> bool {
        self.stats.transitions > 0
    }
}
