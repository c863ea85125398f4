//! Notes the graded outcomes of a test. A hang can be one of them, and is then no fault if the test
//! accepts it.

use vm::{Outcome, Ref, Vm};

use super::{Checking, Rules};
use crate::grading::{Expectation, Grade};
use crate::suite::TestNote;

/// The key under which the state says what outcome it is if the test can never go on.
const HANG: &str = "test hang";

impl Rules {
    pub fn note_outcome(&mut self, outcome: String, expectation: Expectation) {
        // A pass may have broken the rules of time, and the next will tell. A sampler has its own test.
        if self.sampling.is_some() || !self.assumptions.may_have_delayed_read() {
            self.notes.grading.found.insert(outcome, expectation);
        }
    }

    /// For a state with a deadlock or a livelock. Notes the outcome that the test makes of it, if
    /// any, and says whether that passes.
    pub fn accepts_hang(&mut self, vm: &Vm) -> bool {
        let Some((outcome, expectation)) = self.test.as_ref().and_then(|_| outcome_of_hang(vm))
        else {
            return false;
        };
        let passes = expectation.grade.passes();
        self.notes.grading.found.insert(outcome, expectation);
        if passes {
            self.note_test(vm, TestNote::Passed);
        }
        passes
    }
}

impl Checking<'_> {
    /// Until [`Checking::end_graded_wait`], a deadlock or a livelock is this outcome.
    pub fn begin_graded_wait(&mut self, outcome: String, expectation: Expectation) -> Outcome<()> {
        // A transition that only came to block would be undone, and this with it.
        self.ordered_in_time(true)?;
        let Expectation { id, grade, description } = expectation;
        let texts = self.vm.new_strings(&[outcome, id, grade.name().to_owned(), description]);
        self.vm.table_put(HANG, texts);
        Ok(())
    }

    pub fn end_graded_wait(&mut self) {
        self.vm.table_put(HANG, Ref::NULL);
    }
}

fn outcome_of_hang(vm: &Vm) -> Option<(String, Expectation)> {
    let texts = Some(vm.table_get(HANG)).filter(|it| !it.is_null())?;
    let [outcome, id, grade, description] =
        [0, 1, 2, 3].map(|position| vm.text(vm.raw_element(texts, position)));
    let grade = Grade::ALL.into_iter().find(|it| it.name() == grade)?;
    Some((outcome, Expectation { id, grade, description }))
}
