//! The one search loop. A strategy orders its frontier, and a budget ends it.

mod budget;
mod marks;
mod report;

use std::time::{Duration, Instant};

pub use budget::Budget;
use marks::{Marks, Status};
pub use report::{Conclusion, Report, Stats};

use crate::livelock::Livelocks;
use crate::strategy::{Bfs, Discipline, Facts, Node, Strategy};
use crate::{Expansion, Halt, Model, StateId};

/// Asking a model for its size is not free, so it is done once in so many expansions.
const MEMORY_CHECK_PERIOD: u64 = 16;

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    pub budget: Budget,
    /// Search on after a counterexample.
    pub keep_going: bool,
    /// Also look for a strongly fair cycle.
    pub livelocks: bool,
}

/// Explores `model` in the order of `strategy`, starting over as often as the model asks.
pub fn search<M: Model>(
    model: &mut M,
    strategy: &mut dyn Strategy,
    options: &Options,
) -> Report<M::Counterexample> {
    let mut search = Search {
        model,
        options,
        started: Instant::now(),
        time_in_start: Duration::ZERO,
        marks: Marks::default(),
        earlier_marks: Marks::default(),
        livelocks: options.livelocks.then(Livelocks::default),
        counterexamples: Vec::new(),
        stats: Stats::default(),
    };
    let conclusion = loop {
        match search.pass(strategy) {
            Ok(()) => break Conclusion::Exhausted,
            Err(Stop::Restart) => search.stats.restarts += 1,
            Err(Stop::OutOfBudget(reason)) => break Conclusion::Incomplete(reason),
            Err(Stop::Conclude(conclusion)) => break conclusion,
        }
    };
    let Search { counterexamples, mut stats, started, time_in_start, .. } = search;
    let elapsed = started.elapsed();
    stats.seconds = elapsed.as_secs_f64();
    stats.search_seconds = elapsed.saturating_sub(time_in_start).as_secs_f64();
    Report { counterexamples, conclusion, stats }
}

struct Search<'a, M: Model> {
    model: &'a mut M,
    options: &'a Options,
    started: Instant,
    time_in_start: Duration,
    marks: Marks,
    /// Those of this pass's first sweep while it makes a second, so that no state counts twice.
    earlier_marks: Marks,
    /// `None` unless a livelock is still looked for. One is enough to report.
    livelocks: Option<Livelocks>,
    counterexamples: Vec<M::Counterexample>,
    stats: Stats,
}

/// Why a pass ends without a proof.
enum Stop {
    Restart,
    OutOfBudget(String),
    Conclude(Conclusion),
}

