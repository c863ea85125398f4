//! What a check or a replay found, and the forms in which it is told.

mod json;
mod page;
mod text;
mod violation;

use std::fs;
use std::path::{Path, PathBuf};

use jvm::report::{Assumption, Observations, Race, Violation, ViolationKind};
use jvm::{Launch, Races, Semantics, Timeouts};
use mc_core::Stats;

use crate::exit::{Error, Exit};
use crate::options::StrategyName;
use crate::trace::RecordedJdk;
use crate::{output, program};

/// All that is known about one target.
pub struct Outcome {
    /// The main class.
    pub target: String,
    pub jdk: RecordedJdk,
    pub semantics: Semantics,
    /// `None` for a replay.
    pub search: Option<Search>,
    pub violations: Vec<Found>,
    pub ending: Ending,
    pub observations: Observations,
    /// Warnings about the run itself.
    pub notes: Vec<String>,
    pub stats: Stats,
    /// For the whole command.
    pub seconds: f64,
}

/// What was asked of a search, and how far it got.
pub struct Search {
    pub strategy: StrategyName,
    pub seed: u64,
    pub lists_outcomes: bool,
    pub livelocks: bool,
    /// The strategy that expanded every state.
    pub exhausted_by: Option<String>,
    /// The highest that was completed.
    pub preemption_bound: Option<u32>,
}

pub struct Found {
    pub violation: Violation,
    /// The one that found it. `None` in a replay.
    pub strategy: Option<String>,
    /// `None` if it could not be written.
    pub trace: Option<PathBuf>,
}

pub enum Ending {
    /// Nothing cut the work short, unless a violation did.
    Complete,
    Incomplete(String),
    Unsupported(String),
}

impl Outcome {
    pub fn new(launch: &Launch, semantics: Semantics) -> Self {
        Self {
            target: launch.main_class.clone(),
            jdk: (&launch.jdk).into(),
            semantics,
            search: None,
            violations: Vec::new(),
            ending: Ending::Complete,
            observations: Observations::default(),
            notes: Vec::new(),
            stats: Stats::default(),
            seconds: 0.0,
        }
    }

    fn verdict(&self) -> (&'static str, Exit) {
        match self.ending {
            _ if !self.violations.is_empty() => ("violation", Exit::Violation),
            Ending::Complete => ("verified", Exit::Success),
            Ending::Incomplete(_) => ("incomplete", Exit::Incomplete),
            Ending::Unsupported(_) => ("unsupported", Exit::Unsupported),
        }
    }

    /// Whether every schedule was covered and none fails.
    fn is_proof(&self) -> bool {
        self.search.is_some() && self.verdict().1 == Exit::Success
    }

    fn reason(&self) -> Option<&str> {
        match &self.ending {
            Ending::Complete => None,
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

    fn lists_outcomes(&self) -> bool {
        self.search.as_ref().is_some_and(|search| search.lists_outcomes)
    }

    fn races(&self) -> Vec<&Race> {
        if self.semantics.races == Races::Off {
            return Vec::new();
        }
        let mut races: Vec<_> =
            self.races_as_violations().chain(&self.observations.races).collect();
        races.sort_by_key(|race| &race.location);
        races.dedup_by_key(|race| &race.location);
        races
    }

    /// The races that no violation shows already.
    fn races_as_warnings(&self) -> Vec<&Race> {
        let mut races = self.races();
        races.retain(|race| self.races_as_violations().all(|told| told.location != race.location));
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
    }
}

pub fn describe_violation(violation: &Violation) -> String {
    let mut page = page::Page::default();
    violation::write(&mut page, violation);
    page.into()
}

/// Where the JSON goes. The text goes to standard output, unless the JSON does.
pub enum Destination {
    Nowhere,
    Stdout,
    File(PathBuf),
}

impl Destination {
    /// Fails now, not after a long search, if the file has no place to go.
    pub fn prepare(json: Option<PathBuf>) -> Result<Self, Error> {
        let file = match json {
            None => return Ok(Self::Nowhere),
            Some(file) if file == Path::new("-") => return Ok(Self::Stdout),
            Some(file) => program::absolute(&file)?,
        };
        if file.is_dir() {
            let file = file.display();
            return Err(Error::bad_input(format!("{file} is a folder, and --json names a file")));
        }
        fs::create_dir_all(file.parent().unwrap_or(&file))
            .map_err(|error| Error::file("make the folder of", &file, error))?;
        Ok(Self::File(file))
    }

    /// Writes every report, even after one has failed.
    pub fn publish(&self, outcome: &Outcome) -> Result<Exit, Error> {
        let text = text::render(outcome);
        let written = match self {
            Self::Nowhere => output::to_stdout(&text),
            Self::Stdout => {
                output::to_stderr(&text);
                output::to_stdout(&json::render(outcome))
            }
            Self::File(file) => {
                let saved = fs::write(file, json::render(outcome));
                let shown = output::to_stdout(&text);
                saved.map_err(|error| Error::file("write", file, error)).and(shown)
            }
        };
        written.map(|()| outcome.verdict().1)
    }
}
