//! Running whole executions, with no stored state.

use super::Halt;

/// A model that can run one execution forward, and let a scheduler say who moves.
pub trait Sample<Counterexample> {
    /// Goes back to the first state. The model draws its own choices from `seed`.
    fn begin_execution(&mut self, seed: u64);

    /// Runs the execution on for a time slice, but not beyond `max_steps`. A restart in between
    /// does not end it.
    fn run_execution(
        &mut self,
        scheduler: &mut dyn Scheduler,
        max_steps: u64,
    ) -> Result<Sampled<Counterexample>, Halt>;
}

/// How far an execution has got.
pub struct Sampled<Counterexample> {
    pub steps: u64,
    /// Those of the steps for which more than one task was ready.
    pub contested_steps: u64,
    pub end: Option<SampleEnd>,
    /// Only one that is unlike any that the model has given before.
    pub counterexample: Option<Counterexample>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SampleEnd {
    /// It has run to its end, or to a fault.
    Whole,
    /// It has reached its limit of steps.
    CutOff,
    /// It says nothing about the system.
    Abandoned,
}

/// An actor of one execution, numbered in the order of appearance. No number is used twice.
pub type Task = u32;

/// Decides which task moves next. No method may take time in proportion to the number of tasks.
pub trait Scheduler: Send {
    /// The task may be able to move. It is not named again until it has been picked.
    fn enable(&mut self, task: Task, next: Operation);

    /// Takes one of the enabled tasks. There is one.
    fn pick(&mut self) -> Task;

    /// The task has moved. If it `gives_way`, it may be waiting for another by running in circles.
    fn moved(&mut self, _task: Task, _done: Operation, _gives_way: bool) {}
}

/// What a step begins with, as far as other tasks can tell. All of it only guides.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Operation {
    /// Its place in the code, in every execution.
    pub site: u32,
    /// The field or the kind of lock that it is about, in every execution.
    pub location: u32,
    /// The very variable or lock, in this execution.
    pub object: u32,
    pub is_write: bool,
    /// Its site is in the code that is being checked, and not in a library's.
    pub is_own: bool,
}
