//! One thread's part in a pass: it gives turns to the members of its team.

use super::{Explorer, Stop, Team};
use crate::Model;
use crate::strategy::Progress;

/// The work of one turn: some hundred transitions.
const TURN: u64 = 250_000;

/// Strategies grow slowly, so they are asked for their size only once in so many advances.
const MEMORY_CHECK_PERIOD: u64 = 16;

pub(super) struct Worker<'a, M: Model> {
    pub explorer: Explorer<'a, M>,
    pub team: &'a mut Team<M>,
    advances: u64,
    team_bytes: usize,
}

/// Why a worker has stopped giving turns, if not for a [`Stop`].
pub(super) enum Ending {
    /// A strategy has expanded every state.
    Exhausted,
    /// The leader will do no more, for this reason.
    LeftOut(String),
    /// The team has no leader, and every scout has ended.
    OutOfScouts,
    /// It has done the work that it was asked for.
    Paused,
}

impl<'a, M: Model> Worker<'a, M> {
    pub fn new(explorer: Explorer<'a, M>, team: &'a mut Team<M>) -> Self {
        Self { explorer, team, advances: 0, team_bytes: 0 }
    }

    /// Goes on until the team has ended, or has done about so much work.
    pub fn take_turns(&mut self, work: u64) -> Result<Ending, Stop> {
        let end = self.work().saturating_add(work);
        while self.work() < end {
            let Some(mut index) = self.team.next() else { return Ok(Ending::OutOfScouts) };
            let mut progress = self.turn(index, false)?;
            if progress == Progress::Waiting {
                // Work mostly comes at once. If it does not, the scouts can have the time.
                self.team.strategy(index).wait();
                progress = self.turn(index, false)?;
                if let Some(scout) =
                    self.team.next_scout().filter(|_| progress == Progress::Waiting)
                {
                    (index, progress) = (scout, self.turn(scout, true)?);
                }
            }
            match progress {
                Progress::Going | Progress::Waiting => self.make_room(),
                Progress::Exhausted => return Ok(Ending::Exhausted),
                Progress::Ended(reason) if self.team.is_led_by(index) => {
                    return Ok(Ending::LeftOut(reason));
                }
                Progress::Ended(_) => self.team.rest(index),
            }
        }
        Ok(Ending::Paused)
    }

    fn turn(&mut self, index: usize, is_free: bool) -> Result<Progress, Stop> {
        let before = self.work();
        self.explorer.begin_turn(self.team.name(index), self.team.is_single());
        let progress = self.advance(index, before + TURN);
        self.team.charge(index, self.work() - before, is_free);
        self.explorer.show_progress(self.team_bytes);
        progress
    }

    fn advance(&mut self, index: usize, until: u64) -> Result<Progress, Stop> {
        loop {
            self.explorer.check_time()?;
            if self.advances.is_multiple_of(MEMORY_CHECK_PERIOD) {
                self.team_bytes = self.team.memory();
            }
            self.explorer.check_memory(self.team_bytes)?;
            self.advances += 1;
            let progress = self.team.strategy(index).advance(&mut self.explorer)?;
            if progress != Progress::Going || self.work() >= until {
                return Ok(progress);
            }
        }
    }

    /// When memory runs short, only the scouts that store no states go on. The model's states
    /// stay, since a proof needs them anyway.
    fn make_room(&mut self) {
        if self.explorer.is_crowded() {
            self.team.dismiss_scouts_that_store();
        }
    }

    /// Grows with each advance, whatever the model counts.
    fn work(&self) -> u64 {
        let work = self.explorer.model.work();
        self.advances + if work > 0 { work } else { self.explorer.stats.transitions * 1000 }
    }
}
