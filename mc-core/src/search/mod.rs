//! The one search loop. It gives time slices to strategies, and starts over when the model asks.

mod parallel;
mod portfolio;
mod worker;

use tracing::debug;

pub use portfolio::{Member, Portfolio};
use worker::{Ending, Worker};

use crate::explorer::{Conclusion, Explorer, Options, Report, SharedState, Stop};
use crate::model::{Fork, Model};

/// Explores `model` on this thread. Unless time runs out, the same portfolio gives the same report.
pub fn search<M: Model>(
    model: &mut M,
    portfolio: Portfolio<M>,
    options: &Options,
) -> Report<M::Counterexample> {
    run(model, portfolio, options, |worker| worker.run_slices(u64::MAX))
}

/// Searches like [`search`], on up to `jobs` threads whenever a pass takes a while. The conclusion
/// is the same, but which counterexample comes first is a matter of timing.
pub fn search_in_parallel<M: Fork>(
    model: &mut M,
    portfolio: Portfolio<M>,
    options: &Options,
    jobs: usize,
) -> Report<M::Counterexample> {
    match jobs {
        0 | 1 => search(model, portfolio, options),
        _ => run(model, portfolio, options, |worker| parallel::run_slices(worker, jobs - 1, None)),
    }
}

/// [`search_in_parallel`] for tests: however small the model, each pass forks after so much work.
pub fn search_forking_after<M: Fork>(
    work: u64,
    model: &mut M,
    portfolio: Portfolio<M>,
    options: &Options,
    jobs: std::num::NonZeroUsize,
) -> Report<M::Counterexample> {
    run(model, portfolio, options, |worker| {
        parallel::run_slices(worker, jobs.get() - 1, Some(work))
    })
}

fn run<M: Model>(
    model: &mut M,
    mut portfolio: Portfolio<M>,
    options: &Options,
    run_slices: impl Fn(&mut Worker<'_, M>) -> Result<Ending, Stop>,
) -> Report<M::Counterexample> {
    let shared = SharedState::new(options.budget);
    if let Some(model) = model.as_metered() {
        model.set_meter(shared.meter.clone());
    }
    let mut worker = Worker::new(Explorer::new(model, options, &shared), &mut portfolio);
    let conclusion = loop {
        match pass(&mut worker, &run_slices) {
            Ok(()) => break Conclusion::Exhausted,
            Err(Stop::Restart) => {}
            // The refinement that the model has just found may uncover a fault on the way here.
            Err(Stop::Conclude(Conclusion::Unsupported(_)))
                if !worker.explorer.model.assumptions_hold() => {}
            Err(Stop::OutOfBudget(reason)) => break Conclusion::Incomplete(reason),
            Err(Stop::Conclude(conclusion)) => break conclusion,
            Err(Stop::CalledOff) => unreachable!("the worker that ends a pass has a reason"),
        }
        let stats = &mut worker.explorer.stats;
        stats.restarts += u32::from(stats.last_pass_states > 0);
        debug!(restarts = stats.restarts, states = stats.states, "restarting after a refinement");
    };
    let report = worker.explorer.into_report(conclusion);
    debug!(conclusion = ?report.conclusion, stats = ?report.stats, "the search has ended");
    report
}

/// Succeeds if a strategy has expanded every state, under assumptions that held.
fn pass<M: Model>(
    worker: &mut Worker<'_, M>,
    run_slices: impl Fn(&mut Worker<'_, M>) -> Result<Ending, Stop>,
) -> Result<(), Stop> {
    debug!("starting a pass");
    worker.portfolio.begin();
    worker.explorer.start()?;
    let outcome = run_slices(worker);
    if matches!(outcome, Ok(_) | Err(Stop::OutOfBudget(_))) {
        worker.explorer.look_for_cycles()?;
    }
    let ending = outcome?;
    if matches!(ending, Ending::Exhausted) {
        worker.portfolio.note_exhaustion();
    }
    worker.explorer.model.finish()?;
    worker.explorer.model.next_round(matches!(ending, Ending::Exhausted))?;
    Err(Stop::OutOfBudget(match ending {
        Ending::Exhausted => return Ok(()),
        Ending::LeftOut(reason) => reason,
        Ending::OutOfMembers | Ending::Paused => "every strategy has ended".to_owned(),
    }))
}
