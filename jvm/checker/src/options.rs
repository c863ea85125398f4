//! How a check explores.

use std::collections::BTreeSet;
use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use execution::{Failures, Purpose, Semantics};
use trace::Schedule;
use vm::Remembering;

/// How a check explores, beyond what the search decides.
#[derive(Clone)]
pub struct CheckOptions {
    pub semantics: Semantics,
    pub failures: Failures,
    pub reductions: Reductions,
    /// Makes standard output part of the state, and collects that of each complete execution.
    pub outcomes: bool,
    /// Where guided searches steer. If empty: every `assert`, `throw` and test assertion.
    pub targets: Vec<SourceLine>,
    /// How many call sites a node carries in the graph of `Guide::ContextDistance`.
    pub context_depth: usize,
    pub shrinking: Shrinking,
    /// The search is not expected to end, so it does not begin with the plain executions alone.
    pub is_hunt: bool,
    /// A test's check stops with a note if its set-up starts a thread.
    pub asks_about_set_up: bool,
    pub on_violation: Option<OnViolation>,
    /// The names of the locations whose accesses all count as volatile, to try a repair.
    pub strengthened: BTreeSet<String>,
}

/// Gets the schedule of each violation as soon as it is found, before it is shrunk and explained.
/// Any worker may call it.
pub type OnViolation = Arc<dyn Fn(&Schedule) + Send + Sync>;

/// Whether the execution that shows a violation gives way to a simpler one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shrinking {
    Off,
    /// A failure keeps its text, so that distinct ones stay so.
    SameText,
    /// The numbers in a failure's text may change: one lost update does as well as twenty.
    AnyNumbers,
}

impl CheckOptions {
    pub const DEFAULT_CONTEXT_DEPTH: usize = 2;

    pub(crate) fn purpose(&self) -> Purpose {
        Purpose::Check { keeps_output: self.outcomes }
    }
}

impl Default for CheckOptions {
    fn default() -> Self {
        Self {
            semantics: Semantics::default(),
            failures: Failures::ignoring(Vec::new()),
            reductions: Reductions::ALL,
            outcomes: false,
            targets: Vec::new(),
            context_depth: Self::DEFAULT_CONTEXT_DEPTH,
            shrinking: Shrinking::AnyNumbers,
            is_hunt: false,
            asks_about_set_up: false,
            on_violation: None,
            strengthened: BTreeSet::new(),
        }
    }
}

/// A line of a class or of those nested in it, written `pkg.Main:12`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceLine {
    /// A binary name.
    pub class: String,
    pub line: u16,
}

impl FromStr for SourceLine {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parts = text.rsplit_once(':').filter(|(class, _)| !class.is_empty());
        let parsed = parts.and_then(|(class, line)| Some((class.to_owned(), line.parse().ok()?)));
        let (class, line) = parsed.ok_or("expected a class and a line, such as pkg.Main:12")?;
        Ok(Self { class, line })
    }
}

impl fmt::Display for SourceLine {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}:{}", self.class, self.line)
    }
}

/// The ways to save states and transitions. With none, threads switch at every shared access.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Reductions {
    /// A thread runs on over accesses that do not race, and over its releases.
    pub long_transitions: bool,
    /// Operations of the JDK's concurrent classes are atomic regions.
    pub library_models: bool,
    /// A thread runs on over locks and volatile accesses that meet no other thread's.
    pub uncontended: bool,
    /// A thread runs on while all others are blocked.
    pub solo_runs: bool,
    pub sleep_sets: bool,
    pub persistent_sets: bool,
    pub symmetry: bool,
    /// A state stands for the same one with less stall left.
    pub subsumption: bool,
    /// Additions whose order nobody can see are no places to switch.
    pub commuting_additions: bool,
    /// Fields that nothing depends on are no part of the state.
    pub slicing: bool,
    /// A private computation is skipped when it comes again. This saves only time.
    pub remembering: Remembering,
}

impl Reductions {
    pub const ALL: Self = Self {
        long_transitions: true,
        library_models: true,
        uncontended: true,
        solo_runs: true,
        sleep_sets: true,
        persistent_sets: true,
        symmetry: true,
        subsumption: true,
        commuting_additions: true,
        slicing: true,
        remembering: Remembering::WhereItPays,
    };
}
