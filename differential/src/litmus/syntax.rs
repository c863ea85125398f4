//! A litmus program: threads that do a few things each, with no branch and no dependency.

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Program {
    /// Where each variable lives. All start at zero.
    pub homes: Vec<Home>,
    pub threads: Vec<Vec<Action>>,
    /// The reads that `main` makes when it has joined the threads.
    pub finals: Vec<Action>,
}

/// The results of the reads and updates, thread by thread, and then those of the final reads.
pub type Outcome = Vec<i32>;

/// The names of the variables.
pub const NAMES: [&str; 3] = ["x", "y", "z"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Home {
    Static,
    Field,
    Element,
    VolatileStatic,
    VolatileField,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Access(Access),
    /// A full fence has the mode `Volatile`.
    Fence(Mode),
    /// The start of a block that is synchronized on the monitor of this number. Blocks do not nest.
    Lock(usize),
    Unlock,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Access {
    pub variable: usize,
    pub mode: Mode,
    pub operation: Operation,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Plain,
    Opaque,
    Acquire,
    Release,
    Volatile,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Read,
    Write(i32),
    /// `getAndAdd`.
    Add(i32),
    /// `compareAndExchange`, with the expected value and the new one.
    Exchange(i32, i32),
    /// `compareAndSet`, whose result is 0 or 1. Java has only a weak one in the weaker modes.
    Set(i32, i32),
}

impl Program {
    pub fn actions(&self) -> impl Iterator<Item = Action> {
        self.threads.iter().flatten().chain(&self.finals).copied()
    }
}

impl Action {
    pub fn access(self) -> Option<Access> {
        match self {
            Self::Access(access) => Some(access),
            _ => None,
        }
    }

    pub fn has_result(self) -> bool {
        self.access().is_some_and(|it| !matches!(it.operation, Operation::Write(_)))
    }
}

impl Access {
    pub fn may_fail_for_no_reason(self) -> bool {
        matches!(self.operation, Operation::Set(..)) && self.mode != Mode::Volatile
    }
}
