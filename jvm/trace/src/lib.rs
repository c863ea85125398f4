//! Schedules, and how one is recorded and replayed.
//!
//! This crate knows nothing of the search that found a schedule, nor of how a report shows it.

#![forbid(unsafe_code)]

mod recording;
mod replay;
mod schedule;

pub use recording::Recorder;
pub use replay::{Divergence, Followed, follow, run_to_first_state};
pub use schedule::{Ending, Schedule, Step, Until};
