//! Tells a thread that only waits for time to pass from one that reads the clock as it works.
//!
//! Each of the user's reads takes a little time, which would give a loop that polls the clock a new
//! state at every turn. So its reads take none, and the clock moves for it as for any spinning.

use execution::{Move, Start};
use mc_core::{Halt, StateId};

use super::Pass;
use super::expansion::Arrival;

/// A loop of more transitions than these counts as work.
const LONGEST_POLL: usize = 12;

impl Pass {
    /// Makes a move with `make`, and makes it again as a poll if it turns out to be one.
    #[inline]
    pub(super) fn at_its_pace(
        &mut self,
        state: StateId,
        chosen: &Move,
        make: impl Fn(&mut Self, &Move) -> Result<Arrival, Halt>,
    ) -> Result<Arrival, Halt> {
        let accesses = self.execution.rules.accesses.len();
        let arrival = make(self, chosen)?;
        let has_ticked = self.execution.rules.transition.has_ticked;
        if !has_ticked || !chosen.start.is_run() || !matches!(arrival, Arrival::State(_)) {
            return Ok(arrival);
        }
        let is_polling = self.comes_back(state, chosen.thread.into())?;
        self.execution.rules.accesses.split_off(accesses);
        self.execution.rules.charts.steps.clear();
        make(self, &Move { is_polling, ..chosen.clone() })
    }

    /// Whether the thread, run alone while the clock stands still, soon gets to this state again.
    fn comes_back(&mut self, state: StateId, thread: usize) -> Result<bool, Halt> {
        let (poll, mut reached) =
            (Move { is_polling: true, ..Move::new(thread, Start::Run) }, state);
        for _ in 0..LONGEST_POLL {
            let suspension = self.run_move(reached, &poll);
            match self.arrive(suspension, false) {
                Ok(Arrival::State(next)) if next == state => return Ok(true),
                Ok(Arrival::State(next)) if self.execution.vm.has_thread(thread) => reached = next,
                Err(halt @ Halt::Restart) => return Err(halt),
                _ => break,
            }
        }
        Ok(false)
    }
}
