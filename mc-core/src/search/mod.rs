//! The one search loop. It gives turns to strategies, and starts over when the model asks.

mod budget;
mod crew;
mod explorer;
mod gauge;
mod meter;
mod parallel;
mod report;
mod team;
mod worker;

pub use budget::Budget;
pub(crate) use explorer::Mode;
pub use explorer::{Explorer, Stop};
pub use gauge::{Gauge, Reading};
pub use meter::Meter;
pub use report::{Conclusion, Report, Stats};
pub use team::{Member, Team};

use crate::{Fork, Model};
use crew::Crew;
use worker::{Ending, Worker};

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    pub budget: Budget,
    /// Search on after a counterexample.
    pub keep_going: bool,
    /// Also look for a strongly fair cycle.
    pub livelocks: bool,
    /// Measures the process, if the search has it to itself. The memory budget then covers it all.
    pub resident_bytes: Option<fn() -> Option<usize>>,
}

/// Explores `model` on this thread. Unless time runs out, the same team gives the same report.
pub fn search<M: Model>(
    model: &mut M,
    team: Team<M>,
    options: &Options,
) -> Report<M::Counterexample> {
    run(model, team, options, |worker| worker.take_turns(u64::MAX))
}

/// Searches like [`search`], on up to `jobs` threads whenever a pass takes a while. The conclusion
/// is the same, but which counterexample comes first is a matter of timing.
pub fn search_in_parallel<M: Fork>(
    model: &mut M,
    team: Team<M>,
    options: &Options,
    jobs: usize,
) -> Report<M::Counterexample> {
    match jobs {
        0 | 1 => search(model, team, options),
        _ => run(model, team, options, |worker| parallel::take_turns(worker, jobs - 1, None)),
    }
}

/// [`search_in_parallel`] for tests: however small the model, each pass forks after so much work.
pub fn search_forking_after<M: Fork>(
    work: u64,
    model: &mut M,
    team: Team<M>,
    options: &Options,
    jobs: std::num::NonZeroUsize,
) -> Report<M::Counterexample> {
    run(model, team, options, |worker| parallel::take_turns(worker, jobs.get() - 1, Some(work)))
}

fn run<M: Model>(
    model: &mut M,
    mut team: Team<M>,
    options: &Options,
    take_turns: impl Fn(&mut Worker<'_, M>) -> Result<Ending, Stop>,
) -> Report<M::Counterexample> {
    let crew = Crew::new(options.budget);
    model.book_memory_in(crew.meter.clone());
    let mut worker = Worker::new(Explorer::new(model, options, &crew), &mut team);
    let conclusion = loop {
        match pass(&mut worker, &take_turns) {
            Ok(()) => break Conclusion::Exhausted,
            Err(Stop::Restart) => {}
            // What the model has just learnt may uncover a fault on the way here.
            Err(Stop::Conclude(Conclusion::Unsupported(_)))
                if !worker.explorer.model.assumptions_hold() => {}
            Err(Stop::OutOfBudget(reason)) => break Conclusion::Incomplete(reason),
            Err(Stop::Conclude(conclusion)) => break conclusion,
            Err(Stop::CalledOff) => unreachable!("the worker that ends a pass has a reason"),
        }
        worker.explorer.stats.restarts += 1;
    };
    worker.explorer.into_report(conclusion)
}

/// Succeeds if a strategy has expanded every state, under assumptions that held.
fn pass<M: Model>(
    worker: &mut Worker<'_, M>,
    take_turns: impl Fn(&mut Worker<'_, M>) -> Result<Ending, Stop>,
) -> Result<(), Stop> {
    worker.team.begin();
    worker.explorer.start()?;
    let outcome = take_turns(worker);
    if matches!(outcome, Ok(_) | Err(Stop::OutOfBudget(_))) {
        worker.explorer.look_for_cycles()?;
    }
    let ending = outcome?;
    worker.explorer.model.finish()?;
    Err(Stop::OutOfBudget(match ending {
        Ending::Exhausted => return Ok(()),
        Ending::LeftOut(reason) => reason,
        Ending::OutOfScouts | Ending::Paused => "every strategy has ended".to_owned(),
    }))
}
