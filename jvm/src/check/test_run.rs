//! What Heddle and the driver of a suite say to each other, and how far a test has got.

use serde::{Deserialize, Serialize};

use crate::{Outcome, Ref, Vm};

/// The keys under which the state says how far the test has got, and what there is to list.
const ENDED: &str = "test ended";
const OTHER: &str = "test other";
const SKIPPED: &str = "test skipped";
const CLASSES: &str = "test classes";

/// The unique id of a test, and of those that run before it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum TestRun {
    Alone(String),
    After { predecessors: Vec<String>, id: String },
}

impl TestRun {
    pub fn new(id: String, predecessors: Vec<String>) -> Self {
        if predecessors.is_empty() { Self::Alone(id) } else { Self::After { predecessors, id } }
    }

    /// Whether the test is declared in the class, or in one nested in it.
    pub(super) fn is_in_class(&self, name: &str) -> bool {
        let (Self::Alone(id) | Self::After { id, .. }) = self;
        id.contains(&format!(":{name}]"))
    }

    fn ids(&self) -> Vec<String> {
        match self {
            Self::Alone(id) => vec![id.clone()],
            Self::After { predecessors, id } => predecessors.iter().chain([id]).cloned().collect(),
        }
    }
}

/// A test, or a method that makes tests when it runs.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FoundTest {
    /// JUnit's unique id.
    pub id: String,
    /// `pkg.Class#method`.
    pub name: String,
    pub is_repeated: bool,
    /// Whether its class declares an order.
    pub is_ordered: bool,
    pub tags: Vec<String>,
    /// The ids of the tests that a declared order puts before it.
    pub predecessors: Vec<String>,
}

/// What the driver says, in any execution.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TestNote {
    /// The driver waits for its errand.
    Ready,
    Found(FoundTest),
    /// Discovery has failed.
    Problem(String),
    /// There is no more to say about one class.
    Listed,
    /// The chosen id exists.
    Reached,
    /// The chosen id exists, and holds other tests.
    IsContainer,
    /// The test or a container of it is disabled, or an assumption has failed.
    Skipped,
    Passed,
    /// JUnit has returned.
    Ended,
    /// A predecessor has failed or deadlocked, which is its own result and not this test's.
    OtherTestFailed,
}

impl Vm {
    pub fn note_test(&self, note: TestNote) {
        let mut notes = self.program.test_notes.lock();
        // A search comes to the same place many times.
        if !self.is_searching() || !notes.contains(&note) {
            notes.push(note);
        }
    }

    /// The ids of the tests to run, or null if there are classes to list. The suite's own VM gets
    /// no further than this.
    pub fn await_errand(&mut self) -> Outcome<Ref> {
        if let Some(test) = &self.test {
            return Ok(self.new_strings(&test.ids()));
        }
        if self.classes_to_list().is_null() {
            self.note_test(TestNote::Ready);
            self.end_prefix()?;
        }
        Ok(Ref::NULL)
    }

    pub(super) fn ask_for_listing(&mut self, classes: &[String]) {
        let classes = self.new_strings(classes);
        self.table_put(CLASSES, classes);
    }

    pub fn classes_to_list(&self) -> Ref {
        self.table_get(CLASSES)
    }

    pub fn set_other_test_running(&mut self, is_running: bool) -> Outcome<()> {
        self.ordered_in_time(true)?;
        self.table_put(OTHER, if is_running { self.table } else { Ref::NULL });
        Ok(())
    }

    /// Whether what has just gone wrong is the fault of a test that only runs before this one.
    pub(crate) fn blames_other_test(&self) -> bool {
        let is_running = self.is_other_test_running();
        if is_running {
            self.note_test(TestNote::OtherTestFailed);
        }
        is_running
    }

    pub(super) fn is_other_test_running(&self) -> bool {
        self.test.is_some() && !self.table_get(OTHER).is_null()
    }

    /// Notes that the test is disabled, or that an assumption has cut it short.
    pub fn skip_test(&mut self) -> Outcome<()> {
        self.note_test(TestNote::Skipped);
        self.table_put(SKIPPED, self.table);
        Ok(())
    }

    pub fn end_test(&mut self) -> Outcome<()> {
        // The threads that the test leaves behind may be in the middle of a protocol.
        self.ordered_in_time(self.may_have_protocols())?;
        if self.table_get(SKIPPED).is_null() {
            self.finish_protocols()?;
        }
        self.table_put(SKIPPED, Ref::NULL);
        self.note_test(TestNote::Ended);
        self.table_put(ENDED, self.table);
        Ok(())
    }

    pub fn has_test_ended(&self) -> bool {
        self.test.is_some() && !self.table_get(ENDED).is_null()
    }
}
