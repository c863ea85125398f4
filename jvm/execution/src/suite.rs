//! What Heddle and the driver of a suite say to each other.

use serde::{Deserialize, Serialize};

/// The unique id of a test, and of those that run before it. Traces store it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum TestRun {
    Alone(String),
    After {
        predecessors: Vec<String>,
        id: String,
    },
    /// The framework is told the test only once it has prepared the container's children. The tests
    /// of one container thus have the start of their executions in common.
    Within(Box<ChildRun>),
    /// Before the run, the driver starts what the tests of the class `owner` have in common with
    /// those of others, such as an application context.
    Sharing {
        owner: String,
        run: Box<TestRun>,
    },
}

/// A test with its predecessors, which run in the order of the fields.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ChildRun {
    /// The predecessors in other containers.
    pub outside: Vec<String>,
    pub container: String,
    pub siblings: Vec<String>,
    pub test: String,
}

impl ChildRun {
    /// The same tests, for a framework that must know them all from the start.
    pub fn named_at_once(&self) -> TestRun {
        TestRun::new(self.test.clone(), [&self.outside[..], &self.siblings].concat())
    }
}

impl TestRun {
    pub fn new(id: String, predecessors: Vec<String>) -> Self {
        if predecessors.is_empty() { Self::Alone(id) } else { Self::After { predecessors, id } }
    }

    pub fn id(&self) -> &str {
        match self {
            Self::Alone(id) | Self::After { id, .. } => id,
            Self::Within(run) => &run.test,
            Self::Sharing { run, .. } => run.id(),
        }
    }

    /// Whether its id names a method at all, so that the end of its set-up can be told.
    pub fn has_method(&self) -> bool {
        self.methods().next().is_some()
    }

    pub(crate) fn is_of_method(&self, name: &str) -> bool {
        self.methods().any(|method| method == name)
    }

    fn methods(&self) -> impl Iterator<Item = &str> {
        const KINDS: [&str; 4] = ["method", "test", "test-template", "test-factory"];
        let segments = self.id().split("/[").filter_map(|segment| segment.split_once(':'));
        let names = segments.filter(|(kind, _)| KINDS.contains(kind));
        // The ids that Heddle makes for JUnit 3 and 4 and for TestNG have `Class#method#number`.
        let names = names.map(|(_, value)| value.split('#').nth(1).unwrap_or(value));
        names.filter_map(|name| name.split(['(', ']', '%']).next())
    }

    /// What the driver is told at first.
    pub(crate) fn ids(&self) -> Vec<String> {
        match self {
            Self::Alone(id) => vec![id.clone()],
            Self::After { predecessors, id } => predecessors.iter().chain([id]).cloned().collect(),
            Self::Within(run) => run.outside.iter().chain([&run.container]).cloned().collect(),
            Self::Sharing { run, .. } => run.ids(),
        }
    }
}

/// How far the driver has got in asking what runs next, in the prefix.
#[derive(Clone, Copy, Default)]
pub(crate) struct ChildRequests {
    /// So many are answered without a stop.
    pub granted: usize,
    pub is_waiting: bool,
}

/// A test, or a method that makes tests when it runs.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FoundTest {
    /// The framework's unique id.
    pub id: String,
    /// `pkg.Class#method`.
    pub name: String,
    /// The suites and classes around it, from the outside in, and then the framework's name for it.
    pub path: Vec<String>,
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
    /// The driver waits for a request.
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
    /// It was skipped before it began, so not for what some schedule of its own did.
    Disabled,
    Passed,
    /// The framework has returned.
    Ended,
    /// A predecessor has failed or deadlocked, which is its own result and not this test's.
    OtherTestFailed,
    /// Something has gone wrong in a teardown that the test shares with other invocations.
    SharedTeardownFailed,
    /// The check has stopped there, since it was not told how to run such a set-up.
    SetUpStartsThread,
    /// The tests of a class can be [`TestRun::Sharing`].
    SharesSetUp {
        class: String,
        owner: String,
    },
}
