//! Spreads a pass over several threads.
//!
//! A pass begins on one worker. If it takes a while, the model and the portfolio are forked, and
//! all workers go on until one of them ends the pass. Then the forks are absorbed. So a restart and
//! the end of a search happen on one thread, which has the refinements of all the others.

use std::{panic, thread};

use tracing::debug;

use super::worker::{Ending, Worker};
use crate::explorer::{Conclusion, SharedState, Stop};
use crate::model::Fork;

/// As much as a main thread usually has.
const STACK_BYTES: usize = 8 << 20;

/// Starting threads takes time, so a pass does this much work alone, and one more for each byte
/// that the forks would copy.
const WORK_BEFORE_FORKING: u64 = 10_000_000;

/// The forks together take at most this part of the memory that is left.
const PART_FOR_FORKS: usize = 4;

/// Like [`Worker::run_slices`] to the end, with up to `helpers` further threads.
pub(super) fn run_slices<M: Fork>(
    first: &mut Worker<'_, M>,
    helpers: usize,
    work_alone: Option<u64>,
) -> Result<Ending, Stop> {
    let fork_bytes = first.explorer.model.fork_bytes();
    let helpers = helpers.min(first.explorer.room() / PART_FOR_FORKS / fork_bytes.max(1));
    let work_alone = work_alone.unwrap_or(WORK_BEFORE_FORKING + (helpers * fork_bytes) as u64);
    match first.run_slices(work_alone)? {
        Ending::Paused => {}
        ending => return Ok(ending),
    }
    let portfolios = first.portfolio.split(helpers, first.explorer.budget());
    let mut forks: Vec<_> =
        portfolios.into_iter().map(|portfolio| (first.explorer.model.fork(), portfolio)).collect();
    debug!(forks = forks.len(), fork_bytes, "forking workers");
    let (shared, setup) = (first.explorer.shared, &first.explorer.setup());
    first.explorer.has_other_workers = !forks.is_empty();
    let (mut outcome, others) = thread::scope(|scope| {
        // A system that has no thread to spare costs speed, and nothing else.
        let threads = forks.iter_mut().flat_map(|(model, portfolio)| {
            thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, move || {
                let mut worker = Worker::new(setup.explorer(model), portfolio);
                (work_to_the_end(&mut worker, shared), worker.explorer.into_result())
            })
        });
        let threads: Vec<_> = threads.collect();
        let outcome = work_to_the_end(first, shared);
        let results = threads.into_iter().map(|thread| thread.join());
        let results = results.map(|it| it.unwrap_or_else(|panic| panic::resume_unwind(panic)));
        (outcome, results.collect::<Vec<_>>())
    });
    shared.resume();
    first.explorer.has_other_workers = false;
    let workers = 1 + others.iter().filter(|(_, result)| result.has_worked()).count() as u32;
    first.explorer.stats.workers = first.explorer.stats.workers.max(workers);
    for (theirs, result) in others {
        let takes_over = rank(&theirs) > rank(&outcome);
        first.explorer.absorb(result, takes_over);
        if takes_over {
            outcome = theirs;
        }
    }
    for (model, portfolio) in forks {
        first.explorer.model.absorb(model);
        first.portfolio.rejoin(portfolio);
    }
    outcome
}

fn work_to_the_end<M: Fork>(
    worker: &mut Worker<'_, M>,
    shared: &SharedState,
) -> Result<Ending, Stop> {
    let alarm = EndOfPass(shared);
    let outcome = worker.run_slices(u64::MAX);
    if matches!(outcome, Ok(Ending::OutOfMembers)) {
        std::mem::forget(alarm);
    }
    outcome
}

/// Stops the other workers when it is dropped, as it is by a panic too.
struct EndOfPass<'a>(&'a SharedState);

impl Drop for EndOfPass<'_> {
    fn drop(&mut self) {
        self.0.end_pass();
    }
}

/// Of the outcomes of several workers, the one with the highest rank stands.
fn rank(outcome: &Result<Ending, Stop>) -> u8 {
    match outcome {
        Err(Stop::CalledOff) => 0,
        Ok(Ending::OutOfMembers | Ending::Paused) => 1,
        Err(Stop::OutOfBudget(_)) => 2,
        Ok(Ending::LeftOut(_)) => 3,
        Ok(Ending::Exhausted) => 4,
        Err(Stop::Conclude(Conclusion::Incomplete(_) | Conclusion::Exhausted)) => 5,
        Err(Stop::Conclude(Conclusion::Unsupported(_))) => 6,
        Err(Stop::Restart) => 7,
        Err(Stop::Conclude(Conclusion::BadInput(_))) => 8,
        Err(Stop::Conclude(Conclusion::Counterexample)) => 9,
    }
}
