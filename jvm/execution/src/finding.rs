//! What is wrong at the end of one execution, as data.

use vm::{FailureKind, StackFrame, ThrowableReport, Vm};

use crate::properties::Statement;
use crate::races::{Logged, SharedAccess, Unordered};

pub enum Finding {
    /// With the throwable, then its causes.
    Failure(FailureKind, Vec<ThrowableReport>),
    Property(Broken),
    /// The next accesses of two threads.
    Race([SharedAccess; 2]),
    /// Two accesses in this log.
    Unordered(Vec<Logged>, Unordered),
    /// The state is the same as before this step of the schedule.
    Livelock {
        loop_start: usize,
    },
}

/// A property that does not hold.
#[derive(Clone)]
pub struct Broken {
    /// The name, or the formula.
    pub text: String,
    pub is_formula: bool,
    /// What its predicate has thrown.
    pub thrown: Option<String>,
    pub when: When,
    pub stated_at: Vec<StackFrame>,
}

#[derive(Clone, Copy)]
pub enum When {
    /// Whatever follows.
    Now,
    /// If the last state repeats for ever.
    AtEnd,
    /// If the cycle that has just been run does.
    OnCycle,
}

impl Broken {
    pub(crate) fn new(vm: &Vm, statement: Statement, thrown: Option<String>) -> Self {
        let (text, is_formula) = (vm.text(statement.text), statement.kind.is_none());
        Self { text, is_formula, thrown, when: When::Now, stated_at: statement.place(vm) }
    }
}
