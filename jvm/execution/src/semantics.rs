//! Under which rules a program runs.

use serde::{Deserialize, Serialize};
use vm::{MILLISECOND, Timer};

use crate::perturbation::{Perturbation, Perturbations};

/// The options that decide which executions exist and which of them fail.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Semantics {
    pub races: Races,
    pub timeouts: Timeouts,
    pub sleeps: Sleeps,
    pub spurious_wakeups: SpuriousWakeups,
    /// In nanoseconds, for all the stalls of an execution together.
    pub max_stall: u64,
    /// Those that have been turned off, among the ones that have no field here.
    pub without: Perturbations,
    /// The user's draws from a seeded generator are choices too.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub ignores_seeds: bool,
    /// `System.gc` does nothing, as under HotSpot's `-XX:+DisableExplicitGC`.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub ignores_explicit_gc: bool,
    /// Identity hashes soon repeat even where the program sees them.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub recycles_hashes: bool,
    #[serde(skip_serializing_if = "SetUp::is_auto")]
    pub set_up: SetUp,
}

impl Default for Semantics {
    fn default() -> Self {
        Self {
            races: Races::default(),
            timeouts: Timeouts::default(),
            sleeps: Sleeps::default(),
            spurious_wakeups: SpuriousWakeups::default(),
            max_stall: Self::DEFAULT_MAX_STALL,
            without: Perturbations::NONE,
            ignores_seeds: false,
            ignores_explicit_gc: false,
            recycles_hashes: false,
            set_up: SetUp::default(),
        }
    }
}

impl Semantics {
    pub const DEFAULT_MAX_STALL: u64 = 100 * MILLISECOND;

    /// Whether [`Perturbation::Timeout`] lets a wait with this timer end at any moment.
    pub fn is_timeout(&self, timer: Timer) -> bool {
        match timer {
            Timer::Timeout(_) => true,
            Timer::ShortSleep(_) | Timer::Sleep(_) => {
                self.timeouts == Timeouts::All && self.sleeps == Sleeps::Unordered
            }
            _ => false,
        }
    }

    /// Those that are on.
    pub fn perturbations(&self) -> Perturbations {
        let is_on = |perturbation: &Perturbation| match perturbation {
            Perturbation::Stall => self.max_stall > 0,
            Perturbation::Sleep => self.sleeps == Sleeps::Unordered,
            Perturbation::Timeout => self.timeouts != Timeouts::Last,
            Perturbation::SpuriousWakeup => self.spurious_wakeups != SpuriousWakeups::Never,
            other => !self.without.contains(*other),
        };
        Perturbation::ALL.into_iter().filter(is_on).collect()
    }
}

/// How all that comes before a test's method is run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SetUp {
    /// As `Explored`, unless whoever runs the suite chooses otherwise.
    #[default]
    Auto,
    /// In every schedule, like the test.
    Explored,
    /// On one schedule, without perturbations.
    Fixed,
    /// In every schedule, and the execution ends where the test would begin.
    Alone,
}

impl SetUp {
    fn is_auto(&self) -> bool {
        *self == Self::Auto
    }
}

/// Which waits may return for no reason.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SpuriousWakeups {
    Never,
    /// One in an execution, which the user's code has called directly.
    #[default]
    Once,
    Any,
}

/// What a data race in the user's code counts as.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Races {
    #[default]
    Warn,
    Error,
    Off,
}

/// When a timed wait may expire.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Timeouts {
    /// Only when nothing else can happen.
    #[default]
    Last,
    Any,
    /// As `Any`, and so may a sleep of any length. That is how Java PathFinder treats time.
    All,
}

/// Whether a short sleep may end while other threads could run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Sleeps {
    #[default]
    Unordered,
    Ordered,
}

/// What an execution is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// One schedule, with the host's standard streams.
    Run,
    /// One schedule without them, in which a test framework finds tests.
    Listing,
    Check {
        /// Standard output is part of the state.
        keeps_output: bool,
    },
}
