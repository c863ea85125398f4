//! Gathers what a search reaches of the program's state machines, and by which events.
//!
//! The events so far are no part of a state, or no two states would match. So each move is kept as
//! an edge between the VM's states, with the steps that machines made in it, and the shortest
//! sequences are found in that graph afterwards. It does not matter which strategy or worker made a
//! move, nor in which pass.

mod graph;

use std::sync::Arc;

use execution::{ChartStep, Charts};
use explain::MachineReport;
use graph::Graph;
use mc_core::StateId;
use vm::Shared;

/// A clone serves another worker.
#[derive(Clone)]
pub(crate) struct Machines(Arc<Edges>);

/// The moves between the states of one store. What they show outlasts them.
struct Edges {
    graph: Shared<Graph>,
    charts: Charts,
    /// By the machine's number.
    reached: Arc<Shared<Vec<MachineReport>>>,
}

impl Machines {
    pub fn new(charts: &Charts) -> Self {
        Self(Arc::new(Edges {
            graph: Shared::default(),
            charts: charts.clone(),
            reached: Arc::default(),
        }))
    }

    /// `to` is `None` if the execution ends. Says whether a machine has reacted to an event.
    #[inline]
    pub fn add_move(&self, from: StateId, steps: &[ChartStep], to: Option<StateId>) -> bool {
        if self.has_machine() && (to.is_some() || !steps.is_empty()) {
            self.0.graph.lock().add(from, steps, to);
        }
        steps.iter().any(|step| step.event.is_some())
    }

    /// For a new store, in which the ids of states mean something else.
    pub fn forget_states(&mut self) {
        let (charts, reached) = (self.0.charts.clone(), Arc::clone(&self.0.reached));
        self.0 = Arc::new(Edges { graph: Shared::default(), charts, reached });
    }

    pub fn reports(&self) -> Vec<MachineReport> {
        self.0.sum_up();
        let mut reports = self.0.reached.lock().clone();
        reports.sort_by(|one, other| one.chart.cmp(&other.chart));
        reports
    }

    pub fn memory(&self) -> usize {
        if self.has_machine() { self.0.graph.lock().memory() } else { 0 }
    }

    #[inline]
    fn has_machine(&self) -> bool {
        !self.0.charts.declared.is_empty()
    }
}

impl Edges {
    fn sum_up(&self) {
        let mut reached = self.reached.lock();
        let new = self.charts.declared.iter().skip(reached.len());
        reached.extend(new.map(|(_, chart)| MachineReport::new(chart.clone())));
        self.graph.lock().search(&mut reached);
    }
}

impl Drop for Edges {
    fn drop(&mut self) {
        self.sum_up();
    }
}
