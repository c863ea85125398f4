//! Gathers what a search reaches of the program's state machines, and by which events.
//!
//! The events so far are no part of a state, or no two states would match. So each move is kept as
//! an edge between the VM's states, with the steps that machines made in it, and the shortest
//! sequences are found in that graph afterwards. It does not matter which strategy or worker made a
//! move, nor in which pass.

mod graph;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::{Acquire, Release};

use mc_core::StateId;

use super::expansion::Arrival;
use super::pruning::LIKE_THREADS;
use crate::program::Shared;
use crate::report::{Chart, ChartStep, MachineReport};
use crate::{Outcome, Vm};
use graph::Graph;

/// A clone serves a clone of the VM.
#[derive(Clone, Default)]
pub(crate) struct Machines {
    edges: Arc<Edges>,
    /// Those of the move that is being made.
    steps: Vec<ChartStep>,
}

/// The moves between the states of one store. What they show outlasts them.
#[derive(Default)]
struct Edges {
    graph: Shared<Graph>,
    reached: Arc<Reached>,
}

#[derive(Default)]
struct Reached {
    has_machine: AtomicBool,
    reports: Shared<Vec<MachineReport>>,
}

impl Vm {
    /// Gives the machine's number, which is the same for equal charts.
    pub fn declare_machine(&mut self, chart: Chart) -> Outcome<usize> {
        self.end_prefix()?;
        // Symmetry goes from one state to another without a move, which would cut the graph.
        self.revoke(LIKE_THREADS)?;
        let reached = &self.machines.edges.reached;
        reached.has_machine.store(true, Release);
        let mut reports = reached.reports.lock();
        Ok(reports.iter().position(|known| known.chart == chart).unwrap_or_else(|| {
            reports.push(MachineReport::new(chart));
            reports.len() - 1
        }))
    }

    pub fn note_chart_step(&mut self, step: ChartStep) {
        self.narrate(|vm| {
            let chart = &vm.machines.edges.reached.reports.lock()[step.machine].chart;
            let is_parent = |&state: &usize| {
                step.current.iter().any(|&other| chart.states[other].parent == Some(state))
            };
            let innermost = step.current.iter().filter(|state| !is_parent(state));
            let names: Vec<&str> = innermost.map(|&it| chart.states[it].name.as_str()).collect();
            let states = if names.is_empty() { "no declared state" } else { &names.join(" + ") };
            format!("finds {} in {states}", chart.name)
        });
        self.machines.steps.push(step);
    }
}

impl Machines {
    #[inline]
    pub(super) fn begin_move(&mut self) {
        self.steps.clear();
    }

    /// Says whether a machine has reacted to an event in this move.
    #[inline]
    pub(super) fn end_move(&mut self, from: StateId, arrival: &Arrival) -> bool {
        if !self.edges.reached.has_machine.load(Acquire) || matches!(arrival, Arrival::Stuck(_)) {
            return false;
        }
        let to = if let &Arrival::State(to) = arrival { Some(to) } else { None };
        if to.is_some() || !self.steps.is_empty() {
            self.edges.graph.lock().add(from, &self.steps, to);
        }
        self.steps.iter().any(|step| step.event.is_some())
    }

    /// For a new store, in which the ids of states mean something else.
    pub fn forget_states(&mut self) {
        let reached = Arc::clone(&self.edges.reached);
        self.edges = Arc::new(Edges { graph: Shared::default(), reached });
    }

    pub(super) fn reports(&self) -> Vec<MachineReport> {
        self.edges.sum_up();
        let mut reports = self.edges.reached.reports.lock().clone();
        reports.sort_by(|one, other| one.chart.cmp(&other.chart));
        reports
    }

    pub(super) fn memory(&self) -> usize {
        let has_machine = self.edges.reached.has_machine.load(Acquire);
        if has_machine { self.edges.graph.lock().memory() } else { 0 }
    }
}

impl Edges {
    fn sum_up(&self) {
        self.graph.lock().search(&mut self.reached.reports.lock());
    }
}

impl Drop for Edges {
    fn drop(&mut self) {
        self.sum_up();
    }
}
