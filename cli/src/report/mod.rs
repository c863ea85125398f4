//! What a check or a replay found, and the forms in which it is told.

mod accepted;
mod coverage;
mod destination;
pub mod html;
mod json;
mod junit_xml;
mod lcov;
mod machine_tests;
mod machines;
mod page;
mod sarif;
mod schedule;
mod snippet;
mod suite;
mod text;
mod violation;

use std::path::PathBuf;

use jvm::report::{
    Analysis, Assumption, Coverage, Observations, Race, Violation, ViolationKind, Warning,
};
use jvm::{Races, Semantics, Timeouts};
use mc_core::Stats;

pub use destination::Destination;
pub use page::{Page, count, grouped};
pub use suite::test_name;

use crate::exit::Exit;
use crate::options::StrategyName;
use crate::setting::RecordedJdk;
use crate::sources::Sources;

/// All that is known about one target.
pub struct Outcome {
    /// The main class, or the test.
    pub target: String,
    /// The module of a Maven or Gradle project that has the test.
    pub module: Option<String>,
    pub jdk: RecordedJdk,
    pub semantics: Semantics,
    /// `None` for a replay.
    pub search: Option<Search>,
    pub violations: Vec<Found>,
    /// What `heddle.toml` has taken out of the violations and the warnings.
    pub accepted: accepted::Accepted,
    /// Of the violations in turn or of a replay, if a page or the debugger needs them.
    pub recordings: Vec<jvm::inspect::Recording>,
    pub ending: Ending,
    pub observations: Observations,
    /// Only if the search was incomplete, or a report needs it.
    pub coverage: Option<Coverage>,
    pub sources: Sources,
    /// Warnings about the run itself.
    pub notes: Vec<String>,
    pub stats: Stats,
    /// For the whole command.
    pub seconds: f64,
}

/// What was asked of a search, and how far it got.
#[derive(Clone)]
pub struct Search {
    pub strategy: StrategyName,
    pub seed: u64,
    pub lists_outcomes: bool,
    pub livelocks: bool,
    /// The strategy that expanded every state.
    pub exhausted_by: Option<String>,
    /// It has, and no execution was cut short by a violation.
    pub has_seen_all: bool,
    /// The highest that was completed.
    pub preemption_bound: Option<u32>,
}

pub struct Found {
    pub violation: Violation,
    /// The one that found it. `None` in a replay.
    pub strategy: Option<String>,
    /// `None` if it has none, or that could not be written.
    pub trace: Option<PathBuf>,
}

pub enum Ending {
    /// Nothing cut the work short, unless a violation did.
    Complete,
    /// The test is disabled, or its assumptions fail on every schedule.
    Skipped,
    Incomplete(String),
    Unsupported(String),
}

impl Outcome {
    pub fn new(target: &str, jdk: RecordedJdk, semantics: Semantics) -> Self {
        Self {
            target: target.to_owned(),
            module: None,
            jdk,
            semantics,
            search: None,
            violations: Vec::new(),
            accepted: accepted::Accepted::default(),
            recordings: Vec::new(),
            ending: Ending::Complete,
            observations: Observations::default(),
            coverage: None,
            sources: Sources::default(),
            notes: Vec::new(),
            stats: Stats::default(),
            seconds: 0.0,
        }
    }

    fn verdict(&self) -> (&'static str, Exit) {
        match self.ending {
            _ if !self.violations.is_empty() => ("violation", Exit::Violation),
            Ending::Complete if !self.accepted.violations.is_empty() => ("accepted", Exit::Success),
            Ending::Complete => ("verified", Exit::Success),
            Ending::Skipped => ("skipped", Exit::Success),
            Ending::Incomplete(_) => ("incomplete", Exit::Incomplete),
            Ending::Unsupported(_) => ("unsupported", Exit::Unsupported),
        }
    }

    /// Whether every schedule was covered and none fails.
    pub fn is_proof(&self) -> bool {
        self.search.is_some()
            && self.violations.is_empty()
            && self.accepted.violations.is_empty()
            && matches!(self.ending, Ending::Complete)
    }

    /// The text report for use in another, unless it has nothing to say but the verdict.
    fn explanation(&self) -> Option<String> {
        let has_news = self.verdict().1 != Exit::Success
            || !self.accepted.violations.is_empty()
            || !self.races().is_empty()
            || !self.observations.machines.is_empty()
            || !self.observations.swallowed.is_empty();
        has_news.then(|| crate::output::escape_controls(&text::render(self).to_string()))
    }

    fn reason(&self) -> Option<&str> {
        match &self.ending {
            Ending::Complete | Ending::Skipped => None,
            Ending::Incomplete(reason) | Ending::Unsupported(reason) => Some(reason),
        }
    }

