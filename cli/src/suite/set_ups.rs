//! Decides, once for each class, whether its tests explore their set-up or run it on one schedule.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use checker::{CheckOptions, Shrinking, Suite};
use execution::{Semantics, SetUp, TestRun};
use mc_core::Budget;

use crate::job::Job;

/// What follows the class in the name of a set-up's own result. No method can have this name.
pub const RESULT_SUFFIX: &str = "#set-up";

/// A start-up that tests share counts against none of them, but must end.
pub const TIME_OF_A_START_UP: Duration = Duration::from_secs(15 * 60);

/// A set-up that takes more than any of these to prove is too heavy to repeat for each test.
const MAX_TIME: Duration = Duration::from_secs(5);
const MAX_INSTRUCTIONS: u64 = 100_000_000;
const MAX_STATES: u64 = 20_000;
/// Even where a test's share of the suite's time is less.
const LEAST_TIME: Duration = Duration::from_secs(1);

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

/// Searches the set-up of a test alone, and for a proof whatever the job's strategy is. A violation
/// or something unsupported ends that too, and each test will then report it.
pub fn can_be_exhausted(
    suite: &mut Suite,
    job: &Job,
    run: &TestRun,
    slice: Option<Duration>,
) -> bool {
    let semantics = Semantics { set_up: SetUp::Alone, ..job.check_options.semantics };
    let options = CheckOptions {
        semantics,
        shrinking: Shrinking::Off,
        is_hunt: false,
        ..job.check_options.clone()
    };
    let budget = Budget {
        max_time: Some(slice.map_or(MAX_TIME, |it| it.clamp(LEAST_TIME, MAX_TIME))),
        max_states: Some(MAX_STATES),
        max_memory: job.search_options.budget.max_memory,
        ..Budget::default()
    };
    let started = Instant::now();
    let search = |checker: &mut _, rest| job.explore_for_proof(checker, rest, None);
    suite.check(run.clone(), &options, budget, search).0.is_ok_and(|explored| {
        budget.check_time(started).is_none()
            && explored.report.stats.states < MAX_STATES
            && explored.observations.instructions < MAX_INSTRUCTIONS
    })
}
