//! A suite of tests: one execution in which the framework is ready, and a copy for each request.

use execution::{Execution, FoundTest, Purpose, Semantics, TestNote, TestRun, run_round_robin};
use explain::{Explainer, Limit, RunEnd, Vocabulary};
use vm::{AddressMark, Failure, Launch};

use crate::checker::Checker;
use crate::options::CheckOptions;

/// Discovery that spends more ticks than this on one class is taken to hang.
const LISTING_TICKS: u64 = 1 << 28;

/// An execution that has run none of the user's code, and whose main thread waits for a request.
pub struct Suite {
    execution: Execution,
    vocabulary: &'static Vocabulary,
    /// The addresses beyond this are those of the latest copy.
    addresses: AddressMark,
}

impl Suite {
    pub fn boot(launch: Launch, library: &'static explain::Library) -> Result<Self, Failure> {
        let purpose = Purpose::Check { keeps_output: false };
        let mut execution =
            Execution::boot(launch, &library.execution, Semantics::default(), purpose)?;
        execution.run_driver()?;
        let addresses = execution.vm.program.mark_addresses();
        Ok(Self { execution, vocabulary: &library.vocabulary, addresses })
    }

    pub fn launch(&self) -> &'static Launch {
        self.execution.vm.launch()
    }

    /// The tests of each class, or why they are not known.
    pub fn list(&mut self, classes: &[String]) -> Vec<Result<Vec<FoundTest>, Failure>> {
        let mut lists = Vec::new();
        while lists.len() < classes.len() {
            let interruption = self.run_listing(&classes[lists.len()..]);
            let mut list = Ok(Vec::new());
            for note in self.execution.rules.take_test_notes() {
                match note {
                    TestNote::Found(test) => list.iter_mut().for_each(|it| it.push(test.clone())),
                    TestNote::Problem(problem) => list = Err(Failure::BadInput(problem)),
                    TestNote::Listed => lists.push(std::mem::replace(&mut list, Ok(Vec::new()))),
                    _ => {}
                }
            }
            if lists.len() < classes.len() {
                lists.push(Err(interruption));
            }
        }
        lists
    }

    /// Has `search` explore a test from fresh static state. Also gives what the driver has noted.
    pub fn check<T>(
        &mut self,
        test: TestRun,
        options: &CheckOptions,
        search: impl FnOnce(&mut Checker) -> T,
    ) -> (Result<T, Failure>, Vec<TestNote>) {
        let mut copy = self.execution.sole_copy(self.addresses, options.purpose());
        (copy.rules.test, copy.rules.semantics) = (Some(test), options.semantics);
        let checker = Checker::of(copy, self.vocabulary, options.clone());
        (checker.map(|mut checker| search(&mut checker)), self.execution.rules.take_test_notes())
    }

    /// Returns what is wrong with the class at which it has stopped, if it has not listed them all.
    fn run_listing(&mut self, classes: &[String]) -> Failure {
        let mut copy = self.execution.sole_copy(self.addresses, Purpose::Listing);
        copy.checking().ask_for_listing(classes);
        let (mut notes, mut last_noted_at) = (0, copy.vm.running.ticks);
        let end = run_round_robin(&mut copy, &mut |Execution { vm, rules }| {
            let now = rules.test_note_count();
            if std::mem::replace(&mut notes, now) != now {
                last_noted_at = vm.running.ticks;
            }
            let is_stuck = vm.running.ticks - last_noted_at > LISTING_TICKS;
            if is_stuck { Err(Failure::Incomplete(Limit::ListingTime.to_string())) } else { Ok(()) }
        });
        match end.map(|end| Explainer::new(&mut copy, self.vocabulary).conclude_run(end)) {
            Ok(RunEnd::Exited(_)) => Failure::BadInput(Limit::ListingExit.to_string()),
            Ok(RunEnd::Violated(violation)) => Failure::BadInput(violation.message),
            Err(failure) => failure,
        }
    }
}
