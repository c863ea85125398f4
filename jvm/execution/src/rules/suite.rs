//! How far a test has got, and what the driver of its suite has said.

use vm::{Outcome, Ref, Vm};

use super::{Checking, Rules};
use crate::suite::{ChildRun, TestNote, TestRun};

/// The keys under which the state says how far the test has got, and what there is to list.
const ENDED: &str = "test ended";
const OTHER: &str = "test other";
const SHARED_TEARDOWN: &str = "test in shared teardown";
const SKIPPED: &str = "test skipped";
const CLASSES: &str = "test classes";
const SET_UPS: &str = "test set-ups";

impl Rules {
    pub fn note_test(&self, vm: &Vm, note: TestNote) {
        let mut notes = self.tables.test_notes.lock();
        // A search comes to the same place many times.
        let is_repeated = self.is_searching(vm) || !self.perturbing.round.is_plain();
        if !is_repeated || !notes.contains(&note) {
            notes.push(note);
        }
    }

    /// Those of all copies of the suite, since they were last taken.
    pub fn take_test_notes(&self) -> Vec<TestNote> {
        std::mem::take(&mut self.tables.test_notes.lock())
    }

    pub fn test_note_count(&self) -> usize {
        self.tables.test_notes.lock().len()
    }

    /// Whether the driver is to prepare a container, and then ask which children run.
    pub fn chooses_children(&self) -> bool {
        self.child_run().is_some()
    }

    /// Whether the child at this position is the test, and not a predecessor.
    pub fn is_last_child(&self, position: usize) -> bool {
        self.child_run().is_none_or(|run| position >= run.siblings.len())
    }

    /// Lets the driver have the child for which it has stopped. Says whether it has.
    pub(crate) fn grant_child(&mut self) -> bool {
        let was_waiting = std::mem::take(&mut self.child_requests.is_waiting);
        self.child_requests.granted += usize::from(was_waiting);
        was_waiting
    }

    fn child_run(&self) -> Option<&ChildRun> {
        let run = match self.test.as_ref()? {
            TestRun::Sharing { run, .. } => run,
            run => run,
        };
        match run {
            TestRun::Within(run) => Some(run),
            _ => None,
        }
    }

    pub fn owner_of_set_up(&self) -> Option<&str> {
        match &self.test {
            Some(TestRun::Sharing { owner, .. }) => Some(owner),
            _ => None,
        }
    }

    /// Whether the prefix has stopped only because the driver asks what runs next.
    pub(crate) fn is_driver_waiting(&self) -> bool {
        self.child_requests.is_waiting
    }

    pub fn has_test_ended(&self, vm: &Vm) -> bool {
        self.test.is_some() && vm.has_flag(ENDED)
    }

    /// Whether a test that only runs before this one is running.
    pub fn is_other_test_running(&self, vm: &Vm) -> bool {
        self.test.is_some() && vm.has_flag(OTHER)
    }

    /// Whether what has just gone wrong is the fault of such a test.
    pub fn blames_other_test(&self, vm: &Vm) -> bool {
        let is_running = self.is_other_test_running(vm);
        if is_running {
            self.note_test(vm, TestNote::OtherTestFailed);
        } else if self.test.is_some() && vm.has_flag(SHARED_TEARDOWN) {
            self.note_test(vm, TestNote::SharedTeardownFailed);
        }
        is_running
    }
}

impl Checking<'_> {
    /// The ids of the tests to run, or null if there are classes to list. The suite's own execution
    /// gets no further than this.
    pub fn await_request(&mut self) -> Outcome<Ref> {
        if let Some(test) = &self.rules.test {
            return Ok(self.vm.new_strings(&test.ids()));
        }
        if self.classes_to_list().is_null() {
            self.rules.note_test(self.vm, TestNote::Ready);
            self.end_prefix()?;
        }
        Ok(Ref::NULL)
    }

    /// The name of the class whose set-up the test shares, or null.
    pub fn owner_of_set_up(&mut self) -> Ref {
        self.rules.owner_of_set_up().map_or(Ref::NULL, |owner| self.vm.new_string(owner))
    }

    /// [`Checking::await_request`], once that set-up has run.
    pub fn await_request_in_set_up(&mut self) -> Outcome<Ref> {
        self.await_answer(0)?;
        self.await_request()
    }

    /// The prefix stops before each answer, in a replay too, so that a copy which goes on from here
    /// cannot be told from an execution that came all the way.
    fn await_answer(&mut self, earlier: usize) -> Outcome<()> {
        if earlier >= self.rules.child_requests.granted && !self.vm.state.heap.is_frozen() {
            self.rules.child_requests.is_waiting = true;
            self.end_prefix()?;
        }
        Ok(())
    }

    /// The id of the child to run at this position.
    pub fn await_child(&mut self, position: usize) -> Outcome<Ref> {
        self.await_answer(position + usize::from(self.rules.owner_of_set_up().is_some()))?;
        let run = self.rules.child_run().expect("the driver asks only if it chooses children");
        Ok(self.vm.new_string(run.siblings.get(position).unwrap_or(&run.test)))
    }

    pub fn ask_for_listing(&mut self, classes: &[String]) {
        let classes = self.vm.new_strings(classes);
        self.vm.table_put(CLASSES, classes);
    }

    /// Has the driver say which of the classes share a set-up, and not list their tests.
    pub fn ask_for_set_ups(&mut self) {
        self.vm.set_flag(SET_UPS, true);
    }

    pub fn asks_for_set_ups(&self) -> bool {
        self.vm.has_flag(SET_UPS)
    }

    pub fn classes_to_list(&self) -> Ref {
        self.vm.table_get(CLASSES)
    }

    pub fn set_other_test_running(&mut self, is_running: bool) -> Outcome<()> {
        self.ordered_in_time(true)?;
        self.vm.set_flag(OTHER, is_running);
        Ok(())
    }

    /// Notes that only what the test shares with the other invocations of its method is left to run.
    pub fn begin_shared_teardown(&mut self) {
        self.vm.set_flag(SHARED_TEARDOWN, true);
    }

    /// Notes that the test is disabled, or that one of its own assumptions has cut it short.
    pub fn skip_test(&mut self) -> Outcome<()> {
        self.rules.note_test(self.vm, TestNote::Skipped);
        self.vm.set_flag(SKIPPED, true);
        Ok(())
    }

    pub fn end_test(&mut self) -> Outcome<()> {
        // The threads that the test leaves behind may be in the middle of a protocol.
        self.ordered_in_time(self.may_have_protocols())?;
        if !self.vm.has_flag(SKIPPED) {
            self.finish_protocols()?;
        }
        self.vm.set_flag(SKIPPED, false);
        self.vm.set_flag(SHARED_TEARDOWN, false);
        self.rules.note_test(self.vm, TestNote::Ended);
        self.vm.set_flag(ENDED, true);
        Ok(())
    }
}
