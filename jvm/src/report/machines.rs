//! State machines: what a program declares of one, and what a search has reached of it.
//!
//! States, events and transitions go by their positions in the [`Chart`].

use std::collections::BTreeMap;

use super::Violation;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Chart {
    pub name: String,
    /// `pkg.Class#method`, if a static method without parameters returns the declaration.
    pub declared_by: Option<String>,
    /// Each comes after its parent.
    pub states: Vec<ChartState>,
    pub events: Vec<String>,
    pub transitions: Vec<ChartTransition>,
    /// A part that can never be reached is a violation.
    pub must_reach_all: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ChartState {
    pub name: String,
    pub parent: Option<usize>,
    /// Its children are current together.
    pub is_concurrent: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ChartTransition {
    pub from: usize,
    pub event: usize,
    pub to: usize,
}

/// A machine has been made, or has reacted to an event.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ChartStep {
    /// What [`crate::Vm::declare_machine`] gave.
    pub machine: usize,
    pub event: Option<usize>,
    pub current: Vec<usize>,
    pub taken: Vec<usize>,
    /// How it departs from its chart.
    pub fault: Option<String>,
}

#[derive(Clone, Debug)]
pub struct MachineReport {
    pub chart: Chart,
    /// `None` for one that the search has not reached.
    pub states: Vec<Option<Witness>>,
    pub transitions: Vec<Option<Witness>>,
    /// By the message of the violation.
    pub undeclared: BTreeMap<String, Witness>,
}

/// The shortest way to something. Of several, it is the first in the order of the events.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Witness {
    pub events: Vec<usize>,
    /// The states that are current at its end.
    pub current: Vec<usize>,
}

impl Chart {
    /// Such as `Closed --open--> Open`.
    pub fn describe(&self, &ChartTransition { from, event, to }: &ChartTransition) -> String {
        format!("{} --{}--> {}", self.states[from].name, self.events[event], self.states[to].name)
    }

    pub fn event_names(&self, witness: &Witness) -> Vec<&str> {
        witness.events.iter().map(|&event| self.events[event].as_str()).collect()
    }
}

impl MachineReport {
    pub(crate) fn new(chart: Chart) -> Self {
        let (states, transitions) = (chart.states.len(), chart.transitions.len());
        let (states, transitions) = (vec![None; states], vec![None; transitions]);
        Self { chart, states, transitions, undeclared: BTreeMap::new() }
    }

    /// If the search has seen every execution to its end.
    pub fn violations(&self) -> Vec<Violation> {
        let chart = &self.chart;
        let states = chart.states.iter().map(|it| format!("the state {}", it.name));
        let transitions =
            chart.transitions.iter().map(|it| format!("the transition {}", chart.describe(it)));
        let parts = states.zip(&self.states).chain(transitions.zip(&self.transitions));
        let dead = parts.filter(|(_, witness)| chart.must_reach_all && witness.is_none());
        let messages = dead.map(|(part, _)| format!("{part} of {} is never reached", chart.name));
        messages.map(Violation::of_absence).collect()
    }

    /// Takes in a step that ends a sequence of `length` events. `events` gives those.
    pub(crate) fn reach(
        &mut self,
        step: &ChartStep,
        length: usize,
        events: impl Fn() -> Vec<usize>,
    ) {
        let witness = || Witness { events: events(), current: step.current.clone() };
        let improve = |known: &mut Witness| {
            if length <= known.events.len() {
                let new = witness();
                if new.rank() < known.rank() {
                    *known = new;
                }
            }
        };
        if let Some(fault) = &step.fault {
            return improve(self.undeclared.entry(fault.clone()).or_insert_with(witness));
        }
        for &state in &step.current {
            improve(self.states[state].get_or_insert_with(witness));
        }
        for &transition in &step.taken {
            improve(self.transitions[transition].get_or_insert_with(witness));
        }
    }
}

impl Witness {
    fn rank(&self) -> impl Ord {
        (self.events.len(), &self.events, &self.current)
    }
}
