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
}

/// A class of tests that the framework has prepared, and whose first children may have run.
pub(super) struct Container {
    id: String,
    outside: Vec<String>,
    semantics: Semantics,
    purpose: Purpose,
    failures: Failures,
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
        Self { addresses: execution.vm.program.mark_addresses(), execution, notes }
    }

    pub fn copy(&mut self, purpose: Purpose) -> Execution {
        let copy = self.execution.sole_copy(self.addresses, purpose);
        self.notes.iter().for_each(|note| copy.rules.note_test(&copy.vm, note.clone()));
        copy
    }

    pub fn copy_for(&mut self, test: TestRun, options: &CheckOptions) -> Execution {
        let mut copy = self.copy(options.purpose());
        (copy.rules.test, copy.rules.semantics) = (Some(test), options.semantics);
        copy.rules.failures.clone_from(&options.failures);
        copy
    }

    /// Where the driver of this run next asks for a child, unless the prefix ends before that.
    fn next(
        &mut self,
        run: &ChildRun,
        options: &CheckOptions,
        meter: &Meter,
    ) -> Result<Option<Self>, Failure> {
        let mut copy = self.copy_for(TestRun::Within(run.clone().into()), options);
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
}

impl Container {
    pub fn prepare(
        ready: &mut Checkpoint,
        run: &ChildRun,
        options: &CheckOptions,
        meter: &Meter,
    ) -> Result<Self, Failure> {
        let mut checkpoint = ready.next(run, options, meter)?;
        // Discovery leaves much garbage, which every test would copy.
        if let Some(Checkpoint { execution, .. }) = &mut checkpoint {
            execution.context().collect_garbage();
        }
        Ok(Self {
            id: run.container.clone(),
            outside: run.outside.clone(),
            semantics: options.semantics,
            purpose: options.purpose(),
            failures: options.failures.clone(),
            checkpoint,
            passed: Vec::new(),
            last: None,
        })
    }

    /// Whether the run begins with all that has happened here.
    pub fn serves(&self, run: &ChildRun, options: &CheckOptions) -> bool {
        (&self.id, &self.outside) == (&run.container, &run.outside)
            && (self.semantics, self.purpose) == (options.semantics, options.purpose())
            && self.failures == options.failures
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
            match checkpoint.next(run, options, meter)? {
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
