//! Decides, once for each class, whether its tests explore their set-up or run it on one schedule.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Duration;

use execution::SetUp;
use report::{Outcome, Verdict};

/// What follows the class in the name of a set-up's own result. No method can have this name.
pub const RESULT_SUFFIX: &str = "#set-up";

/// How long a set-up is searched to see whether it can be exhausted.
pub const TIME_OF_A_PROBE: Duration = Duration::from_secs(5);
/// A start-up that tests share counts against none of them, but must end.
pub const TIME_OF_A_START_UP: Duration = Duration::from_secs(15 * 60);

/// Each is a second or two of search. Work decides, and not time, so that the choice repeats.
const MAX_INSTRUCTIONS: u64 = 100_000_000;
const MAX_STATES: u64 = 100_000;

/// What all workers know of the set-ups.
#[derive(Default)]
pub struct SetUps {
    /// For a class whose set-up begins as those of others do, the first of them.
    pub owners: HashMap<String, String>,
    /// By owner. Whoever finds one empty fills it, and the others wait for that.
    decisions: Mutex<HashMap<String, Arc<OnceLock<SetUp>>>>,
}

impl SetUps {
    pub fn new(owners: HashMap<String, String>) -> Self {
        Self { owners, ..Self::default() }
    }

    pub fn owner_of<'a>(&'a self, class: &'a str) -> &'a str {
        self.owners.get(class).map_or(class, String::as_str)
    }

    pub fn decision_for(&self, class: &str) -> Arc<OnceLock<SetUp>> {
        let mut decisions = self.decisions.lock().unwrap_or_else(PoisonError::into_inner);
        Arc::clone(decisions.entry(self.owner_of(class).to_owned()).or_default())
    }
}

/// Whether the search of a set-up alone shows that no test should have to repeat it.
pub fn is_heavy(probe: &Outcome) -> bool {
    let is_stuck = probe.verdict() == Verdict::Incomplete && probe.has_finished_nothing();
    probe.observations.instructions > MAX_INSTRUCTIONS
        || probe.stats.states > MAX_STATES
        || is_stuck
}