impl<M: Model> Search<'_, M> {
    fn pass(&mut self, strategy: &mut dyn Strategy) -> Result<(), Stop> {
        self.marks = Marks::default();
        self.earlier_marks = Marks::default();
        if let Some(livelocks) = &mut self.livelocks {
            *livelocks = Livelocks::default();
        }
        self.stats.last_pass_states = 0;
        let root = self.start()?;
        let outcome = self.explore(root, strategy);
        if matches!(outcome, Ok(()) | Err(Stop::OutOfBudget(_))) {
            self.look_for_livelock(root)?;
        }
        outcome?;
        self.model.finish()?;
        stop_for(self.options.budget.check_cut_off(self.marks.cut_off()))
    }

    /// Expands every state within the depth limit.
    fn explore(&mut self, root: StateId, strategy: &mut dyn Strategy) -> Result<(), Stop> {
        self.sweep(root, strategy)?;
        if self.marks.cut_off() > 0 && strategy.discipline() != Discipline::ShortestPath {
            // A long path may have cut off states that a short one reaches within the limit. One
            // more sweep finds them all; expanding again at each shorter path could take thousands.
            self.earlier_marks = std::mem::take(&mut self.marks);
            self.sweep(root, &mut Bfs::default())?;
        }
        Ok(())
    }

    fn start(&mut self) -> Result<StateId, Stop> {
        let (budget, started) = (self.options.budget, self.started);
        stop_for(budget.check_time(started))?;
        let before = Instant::now();
        let out_of_budget =
            |bytes| budget.check_time(started).or_else(|| budget.check_memory(bytes));
        let root = self.model.start(&out_of_budget);
        self.time_in_start += before.elapsed();
        Ok(root?)
    }

    /// Expands states until the frontier is empty.
    fn sweep(&mut self, root: StateId, strategy: &mut dyn Strategy) -> Result<(), Stop> {
        self.count(root)?;
        self.marks.set_waiting(root, root);
        strategy.begin(Node { state: root, depth: 0 });
        let mut expansion = Expansion::default();
        let mut expanded = 0;
        while let Some(node) = strategy.take() {
            if self.marks.status(node.state) == Status::Expanded {
                continue;
            }
            stop_for(self.options.budget.check_time(self.started))?;
            if self.options.budget.max_memory.is_some() && expanded % MEMORY_CHECK_PERIOD == 0 {
                stop_for(self.options.budget.check_memory(self.memory() + strategy.memory()))?;
            }
            self.expand(node, &mut expansion)?;
            if let Some(livelocks) = &mut self.livelocks {
                livelocks.record(node.state, &expansion);
                if livelocks.is_look_due() {
                    self.look_for_livelock(root)?;
                }
            }
            self.add_successors(node, &mut expansion, strategy)?;
            expanded += 1;
        }
        Ok(())
    }

    fn expand(&mut self, node: Node, expansion: &mut Expansion<M::Fault>) -> Result<(), Stop> {
        expansion.clear();
        let outcome = self.model.expand(node.state, expansion);
        self.marks.set_expanded(node.state);
        self.stats.transitions += u64::from(expansion.transitions);
        self.stats.depth = self.stats.depth.max(node.depth);
        // The model gives each fault once, so even a halt must not lose one.
        for fault in expansion.faults.drain(..) {
            let counterexample = self.model.explain(&self.marks.path_to(node.state), fault);
            self.record(counterexample)?;
        }
        Ok(outcome?)
    }

    fn add_successors(
        &mut self,
        node: Node,
        expansion: &mut Expansion<M::Fault>,
        strategy: &mut dyn Strategy,
    ) -> Result<(), Stop> {
        let within_depth = self.options.budget.allows_depth(node.depth + 1);
        let adds_again = strategy.discipline() == Discipline::LastPath;
        let successors = &mut expansion.successors;
        let mut kept = 0;
        for index in 0..successors.len() {
            let state = successors[index].state;
            let status = self.marks.status(state);
            match status {
                Status::Expanded => continue,
                Status::Waiting if !adds_again => continue,
                Status::Unseen => self.count(state)?,
                Status::Waiting | Status::CutOff => {}
            }
            if within_depth {
                self.marks.set_waiting(state, node.state);
                successors.swap(kept, index);
                kept += 1;
            } else if status == Status::Unseen {
                self.marks.set_cut_off(state);
            }
        }
        let facts = Facts { node, enabled: &expansion.enabled, blocked: expansion.blocked };
        strategy.add(&facts, &mut successors[..kept]);
        Ok(())
    }

    /// Counts a state that this sweep meets for the first time, if the budget has room for it.
    fn count(&mut self, state: StateId) -> Result<(), Stop> {
        if self.earlier_marks.status(state) == Status::Unseen {
            stop_for(self.options.budget.check_states(self.stats.states + 1))?;
            self.stats.states += 1;
            self.stats.last_pass_states += 1;
        }
        Ok(())
    }

    fn look_for_livelock(&mut self, root: StateId) -> Result<(), Stop> {
        let Some(lasso) = self.livelocks.as_mut().and_then(|livelocks| livelocks.look(root)) else {
            return Ok(());
        };
        self.livelocks = None;
        let counterexample = self.model.explain_cycle(&lasso.stem, &lasso.cycle);
        self.record(counterexample)
    }

    fn record(&mut self, counterexample: M::Counterexample) -> Result<(), Stop> {
        self.counterexamples.push(counterexample);
        if self.options.keep_going {
            Ok(())
        } else {
            Err(Stop::Conclude(Conclusion::Counterexample))
        }
    }

    fn memory(&self) -> usize {
        let livelocks = self.livelocks.as_ref().map_or(0, Livelocks::memory);
        self.model.memory() + self.marks.memory() + self.earlier_marks.memory() + livelocks
    }
}

fn stop_for(reason: Option<String>) -> Result<(), Stop> {
    reason.map_or(Ok(()), |reason| Err(Stop::OutOfBudget(reason)))
}

impl From<Halt> for Stop {
    fn from(halt: Halt) -> Self {
        match halt {
            Halt::Restart => Self::Restart,
            Halt::Unsupported(text) => Self::Conclude(Conclusion::Unsupported(text)),
            Halt::Incomplete(text) => Self::Conclude(Conclusion::Incomplete(text)),
            Halt::BadInput(text) => Self::Conclude(Conclusion::BadInput(text)),
        }
    }
}
