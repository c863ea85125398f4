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

use execution::Semantics;
pub use history::History;
use recorder::Recorder;
pub use recording::*;
use trace::Schedule;
use vm::{Failure, Launch};

use crate::findings::Replayed;
use crate::single::{boot_for_replay, replay_booted};
use crate::vocabulary::Library;

/// Replays a schedule like [`crate::replay`], and records it as far as it fits the program.
///
/// Of more than `max_steps` steps the last are kept, which takes a second launch.
pub fn record<E: From<Failure>>(
    launch: &dyn Fn() -> Result<Launch, E>,
    library: &'static Library,
    semantics: Semantics,
    schedule: &Schedule,
    max_steps: u64,
) -> Result<(Recording, Result<Replayed, Failure>), E> {
    let mut first_kept = 0;
    loop {
        let (mut execution, schedule) = boot_for_replay(launch()?, library, semantics, schedule)?;
        let end = if first_kept == 0 { max_steps } else { u64::MAX };
        execution.rules.observers.attach(Recorder::new(library, first_kept..end, &schedule));
        let replayed = replay_booted(&mut execution, library, &schedule);
        let recorder: Recorder = execution.rules.observers.detach().expect("it was attached");
        if recorder.stops() > end {
            first_kept = recorder.stops() - max_steps;
            continue;
        }
        let mut recording = recorder.finish(&mut execution.vm);
        if let Ok(Replayed::Violation(violation)) = &replayed {
            recording.find_failure(violation);
        }
        return Ok((recording, replayed));
    }
}
