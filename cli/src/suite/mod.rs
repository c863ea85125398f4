//! From selectors to the tests of a JUnit suite, and the results of checking each.

pub mod classes;
mod discovery;
mod invocations;
mod queue;
mod selection;
mod tags;

use jvm::{Failure, FoundTest};

pub use discovery::Discovery;
pub use queue::{Pace, check_tests};
pub use selection::{Selection, Selector, Shard};
pub use tags::TagExpression;

/// A test that discovery has found, a method that makes tests when it runs, or a class whose tests
/// are not known.
#[derive(Clone)]
pub struct Test {
    /// `pkg.Class#method`, made distinct; or `pkg.Class`.
    pub name: String,
    /// The class that JUnit was asked about, which may be a suite of others.
    found_in: String,
    pub found: FoundTest,
    /// Which of the run's class paths it was found on.
    pub origin: usize,
    /// Why the class cannot be listed.
    obstacle: Option<Failure>,
    /// It is repeated, and can tell which repetition it is.
    repetitions_differ: bool,
    /// The numbers of the one invocation that is chosen, from the outside in; none for all.
    invocation: Vec<u32>,
}

impl Test {
    /// The binary name.
    pub fn class(&self) -> &str {
        self.name.split('#').next().unwrap_or_default()
    }

    pub fn is_one_invocation(&self) -> bool {
        !self.invocation.is_empty()
    }

    /// The name, with the numbers of the chosen invocation.
    pub fn chosen_name(&self) -> String {
        self.invocation.iter().fold(self.name.clone(), |name, number| format!("{name}[{number}]"))
    }
}
