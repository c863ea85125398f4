//! What a check or a replay has found of one target.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use coverage::Coverage;
use execution::{Perturbations, Premise, Races, Semantics, SetUp, Timeouts};
use explain::{Observations, Race, Violation, Warning};
use mc_core::Stats;
use project::Sources;

use crate::repair::Repair;

/// All that is known about one target.
pub struct Outcome {
    /// The main class, or the test.
    pub target: String,
    /// The module of a Maven or Gradle project that has the test.
    pub module: Option<String>,
    pub jdk_version: String,
    pub semantics: Semantics,
    /// `None` for a replay.
    pub search: Option<Search>,
    pub violations: Vec<Found>,
    /// For violations that need stale reads, if one has been checked.
    pub repair: Option<Repair>,
    /// The locations of its races that another test of its suite has not shown to be harmless.
    pub doubted_races: BTreeSet<String>,
    /// What `heddle.toml` has taken out of the violations and the warnings.
    pub accepted: Accepted,
    /// Of the violations in order or of a replay, if a page or the debugger needs them.
    pub recordings: Vec<explain::inspect::Recording>,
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
    /// Of the whole process.
    pub peak_memory_bytes: Option<u64>,
}

/// What was asked of a search, and how far it got.
#[derive(Clone, Default)]
pub struct Search {
    /// The program that replays its traces, as a shell finds it.
    pub replayer: String,
    pub strategy: String,
    /// Whether the strategy can ever say that it has seen every state.
    pub can_prove: bool,
    /// The whole executions with which an `incomplete` does not fail the command.
    pub allow_incomplete: Option<u64>,
    /// Whether the strategy was chosen for what it suspects, and not only for its verdict.
    pub lists_unconfirmed: bool,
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

/// The findings that the user has declared to be known.
#[derive(Default)]
pub struct Accepted {
    /// Each with its reason.
    pub violations: Vec<(Found, String)>,
    /// The reason for each location.
    pub races: BTreeMap<String, String>,
}

pub enum Ending {
    /// Nothing cut the work short, unless a violation did.
    Complete,
    /// The test is disabled, or its assumptions fail on every schedule.
    Skipped,
    Incomplete(String),
    Unsupported(String),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Verdict {
    Verified,
    Accepted,
    Violation,
    Unsupported,
    Incomplete,
    Skipped,
}

impl Verdict {
    pub fn name(self) -> &'static str {
        match self {
            Self::Verified => "verified",
            Self::Accepted => "accepted",
            Self::Violation => "violation",
            Self::Unsupported => "unsupported",
            Self::Incomplete => "incomplete",
            Self::Skipped => "skipped",
        }
    }

    /// The first of violation, unsupported and incomplete that any target has earned, unless that
    /// is allowed.
    pub fn of_command(outcomes: &[Outcome]) -> Self {
        let is_earned =
            |verdict: &Self| outcomes.iter().any(|it| it.verdict() == *verdict && !it.is_allowed());
        let worst = [Self::Violation, Self::Unsupported, Self::Incomplete];
        worst.into_iter().find(is_earned).unwrap_or(Self::Verified)
    }
}

impl Outcome {
    pub fn new(target: &str, jdk_version: &str, semantics: Semantics) -> Self {
        Self {
            target: target.to_owned(),
            module: None,
            jdk_version: jdk_version.to_owned(),
            semantics,
            search: None,
            violations: Vec::new(),
            repair: None,
            doubted_races: BTreeSet::new(),
            accepted: Accepted::default(),
            recordings: Vec::new(),
            ending: Ending::Complete,
            observations: Observations::default(),
            coverage: None,
            sources: Sources::default(),
            notes: Vec::new(),
            stats: Stats::default(),
            seconds: 0.0,
            peak_memory_bytes: None,
        }
    }

