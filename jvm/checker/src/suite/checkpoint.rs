//! The points that the prefixes of several tests have in common.
//!
//! The framework's work on a class grows with the number of its tests, and an ordered test runs
//! after all its predecessors. Done anew for each test, either would cost the square of that number.

use std::cell::RefCell;

use execution::{ChildRun, Execution, Failures, Purpose, Semantics, TestNote, TestRun};
use mc_core::{Meter, Phase};
use vm::{AddressMark, Failure};

use crate::options::CheckOptions;

/// An execution that waits to be told what to run, and of which one copy at a time goes on.
pub(super) struct Checkpoint {
    pub execution: Execution,
    /// The addresses beyond this are those of the latest copy.
    addresses: AddressMark,
    /// What the driver has noted on the way here.
    notes: Vec<TestNote>,
    /// The class whose set-up it has run, if that is one which several share.
    owner: Option<String>,
}

/// The options that an execution has gone by so far.
#[derive(PartialEq)]
struct Terms {
    semantics: Semantics,
    purpose: Purpose,
    failures: Failures,
    asks_about_set_up: bool,
}

/// What the tests of several classes begin with, such as the start of an application context.
pub(super) struct SharedSetUp {
    owner: String,
    terms: Terms,
    /// `None` if it fails, which each test must then see for itself.
    pub checkpoint: Option<Checkpoint>,
}

/// A class of tests that the framework has prepared, and whose first children may have run.
pub(super) struct Container {
    id: String,
    outside: Vec<String>,
    terms: Terms,
    /// `None` if the framework cannot leave the choice open, or a thread starts before it is made.
    checkpoint: Option<Checkpoint>,
    /// The children that have run before the checkpoint.
    passed: Vec<String>,
    /// A next child in which the prefix is known to end.
    last: Option<String>,
}

impl Checkpoint {
    pub fn new(execution: Execution) -> Self {
        let notes = execution.rules.take_test_notes();
        let owner = execution.rules.owner_of_set_up().map(str::to_owned);
        Self { addresses: execution.vm.program.mark_addresses(), execution, notes, owner }
    }

    pub fn copy(&mut self, purpose: Purpose) -> Execution {
        let copy = self.execution.sole_copy(self.addresses, purpose);
        self.notes.iter().for_each(|note| copy.rules.note_test(&copy.vm, note.clone()));
        copy
    }

    pub fn copy_for(&mut self, test: TestRun, options: &CheckOptions) -> Execution {
        let mut copy = self.copy(options.purpose());
        let test = match self.owner.clone() {
            Some(owner) => TestRun::Sharing { owner, run: test.into() },
            None => test,
        };
        copy.rules.set_up.is_undecided = options.asks_about_set_up;
        (copy.rules.test, copy.rules.semantics) = (Some(test), options.semantics);
        copy.rules.failures.clone_from(&options.failures);
        copy
    }

    /// Where the driver of this run next asks what to run, unless the prefix ends before that.
    fn next(
        &mut self,
        run: TestRun,
        options: &CheckOptions,
        meter: &Meter,
    ) -> Result<Option<Self>, Failure> {
        let mut copy = self.copy_for(run, options);
        copy.rules.budget.meter = Some(meter.clone());
        let heap = RefCell::new(meter.clone());
        let asks = copy.run_to_next_child(&|bytes| {
            meter.check_time(Phase::Searching).or_else(|| heap.borrow_mut().check(bytes))
        });
        copy.rules.budget = Default::default();
        let next = Self::new(copy);
        match asks {
            Ok(asks) => Ok(asks.then_some(next)),
            Err(out_of_budget @ Failure::Incomplete(_)) => Err(out_of_budget),
            // The check itself will come to that, and report it.
            Err(_) => Ok(None),
        }
    }

    /// [`Checkpoint::next`], without the garbage that every test would copy.
    fn next_collected(
        &mut self,
        run: TestRun,
        options: &CheckOptions,
        meter: &Meter,
    ) -> Result<Option<Self>, Failure> {
        let mut checkpoint = self.next(run, options, meter)?;
        checkpoint.iter_mut().for_each(|it| it.execution.context().collect_garbage());
        Ok(checkpoint)
    }
}

impl Terms {
    fn of(options: &CheckOptions) -> Self {
        let &CheckOptions { semantics, asks_about_set_up, .. } = options;
        let (purpose, failures) = (options.purpose(), options.failures.clone());
        Self { semantics, purpose, failures, asks_about_set_up }
    }
}

impl SharedSetUp {
    /// `test` is any of those that share it.
    pub fn prepare(
        ready: &mut Checkpoint,
        (owner, test): (&str, &TestRun),
        options: &CheckOptions,
        meter: &Meter,
    ) -> Result<Self, Failure> {
        let checkpoint = ready.next_collected(test.clone(), options, meter)?;
        Ok(Self { owner: owner.to_owned(), terms: Terms::of(options), checkpoint })
    }

    pub fn serves(&self, owner: &str, options: &CheckOptions) -> bool {
        self.owner == owner && self.terms == Terms::of(options)
    }
}

impl Container {
    pub fn prepare(
        ready: &mut Checkpoint,
        run: &ChildRun,
        options: &CheckOptions,
        meter: &Meter,
    ) -> Result<Self, Failure> {
        let checkpoint =
            ready.next_collected(TestRun::Within(run.clone().into()), options, meter)?;
        Ok(Self {
            id: run.container.clone(),
            outside: run.outside.clone(),
            terms: Terms::of(options),
            checkpoint,
            passed: Vec::new(),
            last: None,
        })
    }

    /// Whether the run begins with all that has happened here.
    pub fn serves(&self, run: &ChildRun, options: &CheckOptions) -> bool {
        (&self.id, &self.outside) == (&run.container, &run.outside)
            && self.terms == Terms::of(options)
            && run.siblings.starts_with(&self.passed)
    }

    /// Moves the checkpoint past as many of the run's predecessors as the prefix holds, and copies it.
    pub fn copy_for(
        &mut self,
        run: &ChildRun,
        options: &CheckOptions,
        meter: &Meter,
    ) -> Result<Option<Execution>, Failure> {
        let Some(checkpoint) = &mut self.checkpoint else { return Ok(None) };
        while let Some(sibling) = run.siblings.get(self.passed.len())
            && self.last.as_ref() != Some(sibling)
        {
            match checkpoint.next(TestRun::Within(run.clone().into()), options, meter)? {
                Some(next) => {
                    *checkpoint = next;
                    self.passed.push(sibling.clone());
                }
                None => self.last = Some(sibling.clone()),
            }
        }
        Ok(Some(checkpoint.copy_for(TestRun::Within(run.clone().into()), options)))
    }
}
