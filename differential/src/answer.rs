//! What every way of checking a program must agree on.

use std::collections::BTreeSet;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Answer {
    pub outcomes: BTreeSet<String>,
    /// The class and the text of each throwable that can end a thread.
    pub failures: BTreeSet<String>,
    pub has_deadlock: bool,
    pub has_livelock: bool,
    pub has_race: bool,
}

impl Answer {
    pub fn is_clean(&self) -> bool {
        self.failures.is_empty() && !self.has_deadlock && !self.has_livelock && !self.has_race
    }

    /// What this has and `other` lacks.
    pub fn beyond(&self, other: &Self) -> Vec<String> {
        let outcomes = self.outcomes.difference(&other.outcomes);
        let mut extras: Vec<_> = outcomes.map(|it| format!("the outcome {it:?}")).collect();
        extras.extend(self.failures.difference(&other.failures).cloned());
        extras.extend((self.has_deadlock && !other.has_deadlock).then(|| "a deadlock".to_owned()));
        extras.extend((self.has_livelock && !other.has_livelock).then(|| "a livelock".to_owned()));
        extras.extend((self.has_race && !other.has_race).then(|| "a race".to_owned()));
        extras
    }
}
