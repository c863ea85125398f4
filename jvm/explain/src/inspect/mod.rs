//! Records a replay line by line, for a debugger to go through in either direction.
//!
//! The recorder only looks: the code, the heap's content and the counts of a recorded replay are
//! those of a plain one. Going back needs no second execution, because each thing that can change
//! keeps its [`History`].

mod captures;
mod history;
mod methods;
mod objects;
mod recorder;
mod recording;
mod stacks;
mod threads;
mod waits;
mod writes;

use execution::Execution;
pub use history::History;
use recorder::Recorder;
pub use recording::*;
use trace::{Schedule, run_to_first_state};
use vm::Failure;

use crate::explainer::Explainer;
use crate::findings::Replayed;
use crate::limits::Limit;
use crate::vocabulary::Library;

/// How large a recording may be. Of an execution that needs more, the last steps are kept.
#[derive(Clone, Copy)]
pub struct Room {
    pub steps: u64,
    pub bytes: usize,
}

/// Replays a schedule like [`crate::replay`], and records it as far as it fits the program.
///
/// `booted` gives an execution that is about to call `main`. It is called again if the first steps
/// have to be left out. The outer error says that a budget has left no recording.
pub fn record(
    booted: &mut dyn FnMut() -> Execution,
    library: &'static Library,
    schedule: &Schedule,
    room: Room,
) -> Result<(Recording, Result<Replayed, Failure>), Failure> {
    let mut window = 0..room.steps;
    loop {
        let mut execution = booted();
        let schedule = schedule.fitted_to(execution.vm.launch(), &library.execution.vm.support);
        execution.rules.observers.attach(Recorder::new(library, window, room.bytes, &schedule));
        let first = run_to_first_state(&mut execution, &schedule);
        // The explainer outlives the replay, so that objects keep the names that its text has used.
        let mut explainer = Explainer::new(&mut execution, &library.vocabulary);
        let replayed = first.and_then(|first| match first {
            Ok(mut store) => explainer.replay(&mut store, schedule.clone()),
            Err(divergence) => Ok(Replayed::Diverged(divergence)),
        });
        let execution = explainer.execution();
        if let Some(reason) = execution.rules.budget.refusal.take() {
            return Err(Failure::Incomplete(reason));
        }
        let mut recorder: Recorder = execution.rules.observers.detach().expect("it was attached");
        match recorder.steps_that_fit() {
            Some(0) => return Err(Failure::Incomplete(Limit::RecordingSize.to_string())),
            Some(steps) => window = recorder.stops() - steps..u64::MAX,
            None => {
                recorder.end(&mut execution.vm);
                let mut recording = recorder.finish(&mut explainer.narrator());
                if let Ok(Replayed::Violation(violation)) = &replayed {
                    recording.find_failure(violation);
                }
                return Ok((recording, replayed));
            }
        }
    }
}
