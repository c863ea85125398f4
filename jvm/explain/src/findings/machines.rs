//! What a search has reached of a state machine.
//!
//! States, events and transitions go by their positions in the [`Chart`].

use std::collections::BTreeMap;

use execution::{Chart, ChartStep};

use super::Violation;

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

impl MachineReport {
    pub fn new(chart: Chart) -> Self {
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
    pub fn reach(&mut self, step: &ChartStep, length: usize, events: impl Fn() -> Vec<usize>) {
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
