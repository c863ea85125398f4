//! Looks for the fewest locations that repair a program if they are volatile, by checking it again.
//!
//! It begins with each location that the violation points to. A check that fails in its turn
//! points to further ones, which are then tried together with those that it had.

use std::collections::{BTreeSet, VecDeque};
use std::time::{Duration, Instant};

use checker::{CheckOptions, Shrinking};
use explain::WeakLocation;
use mc_core::{Budget, Conclusion};
use report::{Outcome, Repair};

use crate::job::{Explored, Job};
use crate::request::absences;

const MAX_CHECKS: usize = 12;
/// All checks together get this much, and a multiple of what the search has taken. So a user who
/// has set no limit does not wait long for a report that is ready.
const LEAST_TIME: Duration = Duration::from_secs(10);
const TIMES_THE_SEARCH: u32 = 2;

/// Checks the target of the outcome again. `None` if that cannot be done.
pub type Recheck<'a> = dyn FnMut(CheckOptions, Budget) -> Option<Explored> + 'a;

/// For an outcome whose traces have been written. Its search began at `started` with `budget`, and
/// the checks get no more than that has left.
pub fn find(
    outcome: &Outcome,
    job: &Job,
    (budget, started): (Budget, Instant),
    recheck: &mut Recheck<'_>,
) -> Option<Repair> {
    let pointers = outcome.violations.iter().map(|it| &it.violation.reordering.weak_locations);
    // No order repairs a violation that has no stale read.
    if pointers.clone().any(Vec::is_empty) {
        return None;
    }
    let mut candidates: VecDeque<_> = pointers.flatten().map(|it| vec![it.clone()]).collect();
    let own_end = Instant::now() + LEAST_TIME + TIMES_THE_SEARCH * started.elapsed();
    let deadline = Some(budget.deadline.map_or(own_end, |end| end.min(own_end)));
    let (mut tried, mut states) = (Vec::new(), outcome.stats.states);
    while let Some(mut locations) = candidates.pop_front().filter(|_| tried.len() < MAX_CHECKS) {
        let names: BTreeSet<String> = locations.iter().map(|it| it.name.clone()).collect();
        if tried.contains(&names) {
            continue;
        }
        let max_states = budget.max_states.map(|all| all.saturating_sub(states));
        let rest =
            Budget { spent: budget.spent + started.elapsed(), deadline, max_states, ..budget };
        if rest.check_time(Instant::now()).is_some() || max_states == Some(0) {
            return None;
        }
        tracing::info!(?names, "checking a repair");
        let explored = recheck(options_with(job, names.clone()), rest)?;
        tried.push(names);
        states += explored.report.stats.states;
        let Some(violation) = explored.report.counterexamples.first() else {
            locations.sort_by(|one, other| one.name.cmp(&other.name));
            return judged(locations, &explored, outcome);
        };
        let is_new = |new: &&WeakLocation| locations.iter().all(|it| it.name != new.name);
        let further = violation.reordering.weak_locations.iter().filter(is_new);
        candidates.extend(further.map(|it| [&locations[..], std::slice::from_ref(it)].concat()));
    }
    None
}

/// Such a check writes no trace, and spends nothing on a violation that it finds.
fn options_with(job: &Job, strengthened: BTreeSet<String>) -> CheckOptions {
    CheckOptions {
        strengthened,
        on_violation: None,
        shrinking: Shrinking::Off,
        is_hunt: false,
        outcomes: false,
        ..job.check_options.clone()
    }
}

/// For a check that has found no violation. One that has done less work than it took to find the
/// first says nothing.
fn judged(locations: Vec<WeakLocation>, explored: &Explored, first: &Outcome) -> Option<Repair> {
    let Explored { report, observations, .. } = explored;
    let is_proved = match report.conclusion {
        Conclusion::Exhausted if absences(observations).next().is_none() => {
            !observations.relies_on_sequential_consistency
        }
        Conclusion::Incomplete(_)
            if observations.instructions >= first.observations.instructions =>
        {
            false
        }
        _ => return None,
    };
    let (states, executions) = (report.stats.states, report.stats.executions);
    Some(Repair { locations, is_proved, states, executions })
}
