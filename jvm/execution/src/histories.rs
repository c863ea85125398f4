//! The failing histories of linearizability checks, and the one that a search is after.

use std::sync::Arc;

use vm::Shared;

/// All passes and workers of a check share it.
pub type SharedHistories = Arc<Shared<Histories>>;

#[derive(Default)]
pub struct Histories {
    /// It changes only between two searches.
    pub focus: Option<Focus>,
    /// Those that have become violations.
    pub reported: Vec<FailingHistory>,
    /// The least that has been seen under the focus.
    pub least: Option<FailingHistory>,
    /// The most calls that a scenario of the check in focus has been seen to have.
    pub largest_size: i32,
}

/// Executions that are about anything else end early.
pub struct Focus {
    pub check: i32,
    pub size: i32,
    /// The one history that is to be a violation. Without it, none is.
    pub wanted: Option<FailingHistory>,
}

/// A history that no order explains. Of two of the same check, the lesser is the one to show.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct FailingHistory {
    /// Counts the checks of an execution.
    pub check: i32,
    /// The number of calls, and that of the pairs which run at the same time.
    pub size: i32,
    pub overlaps: i32,
    pub text: String,
    /// A hash of the scenario.
    pub scenario: i32,
}
