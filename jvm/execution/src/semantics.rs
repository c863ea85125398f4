//! Under which rules a program runs.

use serde::{Deserialize, Serialize};

/// The options that decide which executions exist and which of them fail.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Semantics {
    pub races: Races,
    pub timeouts: Timeouts,
    pub sleeps: Sleeps,
    pub spurious_wakeups: bool,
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