    /// Makes it speak for an earlier search of the same test too, which ran out of time.
    pub fn add_earlier_attempt(&mut self, mut earlier: Self) {
        if let (Some(ours), Some(theirs)) = (&mut self.search, &earlier.search) {
            ours.preemption_bound = ours.preemption_bound.max(theirs.preemption_bound);
        }
        let (ours, theirs) = (&mut self.observations.covered, earlier.observations.covered);
        *ours = ours.iter().chain(&theirs).copied().reduce(|one, other| one | other);
        if self.stats.executions == 0 {
            self.stats.novelty = earlier.stats.novelty;
        }
        if self.accepted.violations.is_empty() {
            self.accepted.violations = std::mem::take(&mut earlier.accepted.violations);
        }
        // A search that has ended has settled what was only suspected.
        if self.reason().is_none() {
            earlier.observations.warnings.clear();
        }
        self.add_work(earlier);
    }

    fn add_work(&mut self, earlier: Self) {
        let (ours, theirs) = (&mut self.observations, earlier.observations);
        ours.outcomes.extend(theirs.outcomes);
        ours.grading.absorb(theirs.grading);
        for (name, is_seen) in theirs.reachable {
            *ours.reachable.entry(name).or_default() |= is_seen;
        }
        ours.shape = ours.shape.take().into_iter().chain(theirs.shape).max_by_key(|it| it.steps);
        ours.premises.extend(theirs.premises);
        ours.occasions = ours.occasions | theirs.occasions;
        ours.turned_off = ours.turned_off | theirs.turned_off;
        ours.has_started_thread |= theirs.has_started_thread;
        ours.relies_on_sequential_consistency |= theirs.relies_on_sequential_consistency;
        ours.instructions += theirs.instructions;
        ours.skipped_instructions += theirs.skipped_instructions;
        add_new(&mut ours.races, theirs.races, |it| &it.location);
        add_new(&mut ours.swallowed, theirs.swallowed, |it| &it.description);
        add_new(&mut ours.machines, theirs.machines, |it| &it.chart);
        add_new(&mut ours.warnings, theirs.warnings, |it| &it.message);
        add_new(&mut self.notes, earlier.notes, |it| it);
        self.accepted.races.extend(earlier.accepted.races);
        self.stats.states += earlier.stats.states;
        self.stats.transitions += earlier.stats.transitions;
        self.stats.executions += earlier.stats.executions;
        self.stats.depth = self.stats.depth.max(earlier.stats.depth);
        self.stats.restarts += earlier.stats.restarts;
        self.stats.last_pass_states =
            self.stats.last_pass_states.max(earlier.stats.last_pass_states);
        self.stats.search_seconds += earlier.stats.search_seconds;
        self.seconds += earlier.seconds;
    }

    /// What its violations need, if none of them is a plain one.
    pub(crate) fn needs(&self) -> Perturbations {
        let all = self.violations.iter().map(|found| found.violation.needs.perturbations);
        all.min_by_key(|it| it.iter().count()).unwrap_or_default()
    }

    pub fn verdict(&self) -> Verdict {
        match self.ending {
            _ if !self.violations.is_empty() => Verdict::Violation,
            Ending::Complete if !self.accepted.violations.is_empty() => Verdict::Accepted,
            Ending::Complete => Verdict::Verified,
            Ending::Skipped => Verdict::Skipped,
            Ending::Incomplete(_) => Verdict::Incomplete,
            Ending::Unsupported(_) => Verdict::Unsupported,
        }
    }

    /// Whether every schedule was covered and none fails.
    pub fn is_proof(&self) -> bool {
        self.search.is_some() && self.verdict() == Verdict::Verified
    }

    /// Whether it is incomplete, with as many whole executions as `--allow-incomplete` asks for. One
    /// of a heavy set-up can take a minute, so that needs none.
    pub(crate) fn is_allowed(&self) -> bool {
        let least = self.search.as_ref().and_then(|search| search.allow_incomplete);
        self.verdict() == Verdict::Incomplete
            && least.is_some_and(|it| {
                self.stats.executions >= it || self.semantics.set_up == SetUp::Alone
            })
    }

    /// Whether a search is known to have finished no execution. One that only stores states does
    /// not count them, so once it has made a transition, nothing is known.
    pub fn has_finished_nothing(&self) -> bool {
        let (stats, shape) = (&self.stats, self.observations.shape.as_ref());
        self.search.is_some()
            && self.verdict() == Verdict::Incomplete
            && stats.executions == 0
            && shape.map_or(stats.transitions == 0, |shape| !shape.is_whole)
    }

