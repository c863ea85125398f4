//! Replays the violations of searches line by line, for the page.

use std::time::{Duration, Instant};

use checker::Booted;
use explain::inspect::Room;
use mc_core::{Budget, Meter, Phase};
use project::Launcher;
use report::{MAX_STEPS_IN_HTML, Outcome};
use vm::{Failure, Shared};

use crate::error::Error;

/// The recordings together get this part of the memory budget. The page takes as much again.
const PART_OF_THE_BUDGET: usize = 4;

/// Serves all searches of one program. The classes of a JVM are never freed, so it boots only one.
pub struct Recordings<'a> {
    launcher: &'a Launcher<'a>,
    shared: Shared<SoFar>,
}

#[derive(Default)]
struct SoFar {
    booted: Option<Booted>,
    bytes: usize,
}

impl<'a> Recordings<'a> {
    pub fn new(launcher: &'a Launcher<'a>) -> Self {
        Self { launcher, shared: Shared::default() }
    }

    /// Records as many of an outcome's violations as the rest of its search's budget allows.
    pub fn add_to(&self, outcome: &mut Outcome, budget: Budget) {
        if let Err(error) = self.record_all(outcome, budget) {
            outcome.notes.push(format!("the HTML report lacks a schedule: {error}"));
        }
    }

    fn record_all(&self, outcome: &mut Outcome, budget: Budget) -> Result<(), Error> {
        let mut traced = outcome.violations.iter().filter(|it| it.violation.has_trace()).peekable();
        if traced.peek().is_none() {
            return Ok(());
        }
        let SoFar { booted, bytes } = &mut *self.shared.lock();
        let booted = match booted {
            Some(booted) => booted,
            None => {
                booted.insert(Booted::new(self.launcher.launch_again()?, runtime_stubs::library())?)
            }
        };
        let (now, searched) = (Instant::now(), Duration::from_secs_f64(outcome.stats.seconds));
        let budget = Budget { max_states: None, max_depth: None, ..budget };
        let meter = Meter::new(budget, now.checked_sub(searched).unwrap_or(now));
        let all_room = budget.max_memory.map_or(usize::MAX, |all| all / PART_OF_THE_BUDGET);
        for found in traced {
            if let Some(reason) = meter.check_time(Phase::Reporting) {
                return Err(Failure::Incomplete(reason).into());
            }
            // The later violations need room too.
            let room =
                Room { steps: MAX_STEPS_IN_HTML, bytes: all_room.saturating_sub(*bytes) / 2 };
            let schedule = &found.violation.schedule;
            let (recording, _) = booted.record(outcome.semantics, schedule, room, Some(&meter))?;
            *bytes += recording.bytes;
            outcome.recordings.push(recording);
        }
        Ok(())
    }
}
