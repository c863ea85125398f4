//! A suite of tests: one execution in which the framework is ready, and a copy for each request.

mod checkpoint;
mod listing;

use std::sync::Arc;
use std::time::Instant;

use checkpoint::{Checkpoint, Container, SharedSetUp};
use coverage::Coverage;
use execution::{Execution, Purpose, Semantics, TestNote, TestRun};
use explain::Vocabulary;
use mc_core::{Budget, Meter, Phase};
use vm::{Failure, Launch};

use crate::checker::Checker;
use crate::guide::Analyses;
use crate::options::CheckOptions;

/// An execution that has run none of the user's code, and whose main thread waits for a request.
pub struct Suite {
    ready: Checkpoint,
    /// These are the latest test's. The addresses of each lie beyond those of the checkpoint that it
    /// has gone on from, so any other copy of that one ends it.
    shared: Option<SharedSetUp>,
    container: Option<Container>,
    vocabulary: &'static Vocabulary,
    analyses: Arc<Analyses>,
}

impl Suite {
    pub fn boot(launch: Launch, library: &'static explain::Library) -> Result<Self, Failure> {
        let purpose = Purpose::Check { keeps_output: false };
        let mut execution =
            Execution::boot(launch, &library.execution, Semantics::default(), purpose)?;
        execution.run_driver()?;
        Ok(Self {
            ready: Checkpoint::new(execution),
            shared: None,
            container: None,
            vocabulary: &library.vocabulary,
            analyses: Arc::default(),
        })
    }

    pub fn launch(&self) -> &'static Launch {
        self.ready.execution.vm.launch()
    }

    /// Names the classes whose tests will be checked, so that one analysis serves them all.
    pub fn expect_tests_of(&mut self, classes: Vec<String>) {
        self.analyses = Arc::new(Analyses::for_classes(classes));
    }

    /// Has `search` explore a test from fresh static state, with what is left of the budget. Also
    /// gives what the driver has noted.
    pub fn check<T>(
        &mut self,
        test: TestRun,
        options: &CheckOptions,
        budget: Budget,
        search: impl FnOnce(&mut Checker, Budget) -> T,
    ) -> (Result<T, Failure>, Vec<TestNote>) {
        let started = Instant::now();
        let checker = self.start_of(test, options, &Meter::new(budget, started)).and_then(|copy| {
            Checker::of(copy, self.vocabulary, options.clone(), Arc::clone(&self.analyses))
        });
        let rest = Budget { spent: budget.spent + started.elapsed(), ..budget };
        let result = checker.map(|mut checker| search(&mut checker, rest));
        (result, self.ready.execution.rules.take_test_notes())
    }

    /// Runs what a test has in common with others, so that its check need not.
    pub fn prepare(
        &mut self,
        test: TestRun,
        options: &CheckOptions,
        budget: Budget,
    ) -> Result<(), Failure> {
        let prepared = self.start_of(test, options, &Meter::new(budget, Instant::now()));
        self.ready.execution.rules.take_test_notes();
        prepared.map(drop)
    }

    /// What all its tests have run of the user's classes. This reads the class path.
    pub fn coverage(&self) -> Coverage {
        Coverage::of(self.ready.execution.vm.program)
    }

    /// The same, for only the classes that the tests use or name.
    pub fn coverage_of_referenced_classes(&self) -> Coverage {
        Coverage::of_referenced(self.ready.execution.vm.program)
    }

    /// How many ops of the user's code all its tests have reached.
    pub fn reached_ops(&self) -> usize {
        coverage::reached_ops(self.ready.execution.vm.program)
    }

    /// An execution of the test, from the latest point that it shares with those before it.
    fn start_of(
        &mut self,
        test: TestRun,
        options: &CheckOptions,
        meter: &Meter,
    ) -> Result<Execution, Failure> {
        if let Some(reason) = meter.check_time(Phase::Searching) {
            return Err(Failure::Incomplete(reason));
        }
        let test = self.share_set_up(test, options, meter)?;
        let base = self.shared.as_mut().and_then(|it| it.checkpoint.as_mut());
        let base = base.unwrap_or(&mut self.ready);
        let TestRun::Within(run) = &test else {
            self.container = None;
            return Ok(base.copy_for(test, options));
        };
        self.container.take_if(|container| !container.serves(run, options));
        let container = match &mut self.container {
            Some(container) => container,
            none => none.insert(Container::prepare(base, run, options, meter)?),
        };
        let shared = container.copy_for(run, options, meter)?;
        Ok(shared.unwrap_or_else(|| base.copy_for(run.named_at_once(), options)))
    }

    /// Has the set-up that the test shares at hand, and no other. Gives the rest of its run.
    fn share_set_up(
        &mut self,
        test: TestRun,
        options: &CheckOptions,
        meter: &Meter,
    ) -> Result<TestRun, Failure> {
        let TestRun::Sharing { owner, run } = &test else {
            if self.shared.take().is_some() {
                self.container = None;
            }
            return Ok(test);
        };
        if !self.shared.as_ref().is_some_and(|it| it.serves(owner, options)) {
            (self.shared, self.container) = (None, None);
            let shared = SharedSetUp::prepare(&mut self.ready, (owner, &test), options, meter)?;
            self.shared = Some(shared);
        }
        Ok(run.as_ref().clone())
    }
}
