//! Findings, as data. Text that comes from the program is not escaped here.

mod explanation;
mod machines;
mod reordering;
mod shape;

use std::collections::{BTreeMap, BTreeSet};

use execution::{Grading, Needs, Perturbations, Premise};
pub use explanation::{Clue, Explanation, HeldLock, Mark};
pub(crate) use explanation::{enumeration, names_of};
pub use machines::{MachineReport, Witness};
pub use reordering::{MissedWrite, Owner, Reordering, StaleRead, WeakLocation};
pub use shape::{Contention, Shape};
use trace::{Divergence, Schedule};
use vm::{StackFrame, ThrowableReport};

/// A failing execution.
#[derive(Clone, Debug)]
pub struct Violation {
    pub kind: ViolationKind,
    /// One line, the same in the search and in every replay.
    pub message: String,
    pub explanation: Explanation,
    pub needs: Needs,
    pub reordering: Reordering,
    /// The uncaught throwable, then its causes.
    pub throwables: Vec<ThrowableReport>,
    /// The class for `--ignore-uncaught`, if the throwable may be meant to end its thread or task.
    pub ignorable: Option<String>,
    pub race: Option<Race>,
    /// The threads that are alive at the end.
    pub threads: Vec<ThreadReport>,
    pub steps: Vec<StepReport>,
    /// The first of the `steps` that repeat for ever, if any do.
    pub loop_start: Option<usize>,
    /// What the program wrote to standard output.
    pub output: String,
    pub schedule: Schedule,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ViolationKind {
    Deadlock,
    Assertion,
    Exception,
    Exit,
    Race,
    Livelock,
    Property,
}

impl Violation {
    /// For something that a finished search has met in no state, and that no execution shows.
    pub fn of_absence(message: String) -> Self {
        let explanation = Explanation { summary: message.clone(), clues: Vec::new() };
        Self { explanation, ..Self::new(ViolationKind::Property, message) }
    }

    pub(crate) fn new(kind: ViolationKind, message: String) -> Self {
        Self {
            kind,
            message,
            explanation: Explanation::default(),
            needs: Needs::default(),
            reordering: Reordering::default(),
            throwables: Vec::new(),
            ignorable: None,
            race: None,
            threads: Vec::new(),
            steps: Vec::new(),
            loop_start: None,
            output: String::new(),
            schedule: Schedule::default(),
        }
    }

    /// Says that the search for a smaller history of a linearizability check did not finish.
    pub fn note_unshrunk_history(&mut self) {
        let text = "A smaller history may fail too: the search for one did not finish";
        self.explanation.clues.push(Clue::aside(text.to_owned(), Vec::new()));
    }

    /// About how many bytes it takes.
    pub fn memory(&self) -> usize {
        /// A step, an action or a frame, with its texts.
        const ITEM: usize = 200;
        let actions = self.steps.iter().map(|step| step.actions.len());
        let threads = self.threads.iter().map(|thread| &thread.stack);
        let stacks = threads.chain(self.throwables.iter().map(|it| &it.stack)).map(Vec::len);
        let items = self.schedule.step_count() + actions.chain(stacks).sum::<usize>();
        size_of::<Self>() + items * ITEM + self.output.len() + 3 * self.message.len()
    }

