//! Records a replay line by line, for a debugger to go through in either direction.
//!
//! The recorder only looks: the code, the heap's content and the counts of a recorded replay are
//! those of a plain one. Going back needs no second execution, because each thing that can change
//! keeps its [`History`].

mod collections;
mod history;
mod literals;
mod methods;
mod objects;
mod recorder;
mod recording;
mod stacks;
mod threads;
mod views;

pub use history::History;
pub(crate) use literals::literal;
pub(crate) use recorder::RecorderSlot;
pub use recording::*;
pub use views::MAX_ELEMENTS;

use crate::report::Replayed;
use crate::schedule::Schedule;
use crate::{Failure, Launch, Library, Semantics, Vm};
use recorder::Recorder;

/// Replays a schedule like [`crate::replay`], and records it as far as it fits the program.
///
/// Of more than `max_steps` steps the last are kept, which takes a second launch.
pub fn record<E: From<Failure>>(
    launch: &dyn Fn() -> Result<(Launch, Library), E>,
    semantics: Semantics,
    schedule: &Schedule,
    max_steps: u64,
) -> Result<(Recording, Result<Replayed, Failure>), E> {
    let mut first_kept = 0;
    loop {
        let (launch, library) = launch()?;
        let schedule = schedule.fitted_to(&launch, &library);
        let mut vm = Vm::boot_for_replay(launch, library, semantics)?;
        let end = if first_kept == 0 { max_steps } else { u64::MAX };
        vm.recorder.install(Recorder::new(first_kept..end, &schedule));
        let replayed = vm.replay(&schedule);
        let recorder = vm.recorder.remove();
        if recorder.stops() > end {
            first_kept = recorder.stops() - max_steps;
            continue;
        }
        let mut recording = recorder.finish(&mut vm);
        if let Ok(Replayed::Violation(violation)) = &replayed {
            recording.find_failure(violation);
        }
        return Ok((recording, replayed));
    }
}
