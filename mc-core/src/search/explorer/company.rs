//! How further workers join an explorer's pass, and what they hand back.

use std::sync::Arc;

use super::{Crew, Explorer, Mode, Options, SharedCycles, Stats};
use crate::{Model, StateId};

/// What a further worker needs in order to join a pass.
pub(in crate::search) struct Briefing<'a> {
    options: &'a Options,
    crew: &'a Crew,
    root: StateId,
    mode: Mode,
    cycles: SharedCycles,
}

/// What it hands back.
pub(in crate::search) struct Harvest<Counterexample> {
    counterexamples: Vec<Counterexample>,
    found_by: Vec<String>,
    last_strategy: Arc<str>,
    preemption_bound: Option<u32>,
    stats: Stats,
}

impl<'a, M: Model> Explorer<'a, M> {
    pub(in crate::search) fn briefing(&self) -> Briefing<'a> {
        let Self { options, crew, root, mode, .. } = *self;
        Briefing { options, crew, root, mode, cycles: self.cycles.clone() }
    }

    pub(in crate::search) fn into_harvest(self) -> Harvest<M::Counterexample> {
        let Self { counterexamples, found_by, strategy, preemption_bound, stats, .. } = self;
        Harvest { counterexamples, found_by, last_strategy: strategy, preemption_bound, stats }
    }

    pub(in crate::search) fn absorb(
        &mut self,
        other: Harvest<M::Counterexample>,
        has_ended_pass: bool,
    ) {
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

impl Briefing<'_> {
    /// For a fork of the model that the briefing is about.
    pub fn explorer<'a, M: Model>(&'a self, fork: &'a mut M) -> Explorer<'a, M> {
        let Self { options, crew, root, mode, .. } = *self;
        let cycles = self.cycles.clone();
        let (has_company, is_helper) = (true, true);
        Explorer {
            root,
            mode,
            cycles,
            has_company,
            is_helper,
            ..Explorer::new(fork, options, crew)
        }
    }
}

impl<Counterexample> Harvest<Counterexample> {
    pub fn has_worked(&self) -> bool {
        self.stats.transitions > 0
    }
}
