//! Runs one execution, and says how it has ended.

use std::io::Write;

use execution::{Execution, Purpose, Semantics, run_round_robin};
use trace::{Schedule, run_to_first_state};
use vm::{Failure, Launch};

use crate::explainer::Explainer;
use crate::findings::{Replayed, RunEnd};
use crate::vocabulary::Library;

/// Runs a program as `java -ea` would.
pub fn run(launch: Launch, library: &'static Library) -> Result<RunEnd, Failure> {
    let mut execution =
        Execution::boot(launch, &library.execution, Semantics::default(), Purpose::Run)?;
    let end = run_round_robin(&mut execution, &mut |_| Ok(()));
    let end = end.map(|end| Explainer::new(&mut execution, &library.vocabulary).conclude_run(end));
    let _ = std::io::stdout().flush();
    // The process is about to end, and frees the heap faster.
    std::mem::forget(execution);
    end
}

/// Runs one recorded schedule again.
pub fn replay(
    launch: Launch,
    library: &'static Library,
    semantics: Semantics,
    schedule: &Schedule,
) -> Result<Replayed, Failure> {
    let schedule = schedule.fitted_to(&launch, &library.execution.vm.support);
    let purpose = Purpose::Check { keeps_output: false };
    let mut execution = Execution::boot(launch, &library.execution, semantics, purpose)?;
    replay_booted(&mut execution, library, &schedule)
}

/// The same, on an execution that has just booted, with the classes that the schedule knows.
pub fn replay_booted(
    execution: &mut Execution,
    library: &'static Library,
    schedule: &Schedule,
) -> Result<Replayed, Failure> {
    match run_to_first_state(execution, schedule)? {
        Ok(mut store) => {
            Explainer::new(execution, &library.vocabulary).replay(&mut store, schedule.clone())
        }
        Err(divergence) => Ok(Replayed::Diverged(divergence)),
    }
}
