//! The part of a trace that says who runs when.
//!
//! A step names where its thread stops in terms of the bytecode, and not in terms of the search
//! that found it. So a replay needs no reduction, and a trace outlives changes to the search.

mod landmarks;

use std::collections::BTreeSet;

use execution::{Failures, MAX_TRANSITION_TICKS, Point, Round, Start, TestRun};
use serde::{Deserialize, Serialize};

/// One execution, from the point where the program first has a choice.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Schedule {
    /// The test, if the program is a suite.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub test: Option<TestRun>,
    #[serde(default, skip_serializing_if = "Round::is_plain")]
    pub round: Round,
    /// The assumptions that the execution relied on, since they decide which code runs.
    #[serde(rename = "shortcuts")]
    pub assumptions: BTreeSet<String>,
    /// The classes of the JDK and of libraries that are initialised before the first step.
    pub preloaded: Vec<String>,
    /// The texts, in UTF-16, whose literal is interned before the first step.
    pub literals: Vec<Vec<u16>>,
    /// The names of the locations whose earlier writes a read may see.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub reordered: BTreeSet<String>,
    /// The names of the fields that keep their first value, since its cycle would not close with them.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub sliced: BTreeSet<String>,
    /// What counts as a failure.
    #[serde(default)]
    pub failures: Failures,
    /// See [`execution::Unavoidable`].
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unavoidable: Option<BTreeSet<String>>,
    pub steps: Vec<Step>,
    pub ending: Ending,
    /// The name of the invariant, or the formula, that the execution breaks.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub property: Option<String>,
    /// The indexes of the steps that take over from a thread which could have gone on. Only reports
    /// use them, and a trace may lack them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub preemptions: Option<Vec<usize>>,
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
pub struct Step {
    /// Threads are numbered as they start, the main thread 0. Numbers of ended ones come back.
    pub thread: u16,
    pub name: String,
    #[serde(default, skip_serializing_if = "Start::is_run")]
    pub start: Start,
    /// The answers to its data choices, such as whom `notify` wakes.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub picks: Vec<u16>,
    /// Its reads of the clock take no time.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub polls: bool,
    pub until: Until,
}

/// Where a step ends.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Until {
    Before(Point),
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
pub enum Ending {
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

impl Ending {
    /// How long each thread is probed at the end, to see what it waits for.
    pub fn probing_ticks(&self) -> u64 {
        // Unless it decides the verdict, a thread that spins is not worth watching for long.
        if *self == Self::Deadlock { MAX_TRANSITION_TICKS } else { 1 << 12 }
    }
}
