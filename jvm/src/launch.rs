//! What to run, and under which rules.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use classpath::{ClassPath, Jdk};
use serde::{Deserialize, Serialize};

use crate::environment::Environment;

/// A program and its surroundings.
pub struct Launch {
    pub jdk: Jdk,
    pub class_path: ClassPath,
    /// A binary name, such as `pkg.Main`.
    pub main_class: String,
    pub arguments: Vec<String>,
    pub properties: Vec<(String, String)>,
    pub environment: Environment,
    /// What `availableProcessors()` returns.
    pub processors: u32,
    /// The jars whose classes are the user's like those in folders: the target, and sibling modules.
    pub user_jars: Vec<PathBuf>,
    /// Says of a binary name whether the class is the user's, wherever it lies.
    pub is_user_code: Box<dyn Fn(&str) -> bool + Send + Sync>,
    /// Where the booted JDK is kept. It changes nothing but the time.
    pub boot_cache: Option<Box<dyn crate::BootCache>>,
}

impl Launch {
    /// With no arguments, no cache, this process's environment and the command line's defaults.
    pub fn plain(jdk: Jdk, class_path: ClassPath, main_class: &str) -> Self {
        Self {
            jdk,
            class_path,
            main_class: main_class.to_owned(),
            arguments: Vec::new(),
            properties: Vec::new(),
            environment: Environment::inherited(),
            processors: 2,
            user_jars: Vec::new(),
            is_user_code: Box::new(|_| false),
            boot_cache: None,
        }
    }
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
#[derive(Clone, Debug)]
pub struct CheckOptions {
    pub semantics: Semantics,
    pub reductions: Reductions,
    /// Makes standard output part of the state, and collects that of each complete execution.
    pub outcomes: bool,
    /// Where guided searches steer. If empty: every `assert`, `throw` and test assertion.
    pub targets: Vec<SourceLine>,
    /// How many call sites a node carries in the graph of `Guide::ContextDistance`.
    pub context_depth: usize,
    pub shrinking: Shrinking,
}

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
}

impl Default for CheckOptions {
    fn default() -> Self {
        Self {
            semantics: Semantics::default(),
            reductions: Reductions::ALL,
            outcomes: false,
            targets: Vec::new(),
            context_depth: Self::DEFAULT_CONTEXT_DEPTH,
            shrinking: Shrinking::AnyNumbers,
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

/// The ways to save states and transitions. With none, threads switch at every shared access.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Reductions {
    /// A thread runs on over accesses that do not race, and over its releases.
    pub long_turns: bool,
    /// Operations of the JDK's concurrent classes are single steps.
    pub library_models: bool,
    pub sleep_sets: bool,
    pub persistent_sets: bool,
    pub symmetry: bool,
}

impl Reductions {
    pub const ALL: Self = Self {
        long_turns: true,
        library_models: true,
        sleep_sets: true,
        persistent_sets: true,
        symmetry: true,
    };
}
