//! What a failing execution owes to weak memory.

use vm::StackFrame;

use super::Clue;

/// It is empty for a sequentially consistent execution.
#[derive(Clone, Debug, Default)]
pub struct Reordering {
    /// In the order in which they first ran. One that repeats is listed once.
    pub stale_reads: Vec<StaleRead>,
    /// The thread whose weak compare-and-set fails for no reason.
    pub weak_failure: Option<String>,
    /// The locations at which more order may repair the program, the likeliest first.
    pub weak_locations: Vec<WeakLocation>,
}

/// A read or an update that sees an earlier write than the latest.
#[derive(Clone, Debug)]
pub struct StaleRead {
    pub thread: String,
    /// What the code calls the variable.
    pub variable: String,
    /// As in a [`super::Race`].
    pub location: String,
    pub seen: String,
    pub latest: String,
    pub place: Option<StackFrame>,
    pub missed: Option<MissedWrite>,
    /// Whole sentences on why nothing orders the two.
    pub reason: String,
    /// The lines of the write and of the read.
    pub clue: Clue,
}

#[derive(Clone, Debug)]
pub struct MissedWrite {
    pub thread: String,
    pub place: Option<StackFrame>,
    /// The variable was written before its object was shared, and `place` is where that happened.
    pub is_publication: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WeakLocation {
    /// As in a [`super::Race`].
    pub name: String,
    pub owner: Owner,
    /// An access to it has named its own mode, as one through a `VarHandle` or an atomic does.
    pub has_access_modes: bool,
}

/// Who declares a location, which decides what the user can do about it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Owner {
    User,
    /// The class of a library or of the JDK with this simple name.
    Library(String),
    Array,
}