    /// The strategy that found the first violation, or gave the proof.
    fn decided_by(&self) -> Option<&str> {
        match self.violations.first() {
            Some(found) => found.strategy.as_deref(),
            None => self.search.as_ref()?.exhausted_by.as_deref(),
        }
    }

    /// The completed bound of a search that ran out of budget.
    fn preemption_bound(&self) -> Option<u32> {
        self.search.as_ref()?.preemption_bound.filter(|_| self.verdict().1 == Exit::Incomplete)
    }

    /// Under `auto`, a verdict settles the matter, and who has watched what is chance.
    fn unconfirmed(&self) -> &[Warning] {
        let is_asked_for =
            self.search.as_ref().is_some_and(|it| it.strategy == StrategyName::RaceGuided);
        if is_asked_for || self.verdict().1 == Exit::Incomplete {
            &self.observations.warnings
        } else {
            &[]
        }
    }

    /// Other programs in the same folder would only water it down.
    fn coverage_of_program(&self) -> Option<Coverage> {
        self.coverage.as_ref().map(Coverage::of_referenced_classes)
    }

    fn lists_outcomes(&self) -> bool {
        self.search.as_ref().is_some_and(|search| search.lists_outcomes)
    }

    fn races(&self) -> Vec<&Race> {
        if self.semantics.races == Races::Off {
            return Vec::new();
        }
        let mut races: Vec<_> =
            self.races_as_violations().chain(&self.observations.races).collect();
        races.extend(self.accepted.violations.iter().filter_map(|it| it.0.violation.race.as_ref()));
        races.sort_by_key(|race| &race.location);
        races.dedup_by_key(|race| &race.location);
        races
    }

    /// The races that no violation shows already.
    fn races_as_warnings(&self) -> Vec<&Race> {
        let mut races = self.races();
        races.retain(|race| self.races_as_violations().all(|told| told.location != race.location));
        races.retain(|race| !self.accepted.races.contains_key(&race.location));
        races
    }

    fn races_as_violations(&self) -> impl Iterator<Item = &Race> {
        self.violations.iter().filter_map(|found| found.violation.race.as_ref())
    }

    /// The name and the wording of each.
    fn assumptions(&self) -> impl Iterator<Item = (&'static str, &'static str)> {
        self.observations.assumptions.iter().map(|assumption| match assumption {
            Assumption::IdentityHashes => {
                ("identity-hashes", "identity hash codes are the same on every run")
            }
            Assumption::RandomSeeds => {
                ("random-seeds", "unseeded random numbers are the same on every run")
            }
            Assumption::Clock => ("clock", "the clock is virtual, and the same on every run"),
            Assumption::WeakReferences => ("weak-references", "weak references are never cleared"),
            Assumption::WeakCompareAndSet => {
                ("weak-compare-and-set", "a weak compare-and-set does not fail for no reason")
            }
            Assumption::AtomicBlocks => {
                ("atomic-blocks", "no other thread runs inside Verify.atomic")
            }
            Assumption::LateProtocols => {
                ("late-protocols", "a call that races with a protocol's declaration comes first")
            }
            Assumption::TimeoutMode if self.semantics.timeouts == Timeouts::Any => {
                ("timeouts-any", "a timed wait may expire at any moment (--timeouts any)")
            }
            Assumption::TimeoutMode => (
                "timeouts-last",
                "a timed wait expires only when nothing else can happen (--timeouts last)",
            ),
        })
    }
}

pub fn kind_name(kind: ViolationKind) -> &'static str {
    match kind {
        ViolationKind::Deadlock => "deadlock",
        ViolationKind::Assertion => "assertion",
        ViolationKind::Exception => "exception",
        ViolationKind::Race => "race",
        ViolationKind::Livelock => "livelock",
        ViolationKind::Property => "property",
    }
}

/// A thread that only waits for others to end is a bystander of their deadlock.
pub fn is_joining(stack: &[jvm::report::StackFrame]) -> bool {
    stack.iter().any(|frame| frame.class == "java.lang.Thread" && frame.method == "join")
}

pub fn describe_violation(violation: &Violation, sources: &Sources) -> String {
    let mut page = page::Page::default();
    violation::write(&mut page, violation, sources);
    page.into()
}

pub fn describe_analysis(analysis: &Analysis) -> String {
    let mut page = page::Page::default();
    analysis.warnings.iter().for_each(|warning| text::write_unconfirmed(&mut page, warning));
    let extent =
        if analysis.is_complete { "one execution" } else { "the beginning of one execution" };
    let warnings = page::count(analysis.warnings.len() as u64, "warning");
    page.section(format!("analysis: {warnings} from {extent}"));
    if !analysis.warnings.is_empty() {
        page.line(
            2,
            "`heddle check --strategy race-guided` looks for schedules that confirm them.",
        );
    }
    page.into()
}
