//! The one search loop. It gives turns to strategies, and starts over when the model asks.

mod budget;
mod crew;
mod explorer;
mod gauge;
mod report;
mod team;

pub use budget::Budget;
pub use crew::{Helper, search_in_parallel};
pub(crate) use explorer::Mode;
pub use explorer::{Explorer, Stop};
pub use gauge::{Gauge, Reading};
pub use report::{Conclusion, Report, Stats};
pub use team::{Member, Team};

use crate::Model;
use crate::strategy::Progress;
use crew::{Crew, Seat};

/// The work of one turn: some hundred transitions.
const TURN: u64 = 250_000;

/// Asking a model for its size is not free, so it is done once in so many advances.
const MEMORY_CHECK_PERIOD: u64 = 16;

/// Other workers take time to set up, so they are called only after this much search.
const WORK_BEFORE_HIRING: u64 = 20_000_000;

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    pub budget: Budget,
    /// Search on after a counterexample.
    pub keep_going: bool,
    /// Also look for a strongly fair cycle.
    pub livelocks: bool,
}

/// Explores `model` on this thread. Unless time runs out, the same team gives the same report.
pub fn search<M: Model>(
    model: &mut M,
    team: Team<M>,
    options: &Options,
) -> Report<M::Counterexample> {
    run(model, team, options, Seat::leader(&Crew::new(0)), None)
}

/// `hire` starts the other workers, and says whether they take over the team's scouts.
fn run<'a, M: Model>(
    model: &'a mut M,
    team: Team<M>,
    options: &'a Options,
    seat: Seat<'a>,
    hire: Option<&'a mut dyn FnMut() -> bool>,
) -> Report<M::Counterexample> {
    let explorer = Explorer::new(model, options, seat);
    let mut search = Search { explorer, team, hire, advances: 0 };
    let conclusion = loop {
        match search.pass() {
            Ok(()) => break Conclusion::Exhausted,
            Err(Stop::Restart) => search.explorer.stats.restarts += 1,
            // What the model has just learnt may uncover a fault on the way here.
            Err(Stop::Conclude(Conclusion::Unsupported(_)))
                if !search.explorer.model.assumptions_hold() =>
            {
                search.explorer.stats.restarts += 1;
            }
            Err(Stop::OutOfBudget(reason)) => break Conclusion::Incomplete(reason),
            Err(Stop::Conclude(conclusion)) => break conclusion,
        }
    };
    search.explorer.into_report(conclusion)
}

struct Search<'a, M: Model> {
    explorer: Explorer<'a, M>,
    team: Team<M>,
    hire: Option<&'a mut dyn FnMut() -> bool>,
    advances: u64,
}

impl<M: Model> Search<'_, M> {
    /// Succeeds if a strategy has expanded every state, under assumptions that held.
    fn pass(&mut self) -> Result<(), Stop> {
        self.explorer.start()?;
        self.team.begin();
        let outcome = self.take_turns();
        if matches!(outcome, Ok(_) | Err(Stop::OutOfBudget(_))) {
            self.explorer.look_for_livelock()?;
        }
        let left_out = outcome?;
        self.explorer.model.finish()?;
        left_out.map_or(Ok(()), |reason| Err(Stop::OutOfBudget(reason)))
    }

    /// Goes on until the team has ended, and returns why states were left out, if any were.
    fn take_turns(&mut self) -> Result<Option<String>, Stop> {
        loop {
            if self.team.work() >= WORK_BEFORE_HIRING && self.hire.take().is_some_and(|it| it()) {
                self.team.dismiss_scouts();
            }
            let Some(index) = self.team.next() else {
                return Ok(Some("every strategy has ended".to_owned()));
            };
            let before = self.work();
            let progress = self.turn(index, before + TURN);
            self.team.charge(index, self.work() - before);
            match progress? {
                Progress::Going => self.make_room()?,
                Progress::Exhausted => return Ok(None),
                Progress::Ended(reason) if self.team.is_led_by(index) => return Ok(Some(reason)),
                Progress::Ended(_) => self.team.rest(index),
            }
        }
    }

    fn turn(&mut self, index: usize, until: u64) -> Result<Progress, Stop> {
        self.explorer.begin_turn(self.team.name(index), self.team.is_single());
        loop {
            self.explorer.check_time()?;
            if self.advances.is_multiple_of(MEMORY_CHECK_PERIOD) {
                self.explorer.check_memory(self.team.memory())?;
            }
            self.advances += 1;
            let progress = self.team.strategy(index).advance(&mut self.explorer)?;
            if progress != Progress::Going || self.work() >= until {
                return Ok(progress);
            }
        }
    }

    /// When memory runs short, only the scouts that store no states go on. Beside a leader the
    /// model's states stay, since a proof needs them all anyway.
    fn make_room(&mut self) -> Result<(), Stop> {
        if !self.explorer.is_crowded(self.team.memory()) {
            return Ok(());
        }
        self.team.dismiss_scouts_that_store();
        if self.team.has_leader() {
            return Ok(());
        }
        self.team.begin();
        if self.explorer.forget()? && !self.explorer.is_crowded(self.team.memory()) {
            return Ok(());
        }
        Err(Stop::OutOfBudget("a worker has used up its share of memory".to_owned()))
    }

    /// Grows with each advance, whatever the model counts.
    fn work(&self) -> u64 {
        let work = self.explorer.model.work();
        self.advances + if work > 0 { work } else { self.explorer.stats.transitions * 1000 }
    }
}
