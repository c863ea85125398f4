//! What the caller of a search decides.

use crate::budget::Budget;

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    pub budget: Budget,
    /// Search on after a counterexample.
    pub keep_going: bool,
    /// Also look for a strongly fair cycle.
    pub livelocks: bool,
    /// Measures the process, if the search has it to itself. The memory budget then covers it all.
    pub resident_bytes: Option<fn() -> Option<usize>>,
}