    pub fn has_trace(&self) -> bool {
        self.kind != ViolationKind::Property || self.schedule.step_count() > 0
    }
}

#[derive(Clone, Debug)]
pub struct ThreadReport {
    pub name: String,
    pub is_daemon: bool,
    /// A phrase that follows the name, such as `waits for main to end`.
    pub activity: String,
    /// The innermost frame first.
    pub stack: Vec<StackFrame>,
}

/// One stretch that a thread ran without a switch.
#[derive(Clone, Debug)]
pub struct StepReport {
    pub thread: String,
    /// What it did that other threads can notice, in order.
    pub actions: Vec<Action>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Action {
    /// A phrase such as `locks forks[2]`, or a call such as `queue.poll() -> null`.
    pub description: String,
    /// The innermost frame of the user's code, or of a library if the row is about its insides.
    pub place: Option<StackFrame>,
    pub weight: Weight,
}

/// The heaviest comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Weight {
    /// The explanation points to it.
    Key,
    /// The failure depends on it.
    Needed,
    Normal,
    /// It happens to the thread, as a preemption does.
    Aside,
}

/// Two accesses to one location that happens-before does not order.
#[derive(Clone, Debug)]
pub struct Race {
    /// The declaring class and the field, or the array's type.
    pub location: String,
    pub accesses: [RacingAccess; 2],
}

#[derive(Clone, Debug)]
pub struct RacingAccess {
    pub thread: String,
    pub is_write: bool,
    pub locks: Vec<HeldLock>,
    pub stack: Vec<StackFrame>,
}

/// What a check learnt besides its violations.
#[derive(Clone, Debug, Default)]
pub struct Observations {
    /// One for each location.
    pub races: Vec<Race>,
    pub outcomes: BTreeSet<String>,
    /// The outcomes of a test that grades its own.
    pub grading: Grading,
    /// The name of each `Verify.reachable`, and whether it was true in some state.
    pub reachable: BTreeMap<String, bool>,
    pub premises: BTreeSet<Premise>,
    /// The perturbations of the rounds that were proved. `None` unless the plain one was.
    pub covered: Option<Perturbations>,
    /// Those that the program gave occasion for: the ones that are on, and the ones that are off.
    pub occasions: Perturbations,
    pub turned_off: Perturbations,
    /// The names of the assumptions that some pass made, and of those that a later one did without.
    pub assumptions_used: BTreeSet<&'static str>,
    pub assumptions_invalidated: BTreeSet<&'static str>,
    /// Failures that went into a `Future` which nobody read.
    pub swallowed: Vec<ThrowableReport>,
    pub has_started_thread: bool,
    /// A read could be stale, and no proof covers that.
    pub relies_on_sequential_consistency: bool,
    /// It is a program, and no execution has ended. After a proof, it never ends.
    pub has_no_end: bool,
    pub machines: Vec<MachineReport>,
    pub instructions: u64,
    /// Those that were remembered and did not run again, in a referee too.
    pub skipped_instructions: u64,
    /// Those of `race-guided` that no schedule has confirmed.
    pub warnings: Vec<Warning>,
    /// The longest sampled execution, if any was sampled.
    pub shape: Option<Shape>,
}

/// A sign, in one execution, that another may have a race or a deadlock. It may be a false alarm.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    pub kind: WarningKind,
    /// One line.
    pub message: String,
    /// The two accesses, or each link of the cycle.
    pub sites: Vec<WarningSite>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WarningKind {
    /// No one lock protects a location that threads share and write.
    UnprotectedAccess,
    /// Threads nest locks in a cycle, and no other lock keeps them apart.
    LockCycle,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WarningSite {
    pub thread: String,
    /// A phrase that follows the thread's name, such as `writes Account.balance`.
    pub action: String,
    /// The innermost frame first.
    pub stack: Vec<StackFrame>,
}

/// What watching one execution has shown.
#[derive(Clone, Debug)]
pub struct Analysis {
    pub warnings: Vec<Warning>,
    /// If not, the execution was long, and only its beginning was watched.
    pub is_complete: bool,
}

/// How a replay ended.
#[derive(Clone, Debug)]
pub enum Replayed {
    Violation(Box<Violation>),
    /// The schedule ran to its end without a violation.
    Passed,
    Diverged(Divergence),
}

/// How a plain run ended.
#[derive(Clone, Debug)]
pub enum RunEnd {
    /// The exit code that `java` would give.
    Exited(i32),
    /// No thread can ever move, so `java` would hang; or a property does not hold.
    Violated(Box<Violation>),
}