    /// Those of the test, or the main class and `main`.
    pub(crate) fn class_and_method(&self) -> (&str, &str) {
        self.target.split_once('#').unwrap_or((&self.target, "main"))
    }

    /// Whether its report has a finding, a reason, a warning or a harmless race.
    pub(crate) fn has_news(&self) -> bool {
        self.has_news_of_its_own() || !self.races().is_empty()
    }

    /// The same without the harmless races, which a suite tells once for all its tests.
    pub(crate) fn has_news_of_its_own(&self) -> bool {
        !matches!(self.verdict(), Verdict::Verified | Verdict::Skipped)
            || self.races().len() > self.harmless_races().len()
            || !self.observations.grading.is_empty()
            || !self.observations.machines.is_empty()
            || !self.observations.swallowed.is_empty()
            || !self.unconfirmed().is_empty()
            || !self.notes.is_empty()
    }

    pub fn reason(&self) -> Option<&str> {
        match &self.ending {
            Ending::Complete | Ending::Skipped => None,
            Ending::Incomplete(reason) | Ending::Unsupported(reason) => Some(reason),
        }
    }

    /// The strategy that found the first violation, or gave the proof.
    pub(crate) fn decided_by(&self) -> Option<&str> {
        match self.violations.first() {
            Some(found) => found.strategy.as_deref(),
            None => self.search.as_ref()?.exhausted_by.as_deref(),
        }
    }

    /// The completed bound of a search that ran out of budget.
    pub(crate) fn preemption_bound(&self) -> Option<u32> {
        self.search.as_ref()?.preemption_bound.filter(|_| self.verdict() == Verdict::Incomplete)
    }

    /// Under `auto`, a verdict settles the matter, and who has watched what is chance.
    pub(crate) fn unconfirmed(&self) -> &[Warning] {
        let is_asked_for = self.search.as_ref().is_some_and(|it| it.lists_unconfirmed);
        if is_asked_for || self.verdict() == Verdict::Incomplete {
            &self.observations.warnings
        } else {
            &[]
        }
    }

    /// Other programs in the same folder would only water it down.
    pub(crate) fn coverage_of_program(&self) -> Option<Coverage> {
        self.coverage.as_ref().map(Coverage::of_referenced_classes)
    }

    pub(crate) fn lists_outcomes(&self) -> bool {
        self.search.as_ref().is_some_and(|search| search.lists_outcomes)
    }

