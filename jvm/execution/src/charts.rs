//! The state machines that a program declares, and the steps that they make.
//!
//! States, events and transitions go by their positions in the [`Chart`].

use std::sync::Arc;

use vm::Shared;

/// A clone serves a clone of the execution, and shares what is declared.
#[derive(Clone, Default)]
pub struct Charts {
    /// By the machine's number.
    pub declared: Arc<boxcar::Vec<Chart>>,
    declaring: Arc<Shared<()>>,
    /// Those since it was last cleared.
    pub steps: Vec<ChartStep>,
}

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
    /// What [`crate::Checking::declare_machine`] gave.
    pub machine: usize,
    pub event: Option<usize>,
    pub current: Vec<usize>,
    pub taken: Vec<usize>,
    /// How it departs from its chart.
    pub fault: Option<String>,
}

impl Charts {
    /// A copy that shares nothing, for another check.
    pub(crate) fn detached(&self) -> Self {
        let declared = self.declared.iter().map(|(_, chart)| chart.clone()).collect();
        Self { declared: Arc::new(declared), ..Self::default() }
    }

    /// The machine's number, which is the same for equal charts.
    pub(crate) fn number_of(&self, chart: Chart) -> usize {
        let _alone = self.declaring.lock();
        let known = self.declared.iter().find(|(_, known)| **known == chart);
        known.map_or_else(|| self.declared.push(chart), |(number, _)| number)
    }
}

impl Chart {
    /// The names of those of the current states that have no current child.
    pub fn innermost(&self, current: &[usize]) -> Vec<&str> {
        let is_parent =
            |state| current.iter().any(|&other| self.states[other].parent == Some(state));
        let innermost = current.iter().filter(|&&state| !is_parent(state));
        innermost.map(|&state| self.states[state].name.as_str()).collect()
    }

    /// Such as `Closed --open--> Open`.
    pub fn describe(&self, &ChartTransition { from, event, to }: &ChartTransition) -> String {
        format!("{} --{}--> {}", self.states[from].name, self.events[event], self.states[to].name)
    }

    pub fn event_names(&self, events: &[usize]) -> Vec<&str> {
        events.iter().map(|&event| self.events[event].as_str()).collect()
    }
}
