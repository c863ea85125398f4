//! The part of a trace that says who runs when.
//!
//! A step names where its thread stops in terms of the bytecode, and not in terms of the search
//! that found it. So a replay needs no reduction, and a trace outlives changes to the search.

mod landmarks;

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

/// One execution, from the point where the program first has a choice.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Schedule {
    /// The test, if the program is a suite.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) test: Option<crate::TestRun>,
    /// The shortcuts that the execution took, since they decide which code runs.
    pub(crate) shortcuts: BTreeSet<String>,
    /// The classes of the JDK and of libraries that are initialised before the first step.
    pub(crate) preloaded: Vec<String>,
    /// The texts, in UTF-16, whose literal is interned before the first step.
    pub(crate) literals: Vec<Vec<u16>>,
    pub(crate) steps: Vec<Step>,
    pub(crate) ending: Ending,
    /// The name of the invariant, or the formula, that the execution breaks.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) property: Option<String>,
    /// The indexes of the steps that take over from a thread which could have gone on. Only reports
    /// use them, and a trace may lack them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) preemptions: Option<Vec<usize>>,
    /// They let the steps outlive a recompile. A trace may lack them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) landmarks: Vec<landmarks::Landmark>,
}

impl Schedule {
    pub fn step_count(&self) -> usize {
        self.steps.len()
    }

    pub fn preemption_count(&self) -> Option<usize> {
        self.preemptions.as_ref().map(Vec::len)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Step {
    /// Threads are numbered as they start, the main thread 0. Numbers of ended ones come back.
    pub thread: u16,
    pub name: String,
    #[serde(default, skip_serializing_if = "Start::is_run")]
    pub start: Start,
    /// The answers to its data choices, such as whom `notify` wakes.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub picks: Vec<u16>,
    pub until: Until,
}

/// How a turn begins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Start {
    #[default]
    Run,
    /// The thread's wait ends for no reason.
    Spurious,
    /// The clock moves to the thread's deadline, and its wait ends.
    Expire,
    /// The same for a short sleep, while other threads could run.
    Overtake,
    /// The clock moves because threads spin on it. No thread runs.
    Spin,
}

impl Start {
    fn is_run(&self) -> bool {
        *self == Self::Run
    }
}

/// Where a turn ends.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Until {
    /// Before the thread does something to shared data at this instruction, for the `arrival`-th
    /// time in this turn.
    Before {
        class: String,
        method: String,
        offset: u16,
        arrival: u64,
    },
    /// After this many calls and backward jumps.
    Ticks(u64),
    Blocked,
    /// The thread ends, or the program does.
    Ended,
    Failed,
}

/// What is wrong after the last step.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Ending {
    /// The last step fails.
    #[default]
    Failure,
    Deadlock,
    /// The next accesses of these threads race.
    Race([u16; 2]),
    /// Two accesses to this location on the way are not ordered by happens-before.
    Unordered(String),
    /// The schedule's property does not hold.
    Property,
    /// Nothing that is known: the execution is only to be looked at.
    #[serde(skip)]
    Sample,
    /// The state is the same as before the step with this index.
    Cycle(usize),
}