    pub(crate) fn races(&self) -> Vec<&Race> {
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
    pub(crate) fn races_as_warnings(&self) -> Vec<&Race> {
        let mut races = self.races();
        races.retain(|race| self.races_as_violations().all(|told| told.location != race.location));
        races.retain(|race| !self.accepted.races.contains_key(&race.location));
        races
    }

    fn races_as_violations(&self) -> impl Iterator<Item = &Race> {
        self.violations.iter().filter_map(|found| found.violation.race.as_ref())
    }

    /// The binary name of each of the user's models that has been called, and that of its target.
    pub(crate) fn models(&self) -> impl Iterator<Item = [String; 2]> {
        self.observations.premises.iter().filter_map(|premise| match premise {
            Premise::Model { model, target } => {
                Some([model, target].map(|it| it.replace('/', ".")))
            }
            _ => None,
        })
    }

    /// The name and the wording of each.
    pub(crate) fn assumptions(&self) -> Vec<(&'static str, &'static str)> {
        let mut all =
            Vec::from_iter(self.observations.premises.iter().map(|it| self.assumption(it)));
        all.dedup();
        all
    }

    fn assumption(&self, premise: &Premise) -> (&'static str, &'static str) {
        match premise {
            Premise::Model { .. } => {
                ("models", "each of your models can do all that its target can")
            }
            Premise::IdentityHashes => {
                ("identity-hashes", "identity hash codes are the same on every run")
            }
            Premise::RandomSeeds => {
                ("random-seeds", "the random numbers that are no choices are the same on every run")
            }
            Premise::Orders => (
                "orders",
                "Set.of, Map.of, folders and reflected members have the same order on every run",
            ),
            Premise::Processors => {
                ("processors", "there are as many processors as --processors says")
            }
            Premise::VirtualThreads => (
                "virtual-threads",
                "a virtual thread that computes or spins keeps no other from running",
            ),
            Premise::ZeroedMemory => ("zeroed-memory", "Unsafe.allocateMemory gives zeros"),
            Premise::DefinedClasses => {
                ("defined-classes", "the classes that the program defines pass HotSpot's verifier")
            }
            Premise::Polls => (
                "polls",
                "a wait that polls, as Awaitility's does, depends only on the poll that ends it",
            ),
            Premise::Network => (
                "network",
                "no other process uses the loopback network, which splits no small write, keeps datagrams in order, and has Linux's default limits and Heddle's ports",
            ),
            Premise::Stacks => (
                "stacks",
                "another thread's stack is seen at any line of your code, but in a library only where threads may switch",
            ),
            Premise::Finalizers => ("finalizers", "a finalizer runs only after System.gc()"),
            Premise::MemorySizes => {
                ("memory-sizes", "the heap has room for 4 GB, and a stack for 16,384 frames")
            }
            Premise::ModuleBoundaries => {
                ("module-boundaries", "the JDK exports the internal packages that the program uses")
            }
            Premise::Rounding => ("rounding", "Math's functions round their last bit correctly"),
            Premise::Redefinitions => (
                "redefinitions",
                "a class is redefined only where the other threads could be switched",
            ),
            Premise::FixedSetUp => (
                "set-up",
                "all before the test's method runs on one schedule, and that the threads from there \
                 stop after the test once they only keep house (--set-up explore)",
            ),
            Premise::Daemons => (
                "daemons",
                "the daemons that the test leaves behind do nothing new after 64 deadlines, or after 2 if they hold no code of yours",
            ),
            Premise::Clock => ("clock", "the clock is virtual, and starts on the day of the check"),
            Premise::WeakReferences => (
                "weak-references",
                "soft references stay, and others are cleared only by System.gc() or as the program asks",
            ),
            Premise::RecentWrites => {
                ("recent-writes", "a stale read sees one of eight writes at most")
            }
            Premise::Untorn => {
                ("no-tearing", "a racing access to a long, a double or several bytes is not torn")
            }
            Premise::OneWidth => (
                "one-width",
                "bytes are not stale for an access of another width than that which wrote them",
            ),
            Premise::WeakCompareAndSet => {
                ("weak-compare-and-set", "a weak compare-and-set does not fail for no reason")
            }
            Premise::SleepOrder => {
                ("sleep-order", "no thread that could run is held up for as long as a second")
            }
            Premise::AtomicBlocks => {
                ("atomic-blocks", "no other thread runs inside Verify.atomic or an @Atomic method")
            }
            Premise::ForkJoinRegions => (
                "fork-join-regions",
                "a ForkJoinPool queues and steals in single steps, and its workers search in one order",
            ),
            Premise::LateProtocols => {
                ("late-protocols", "a call that races with a protocol's declaration comes first")
            }
            Premise::InitializerCycle => (
                "jdk-initialisers",
                "no two threads begin to initialise classes of the JDK that need each other",
            ),
            Premise::Repetitions => (
                "repetitions",
                "a repetition that finds the same static state does as the last did",
            ),
            Premise::TimeoutMode if self.semantics.timeouts == Timeouts::Any => {
                ("timeouts-any", "a timed wait may expire at any moment (--timeouts any)")
            }
            Premise::TimeoutMode if self.semantics.timeouts == Timeouts::All => {
                ("timeouts-any", "a timed wait or a sleep may end at any moment (--timeouts all)")
            }
            Premise::TimeoutMode if self.semantics.max_stall > 0 => (
                "timeouts-last",
                "a timed wait expires only within a stall, or when nothing else can happen (--timeouts last)",
            ),
            Premise::TimeoutMode => (
                "timeouts-last",
                "a timed wait expires only when nothing else can happen (--timeouts last)",
            ),
        }
    }
}

fn add_new<T, Key: PartialEq>(known: &mut Vec<T>, mut more: Vec<T>, key: fn(&T) -> &Key) {
    more.retain(|new| known.iter().all(|old| key(old) != key(new)));
    known.extend(more);
}
