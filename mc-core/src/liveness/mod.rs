//! Looks in the graph of a pass for executions that no single state gives away: a livelock, and one
//! that breaks a temporal formula.
//!
//! Only strongly fair cycles count: those on which each actor that can move somewhere does move.

mod components;
mod graph;
mod lasso;
mod product;

use std::sync::{Arc, Mutex};

use graph::Graph;
use lasso::Lasso;
use product::Formulas;

use crate::model::{Actor, Expansion, LtlCounterexample, StateId};
use crate::sync::lock;

/// The number of expanded states at which the first check is due.
const FIRST_CHECK: usize = 256;

/// It could stop asking and never does, so no cycle on which a request is served is a livelock.
const REQUESTER: Actor = Actor::MAX - 2;

pub(crate) enum Detection {
    Livelock(Lasso),
    Ltl(LtlCounterexample),
    /// A formula seems broken, but on a graph that may lack states which would mend that.
    Unsure,
    /// Whether a cycle is fair depends on attempts that the model does not show.
    HiddenAttempts,
}

/// The search for cycles, to which all workers add. It gives one livelock, and each formula once.
#[derive(Clone)]
pub(crate) struct SharedCycles(Option<Arc<Mutex<Cycles>>>);

impl SharedCycles {
    pub fn new(seeks_livelock: bool) -> Self {
        Self(seeks_livelock.then(|| Arc::new(Mutex::new(Cycles::new(true)))))
    }

    /// For the start of a pass, before any other worker has joined it.
    pub fn seek_formulas(&mut self) {
        let cycles = self.0.get_or_insert_with(|| Arc::new(Mutex::new(Cycles::new(false))));
        lock(cycles).formulas.get_or_insert_default();
    }

    pub fn are_sought(&self) -> bool {
        self.with(|_| ()).is_some()
    }

    /// Says whether a check is due.
    pub fn record<Fault>(&self, state: StateId, expansion: &Expansion<Fault>) -> bool {
        self.with(|cycles| cycles.record(state, expansion)) == Some(true)
    }

    /// `is_sure` says whether the model's assumptions still hold.
    pub fn check(&self, root: StateId, is_sure: impl FnOnce() -> bool) -> Option<Detection> {
        self.with(|cycles| cycles.check(root, is_sure))?
    }

    pub fn forget_states(&self) {
        self.with(Cycles::forget_states);
    }

    pub fn memory(&self) -> usize {
        self.with(|cycles| cycles.memory()).unwrap_or(0)
    }

    fn with<T>(&self, action: impl FnOnce(&mut Cycles) -> T) -> Option<T> {
        let mut cycles = lock(self.0.as_ref()?);
        cycles.is_wanted().then(|| action(&mut cycles))
    }
}

/// Whether a fair cycle shows among the first `limit` states of a depth-first search.
pub fn meets_fair_cycle<Fault>(
    root: StateId,
    limit: usize,
    mut expand: impl FnMut(StateId) -> Expansion<Fault>,
) -> bool {
    let (mut cycles, mut pending) = (Cycles::new(true), vec![root]);
    let has_livelock =
        |cycles: &mut Cycles| matches!(cycles.check(root, || true), Some(Detection::Livelock(_)));
    while let Some(state) = pending.pop().filter(|_| cycles.graph.expanded() < limit) {
        if !cycles.graph.is_expanded(state) {
            let expansion = expand(state);
            if cycles.record(state, &expansion) && has_livelock(&mut cycles) {
                return true;
            }
            pending.extend(expansion.successors.iter().rev().map(|successor| successor.state));
        }
    }
    has_livelock(&mut cycles)
}

/// A cycle through expanded states stays fair however the graph grows, so an unfinished graph
/// gives no false alarm.
struct Cycles {
    graph: Graph,
    /// The size of the graph when a check last found nothing.
    size_at_last_check: usize,
    seeks_livelock: bool,
    formulas: Option<Formulas>,
}

impl Cycles {
    fn new(seeks_livelock: bool) -> Self {
        Self { graph: Graph::default(), size_at_last_check: 0, seeks_livelock, formulas: None }
    }

    fn is_wanted(&self) -> bool {
        self.seeks_livelock || self.formulas.is_some()
    }

    /// Says whether the graph has doubled, so that all checks together cost about two of the last.
    fn record<Fault>(&mut self, state: StateId, expansion: &Expansion<Fault>) -> bool {
        let links = expansion.successors.iter().map(graph::Link::from);
        let enabled = match expansion.serves_request {
            true => &[&expansion.enabled[..], &[REQUESTER]].concat(),
            false => &expansion.enabled,
        };
        self.graph.add(state, links, enabled);
        if let Some(formulas) = &mut self.formulas {
            formulas.label(state, &expansion.formulas, expansion.may_end);
        }
        self.graph.expanded() >= FIRST_CHECK.max(2 * self.size_at_last_check)
    }

    /// Every recorded state must be reachable from `root` through recorded ones.
    fn check(&mut self, root: StateId, is_sure: impl FnOnce() -> bool) -> Option<Detection> {
        if self.graph.expanded() == self.size_at_last_check {
            return None;
        }
        if let Some(formulas) = &mut self.formulas
            && let Some((counterexample, formula)) = formulas.find_counterexample(&self.graph, root)
        {
            if !is_sure() {
                return Some(Detection::Unsure);
            }
            formulas.dismiss(formula);
            return Some(Detection::Ltl(counterexample));
        }
        if self.seeks_livelock
            && let Some(components) = components::fair_components(&self.graph)
        {
            let lasso = lasso::short_lasso(&self.graph, &components, root);
            self.seeks_livelock = false;
            if !self.is_wanted() {
                self.forget_states();
            }
            return Some(Detection::Livelock(lasso));
        }
        self.size_at_last_check = self.graph.expanded();
        components::hides_attempts(&self.graph).then_some(Detection::HiddenAttempts)
    }

    fn forget_states(&mut self) {
        (self.graph, self.size_at_last_check) = Default::default();
        self.formulas.iter_mut().for_each(Formulas::forget_states);
    }

    /// Includes what a check takes, since one follows when a budget stops the search.
    fn memory(&self) -> usize {
        let own = self.graph.memory() + self.graph.id_limit() * components::BYTES_PER_STATE;
        own + self.formulas.as_ref().map_or(0, |formulas| formulas.memory(&self.graph))
    }
}
