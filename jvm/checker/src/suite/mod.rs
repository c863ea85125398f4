//! A suite of tests: one execution in which the framework is ready, and a copy for each request.

mod checkpoint;
mod listing;

use std::sync::Arc;
use std::time::Instant;

use checkpoint::{Checkpoint, Container};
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
    /// That of the latest test. Its addresses lie beyond those of `ready`, so any other copy of
    /// `ready` ends it.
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
        let TestRun::Within(run) = &test else {
            self.container = None;
            return Ok(self.ready.copy_for(test, options));
        };
        self.container.take_if(|container| !container.serves(run, options));
        let container = match &mut self.container {
            Some(container) => container,
            none => none.insert(Container::prepare(&mut self.ready, run, options, meter)?),
        };
        let shared = container.copy_for(run, options, meter)?;
        Ok(shared.unwrap_or_else(|| self.ready.copy_for(run.named_at_once(), options)))
    }
}
