//! Watches single executions for signs of trouble, and searches the actors involved on their own.

use std::collections::VecDeque;

use fastrand::Rng;
use rustc_hash::FxHashSet;

use super::{Bfs, Progress, RandomDfs, Strategy, Sweep};
use crate::explorer::{Explorer, Stop};
use crate::model::{Model, Window};

/// Works in rounds. Each watches some more executions, and then searches every window, from the
/// narrowest to the whole system, with twice the states of the round before.
pub struct RaceGuided {
    watching: Watching,
    rng: Rng,
    round: u32,
    watched: u32,
    /// Those still to search in this round. `None` is the whole system.
    windows: VecDeque<Option<Window>>,
    /// Those that hold no more faults.
    cleared: FxHashSet<Window>,
    sweep: Option<Sweep>,
}

#[derive(Clone, Copy, Debug)]
pub struct Watching {
    /// The executions to watch in each round.
    pub executions: u32,
    /// The states to spend on each window in the first round.
    pub window_states: u64,
    /// Whether the whole system is the widest window.
    pub widens_to_all: bool,
}

impl RaceGuided {
    pub fn new(watching: Watching, seed: u64) -> Self {
        Self {
            watching,
            rng: Rng::with_seed(seed),
            round: 0,
            watched: 0,
            windows: VecDeque::new(),
            cleared: FxHashSet::default(),
            sweep: None,
        }
    }

    fn watch<M: Model>(&mut self, explorer: &mut Explorer<'_, M>) -> Result<(), Stop> {
        let windows = explorer.watch(self.rng.u64(..))?;
        self.watched += 1;
        self.windows =
            windows.into_iter().filter(|it| !self.cleared.contains(it)).map(Some).collect();
        self.windows.extend(self.watching.widens_to_all.then_some(None));
        Ok(())
    }

    /// Depth and breadth alternate, since each is blind where the other is not.
    fn sweep_of(&mut self, window: Option<Window>) -> Sweep {
        let mut sweep = Sweep::new(match self.round % 2 {
            0 => Box::new(RandomDfs::new(self.rng.u64(..))),
            _ => Box::new(Bfs::default()),
        });
        sweep.request.window = window;
        sweep
    }
}

impl<M: Model> Strategy<M> for RaceGuided {
    fn begin(&mut self) {
        // A refinement has added places to switch, so the narrow windows deserve another look.
        (self.watched, self.sweep) = (0, None);
        self.cleared.clear();
    }

    fn advance(&mut self, explorer: &mut Explorer<'_, M>) -> Result<Progress, Stop> {
        if self.watched < self.watching.executions.max(1) {
            return self.watch(explorer).map(|()| Progress::Going);
        }
        let Some(&window) = self.windows.front() else {
            (self.round, self.watched) = (self.round + 1, 0);
            return Ok(Progress::Going);
        };
        let mut sweep = self.sweep.take().unwrap_or_else(|| self.sweep_of(window));
        let limit = self.watching.window_states.max(1).saturating_mul(1 << self.round.min(32));
        match (sweep.advance(explorer)?, window) {
            (Progress::Going, _) if sweep.states < limit => {
                self.sweep = Some(sweep);
                return Ok(Progress::Going);
            }
            (Progress::Going, _) => {}
            (end, None) => return Ok(end),
            (_, Some(window)) => {
                explorer.check_assumptions()?;
                self.cleared.insert(window);
            }
        }
        self.windows.pop_front();
        Ok(Progress::Going)
    }

    fn memory(&self) -> usize {
        self.sweep.as_ref().map_or(0, Sweep::bytes)
    }
}
