//! Records a replay line by line, for a debugger to go through in either direction.
//!
//! The recorder only looks: the code, the heap's content and the counts of a recorded replay are
//! those of a plain one. Going back needs no second execution, because each thing that can change
//! keeps its [`History`].

mod history;
mod methods;
mod objects;
mod recorder;
mod recording;
mod stacks;
mod threads;

use execution::Execution;
pub use history::History;
use recorder::Recorder;
pub use recording::*;
use trace::Schedule;
use vm::Failure;

use crate::findings::Replayed;
use crate::limits::Limit;
use crate::single::replay_booted;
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
        let replayed = replay_booted(&mut execution, library, &schedule);
        if let Some(reason) = execution.rules.budget.refusal.take() {
            return Err(Failure::Incomplete(reason));
        }
        let recorder: Recorder = execution.rules.observers.detach().expect("it was attached");
        match recorder.steps_that_fit() {
            Some(0) => return Err(Failure::Incomplete(Limit::RecordingSize.to_string())),
            Some(steps) => window = recorder.stops() - steps..u64::MAX,
            None => {
                let mut recording = recorder.finish(&mut execution.vm);
                if let Ok(Replayed::Violation(violation)) = &replayed {
                    recording.find_failure(violation);
                }
                return Ok((recording, replayed));
            }
        }
    }
}
