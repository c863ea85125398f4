//! The outcomes of a test that says which results it expects, as a stress test does.

use std::collections::BTreeMap;

/// What a test has declared, and what its executions have ended with.
#[derive(Clone, Debug, Default)]
pub struct Grading {
    /// In the test's order.
    pub declared: Vec<Expectation>,
    /// Each outcome, with the declaration that it matches.
    pub found: BTreeMap<String, Expectation>,
}

/// What a test says of some of its outcomes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Expectation {
    /// An outcome, or a pattern for several. It is empty for those that nothing else matches.
    pub id: String,
    pub grade: Grade,
    pub description: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grade {
    Acceptable,
    Interesting,
    Forbidden,
    Unknown,
}

impl Grading {
    /// Whether the test is of another kind, or has not got as far as its declarations.
    pub fn is_empty(&self) -> bool {
        self.declared.is_empty() && self.found.is_empty()
    }

    /// The declarations with an id that no outcome has matched.
    pub fn unmatched(&self) -> impl Iterator<Item = &Expectation> {
        let is_matched = |declared: &Expectation| self.found.values().any(|it| it == declared);
        self.declared.iter().filter(move |it| !it.id.is_empty() && !is_matched(it))
    }

    pub fn absorb(&mut self, other: Self) {
        other.declared.into_iter().for_each(|it| self.declare(it));
        self.found.extend(other.found);
    }

    pub fn declare(&mut self, expectation: Expectation) {
        if !self.declared.contains(&expectation) {
            self.declared.push(expectation);
        }
    }
}

impl Grade {
    pub(crate) const ALL: [Self; 4] =
        [Self::Acceptable, Self::Interesting, Self::Forbidden, Self::Unknown];

    pub fn name(self) -> &'static str {
        match self {
            Self::Acceptable => "acceptable",
            Self::Interesting => "interesting",
            Self::Forbidden => "forbidden",
            Self::Unknown => "unknown",
        }
    }

    /// Whether an execution may end with such an outcome.
    pub fn passes(self) -> bool {
        matches!(self, Self::Acceptable | Self::Interesting)
    }
}
