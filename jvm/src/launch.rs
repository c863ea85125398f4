//! What to run, and under which rules.

use std::path::PathBuf;

use classpath::{ClassPath, Jdk};
use serde::{Deserialize, Serialize};

/// A program and its surroundings.
pub struct Launch {
    pub jdk: Jdk,
    pub class_path: ClassPath,
    /// A binary name, such as `pkg.Main`.
    pub main_class: String,
    pub arguments: Vec<String>,
    pub properties: Vec<(String, String)>,
    /// What `availableProcessors()` returns.
    pub processors: u32,
    /// The jar that is the target, whose classes are the user's like those in folders.
    pub target_jar: Option<PathBuf>,
    /// Says of a binary name whether the class is the user's, wherever it lies.
    pub is_user_code: Box<dyn Fn(&str) -> bool + Send + Sync>,
}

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

/// How a check explores, beyond what the search decides.
#[derive(Clone, Copy, Debug)]
pub struct CheckOptions {
    pub semantics: Semantics,
    /// Off, threads switch at every shared access.
    pub reduction: bool,
    /// Makes standard output part of the state, and collects that of each complete execution.
    pub outcomes: bool,
}

/// Why an execution could not be carried to a result.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Failure {
    /// The message names the cause and the way out.
    #[error("{0}")]
    BadInput(String),
    /// The message names what is not modelled, and shows the Java stack.
    #[error("{0}")]
    Unsupported(String),
    /// The message names the limit that was reached.
    #[error("{0}")]
    Incomplete(String),
}
