//! Has the framework find the tests of classes. That runs the user's code, so budgets hold for it.

use std::collections::HashMap;
use std::time::Instant;

use execution::{Execution, FoundTest, Purpose, TestNote, run_round_robin};
use explain::{Explainer, Limit, RunEnd};
use mc_core::{Budget, Meter, Phase};
use vm::Failure;

use super::Suite;

type Listed = Result<Vec<FoundTest>, Failure>;

impl Suite {
    /// The tests of each class, or why they are not known. Each class has the budget's time.
    pub fn list(&mut self, classes: &[String], budget: Budget) -> Vec<Listed> {
        let mut lists = Vec::new();
        while lists.len() < classes.len() {
            let interruption = match budget.check_time(Instant::now()) {
                Some(reason) => Failure::Incomplete(reason),
                None => self.run_listing(&classes[lists.len()..], false, budget),
            };
            let mut list = Ok(Vec::new());
            for note in self.ready.execution.rules.take_test_notes() {
                match (note, &mut list) {
                    (TestNote::Found(test), Ok(tests)) => tests.push(test),
                    (TestNote::Problem(problem), _) => list = Err(Failure::BadInput(problem)),
                    (TestNote::Listed, _) => {
                        lists.push(std::mem::replace(&mut list, Ok(Vec::new())))
                    }
                    _ => {}
                }
            }
            if lists.len() < classes.len() {
                lists.push(Err(interruption));
            }
        }
        lists
    }

    /// For each class whose tests can be [`execution::TestRun::Sharing`], the owner.
    pub fn shared_set_ups(
        &mut self,
        classes: &[String],
        budget: Budget,
    ) -> HashMap<String, String> {
        // A class that it does not come to runs its set-up by itself.
        self.run_listing(classes, true, budget);
        let notes = self.ready.execution.rules.take_test_notes().into_iter();
        let pairs = notes.filter_map(|note| match note {
            TestNote::SharesSetUp { class, owner } => Some((class, owner)),
            _ => None,
        });
        pairs.collect()
    }

    /// Returns what is wrong with the class at which it has stopped, if it has not listed them all.
    fn run_listing(&mut self, classes: &[String], of_set_ups: bool, budget: Budget) -> Failure {
        (self.shared, self.container) = (None, None);
        let mut copy = self.ready.copy(Purpose::Listing);
        copy.checking().ask_for_listing(classes);
        if of_set_ups {
            copy.checking().ask_for_set_ups();
        }
        copy.rules.budget.is_enforced = true;
        let (mut notes, mut heap) = (None, Meter::new(budget, Instant::now()));
        let end = run_round_robin(&mut copy, &mut |Execution { vm, rules }| {
            rules.budget.settle();
            // A note shows that the listing is getting on, so the time starts again.
            let now = rules.test_note_count();
            if notes.replace(now) != Some(now) {
                heap = Meter::new(budget, Instant::now());
                rules.budget.meter = Some(heap.clone());
            }
            // Each test will make these objects again, and its search will copy them.
            let reason = heap
                .check_time(Phase::Searching)
                .or_else(|| heap.check(2 * vm.state.heap.memory()));
            reason.map_or(Ok(()), |reason| Err(Failure::Incomplete(reason)))
        });
        copy.rules.budget.is_enforced = false;
        match end.map(|end| Explainer::new(&mut copy, self.vocabulary).conclude_run(end)) {
            Ok(RunEnd::Exited(_)) => Failure::BadInput(Limit::ListingExit.to_string()),
            Ok(RunEnd::Violated(violation)) => Failure::BadInput(violation.message),
            Err(failure) => failure,
        }
    }
}
