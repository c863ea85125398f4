//! One thread's part in a pass: it gives time slices to the members of its portfolio.

use super::Portfolio;
use crate::explorer::{Explorer, Stop};
use crate::model::Model;
use crate::strategy::Progress;

/// The work of one time slice: some hundred transitions.
const SLICE: u64 = 250_000;

/// Strategies grow slowly, so they are asked for their size only once in so many advances.
const MEMORY_CHECK_PERIOD: u64 = 16;

pub(super) struct Worker<'a, M: Model> {
    pub explorer: Explorer<'a, M>,
    pub portfolio: &'a mut Portfolio<M>,
    advances: u64,
    portfolio_bytes: usize,
}

/// Why a worker has stopped giving time slices, if not for a [`Stop`].
pub(super) enum Ending {
    /// A strategy has expanded every state.
    Exhausted,
    /// The leader will do no more, for this reason.
    LeftOut(String),
    /// The portfolio has no leader, and every auxiliary has ended.
    OutOfMembers,
    /// It has done the work that it was asked for.
    Paused,
}

impl<'a, M: Model> Worker<'a, M> {
    pub fn new(explorer: Explorer<'a, M>, portfolio: &'a mut Portfolio<M>) -> Self {
        Self { explorer, portfolio, advances: 0, portfolio_bytes: 0 }
    }

    /// Goes on until the portfolio has ended, or has done about so much work.
    pub fn run_slices(&mut self, work: u64) -> Result<Ending, Stop> {
        let end = self.work().saturating_add(work);
        while self.work() < end {
            let Some(mut index) = self.portfolio.next() else { return Ok(Ending::OutOfMembers) };
            let mut progress = self.run_slice(index, false)?;
            if progress == Progress::Waiting {
                // Work mostly comes at once. If it does not, the auxiliaries can have the time.
                self.portfolio.strategy(index).wait();
                progress = self.run_slice(index, false)?;
                if let Some(auxiliary) =
                    self.portfolio.next_auxiliary().filter(|_| progress == Progress::Waiting)
                {
                    (index, progress) = (auxiliary, self.run_slice(auxiliary, true)?);
                }
            }
            match progress {
                Progress::Going | Progress::Waiting => self.make_room(),
                Progress::Exhausted => return Ok(Ending::Exhausted),
                Progress::Ended(reason) if self.portfolio.is_led_by(index) => {
                    return Ok(Ending::LeftOut(reason));
                }
                Progress::Ended(_) => self.portfolio.rest(index),
            }
        }
        Ok(Ending::Paused)
    }

    fn run_slice(&mut self, index: usize, is_free: bool) -> Result<Progress, Stop> {
        let before = self.work();
        self.explorer.begin_slice(
            self.portfolio.name(index),
            self.portfolio.is_led_by(index),
            self.portfolio.is_single(),
        );
        let progress = self.advance(index, before + SLICE);
        let work = self.work() - before;
        self.portfolio.charge(index, work, is_free);
        self.explorer.show_progress(self.portfolio_bytes);
        progress
    }

    fn advance(&mut self, index: usize, until: u64) -> Result<Progress, Stop> {
        loop {
            self.explorer.check_time()?;
            if self.advances.is_multiple_of(MEMORY_CHECK_PERIOD) {
                self.portfolio_bytes = self.portfolio.memory();
            }
            self.explorer.check_memory(self.portfolio_bytes)?;
            self.advances += 1;
            let progress = self.portfolio.strategy(index).advance(&mut self.explorer)?;
            if progress != Progress::Going
                || self.work() >= until
                || self.portfolio.has_finished_opening(index)
            {
                return Ok(progress);
            }
        }
    }

    /// When memory runs short, only the auxiliaries that store no states go on. The model's states
    /// stay, since a proof needs them anyway.
    fn make_room(&mut self) {
        if self.explorer.is_crowded() {
            self.portfolio.dismiss_auxiliaries_that_store();
        }
    }

    /// Grows with each advance, whatever the model counts.
    fn work(&mut self) -> u64 {
        let work = self.explorer.model.as_metered().map_or(0, |model| model.work());
        self.advances + if work > 0 { work } else { self.explorer.stats.transitions * 1000 }
    }
}
