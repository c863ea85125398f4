//! What counts as a failure, besides a throwable that no handler takes.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use vm::{ClassRef, Shared};
use wildmatch::WildMatch;

/// Traces store it. The default has no check, as a trace that names none was made without.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Failures {
    checks: BTreeSet<Check>,
    /// Globs over the binary names of throwable classes.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    ignore_uncaught: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Check {
    /// No handler excuses an assertion error, or a throwable that ends the main thread.
    Handled,
    /// A failure must not be left in a future.
    Unread,
    ExitStatus,
    /// A test's time limits run, on the threads that its framework gives them.
    TimeLimits,
}

impl Failures {
    /// With every check.
    pub fn ignoring(ignore_uncaught: Vec<String>) -> Self {
        let checks = [Check::Handled, Check::Unread, Check::ExitStatus, Check::TimeLimits];
        Self { checks: checks.into(), ignore_uncaught }
    }

    pub fn without(mut self, check: Check) -> Self {
        self.checks.remove(&check);
        self
    }

    pub fn include(&self, check: Check) -> bool {
        self.checks.contains(&check)
    }

    /// Whether a throwable of this class may end a task, or a thread other than the main one.
    pub fn ignore(&self, throwable: ClassRef) -> bool {
        let mut globs = self.ignore_uncaught.iter();
        globs.any(|glob| WildMatch::new(glob).matches(&throwable.java_name()))
    }
}

/// The failures that every execution so far has left unread, each named by its class and its place.
/// A program may well mean those. All workers share it, and it only shrinks.
#[derive(Clone, Default)]
pub struct Unavoidable(Arc<Shared<Option<BTreeSet<String>>>>);

impl Unavoidable {
    /// As it was when a trace was recorded.
    pub fn of(names: Option<BTreeSet<String>>) -> Self {
        let unavoidable = Self::default();
        *unavoidable.0.lock() = names;
        unavoidable
    }

    /// `None` until an execution has ended.
    pub fn names(&self) -> Option<BTreeSet<String>> {
        self.0.lock().clone()
    }

    pub(crate) fn contains(&self, name: &str) -> bool {
        self.0.lock().as_ref().is_none_or(|names| names.contains(name))
    }

    /// For an execution that ends with just these. Says whether it lacks one that all others had.
    pub(crate) fn keep_only(&self, unread: &[String]) -> bool {
        let mut names = self.0.lock();
        let names = names.get_or_insert_with(|| unread.iter().cloned().collect());
        let before = names.len();
        names.retain(|name| unread.contains(name));
        names.len() < before
    }
}
