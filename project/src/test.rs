//! A test that has been found.

use execution::FoundTest;
use vm::Failure;

use crate::tags::TagExpression;
use crate::unique_id::has_invocations;

const MAX_INVOCATION: u32 = 1_000_000;

/// A test that discovery has found, a method that makes tests when it runs, or a class whose tests
/// are not known.
#[derive(Clone)]
pub struct Test {
    /// `pkg.Class#method`, made distinct; or `pkg.Class`.
    pub name: String,
    /// The class that JUnit was asked about, which may be a suite of others.
    pub found_in: String,
    pub found: FoundTest,
    /// Which of the run's class paths it was found on.
    pub origin: usize,
    /// Why the class cannot be listed.
    pub obstacle: Option<Failure>,
    /// The numbers of the one invocation that is chosen, from the outside in; none for all.
    pub invocation: Vec<u32>,
}

impl Test {
    /// The binary name.
    pub fn class(&self) -> &str {
        self.name.split('#').next().unwrap_or_default()
    }

    /// Whether it is one of jcstress's, which race on purpose and grade their outcomes.
    pub fn is_stress_test(&self) -> bool {
        runtime_stubs::is_stress_test(&self.found.id)
    }

    pub fn is_one_invocation(&self) -> bool {
        !self.invocation.is_empty()
    }

    /// Whether its results are numbered as it runs.
    pub fn has_invocations(&self) -> bool {
        has_invocations(&self.found)
    }

    /// The part of it that has the result of this name.
    pub fn narrowed_to(&self, result: &str) -> Self {
        Self { invocation: self.invocation_named(result).unwrap_or_default(), ..self.clone() }
    }

    /// The numbers that follow its name, if the text spells out one of its results.
    pub(crate) fn invocation_named(&self, text: &str) -> Option<Vec<u32>> {
        let rest = text.strip_prefix(&self.name).filter(|_| self.has_invocations())?;
        let numbers = rest.strip_prefix('[')?.strip_suffix(']')?.split("][");
        // A bound keeps a typing error from naming billions of predecessors.
        let number = |text: &str| text.parse().ok().filter(|it| (1..=MAX_INVOCATION).contains(it));
        numbers.map(number).collect()
    }

    /// The name, with the numbers of the chosen invocation.
    pub fn chosen_name(&self) -> String {
        self.invocation.iter().fold(self.name.clone(), |name, number| format!("{name}[{number}]"))
    }

    /// The tags in a class that cannot be listed are not known, so it is never left out.
    pub(crate) fn has_right_tags(
        &self,
        included: &[TagExpression],
        excluded: &[TagExpression],
    ) -> bool {
        let fits = |all: &[TagExpression]| all.iter().any(|it| it.fits(&self.found.tags));
        self.obstacle.is_some() || (included.is_empty() || fits(included)) && !fits(excluded)
    }
}
