//! What strategies do to a model, and the budgets, statistics, faults and cycles that go with it.

mod options;
mod report;
mod sampling;
mod shared;
mod workers;

use std::cell::RefCell;
use std::sync::Arc;
use std::time::{Duration, Instant};

pub use options::Options;
pub use report::{Conclusion, Report, Stats};
pub(crate) use shared::SharedState;

use crate::budget::{AuditedMeter, Budget, Reporter, Usage};
use crate::liveness::{Detection, SharedCycles};
use crate::model::{Actor, Expansion, Halt, Model, Request, StateId, Successor, Window};

/// A strategy that needs no old states has them dropped when they take this much.
const FORGETTABLE_BYTES: usize = 16 << 20;

/// The model, as the strategies of one worker share it.
pub struct Explorer<'a, M: Model> {
    pub(crate) model: &'a mut M,
    /// The result of the last `expand` or `step`, without its faults.
    pub(crate) expansion: Expansion<M::Fault>,
    pub(crate) root: StateId,
    /// The highest that this pass has completed.
    pub(crate) preemption_bound: Option<u32>,
    pub(crate) stats: Stats,
    /// Those of the workers that have helped this one.
    helped: Stats,
    /// Other workers use the same states.
    pub(crate) has_other_workers: bool,
    is_helper: bool,
    options: &'a Options,
    pub(crate) shared: &'a SharedState,
    meter: AuditedMeter,
    reporter: Reporter,
    /// The strategy whose time slice it is, whether it leads, and whether it has the model to itself.
    strategy: Arc<str>,
    is_leader: bool,
    is_alone: bool,
    /// What the model held when its states were all needed.
    needed_bytes: usize,
    cycles: SharedCycles,
    counterexamples: Vec<M::Counterexample>,
    found_by: Vec<String>,
    time_in_start: Duration,
}

/// A state that a strategy has met.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Node {
    pub state: StateId,
    /// The number of transitions on the path by which it was met.
    pub depth: u32,
}

impl Node {
    pub fn child(self, successor: &Successor) -> Self {
        Self { state: successor.state, depth: self.depth + 1 }
    }
}

/// Why a pass ends without a proof.
#[derive(Debug)]
pub enum Stop {
    Restart,
    OutOfBudget(String),
    Conclude(Conclusion),
    /// Another worker has ended the pass.
    CalledOff,
}

/// For strategies.
impl<M: Model> Explorer<'_, M> {
    /// Expands a state. `path` leads there from the root, and is asked for only to explain a fault.
    pub(crate) fn expand(
        &mut self,
        node: Node,
        request: Request,
        path: impl Fn() -> Vec<StateId>,
    ) -> Result<(), Stop> {
        // A fair cycle needs every edge, and a depth limit every short path.
        let needs_all = self.options.livelocks || self.budget().max_depth.is_some();
        let request = Request { may_prune: request.may_prune && !needs_all, ..request };
        self.expansion.clear();
        let outcome = self.model.expand(node.state, request, &mut self.expansion);
        self.account(node, path)?;
        outcome?;
        if request.window.is_none() && self.cycles.record(node.state, &self.expansion) {
            self.look_for_cycles()?;
        }
        Ok(())
    }

    /// Runs the moves of one actor, or returns `false` if the state must be expanded.
    pub(crate) fn step(
        &mut self,
        node: Node,
        actor: Actor,
        path: impl Fn() -> Vec<StateId>,
    ) -> Result<bool, Stop> {
        // Whether a cycle is fair depends on all the actors.
        let Some(model) = self.model.as_step().filter(|_| !self.cycles.are_sought()) else {
            return Ok(false);
        };
        self.expansion.clear();
        let outcome = model.step(node.state, actor, &mut self.expansion);
        self.account(node, path)?;
        Ok(outcome?)
    }

    pub(crate) fn watch(&mut self, seed: u64) -> Result<Vec<Window>, Stop> {
        Ok(self.model.as_guided().map_or(Ok(Vec::new()), |model| model.watch(seed))?)
    }

    /// Counts a state that a strategy meets, if the budget has room for it.
    pub(crate) fn count_state(&mut self) -> Result<(), Stop> {
        stop_for(self.budget().check_states(self.shared.count_states(self.budget(), 1)))?;
        self.stats.states += 1;
        self.stats.last_pass_states += 1;
        Ok(())
    }

    pub(crate) fn budget(&self) -> &Budget {
        &self.options.budget
    }

    /// Starts over if the model has a refinement, so that what was seen so far proves nothing.
    pub(crate) fn check_assumptions(&mut self) -> Result<(), Stop> {
        if self.model.assumptions_hold() { Ok(()) } else { Err(Stop::Restart) }
    }

    /// Drops all states if they are many and no other strategy holds any. Says whether it did.
    pub(crate) fn forget_if_due(&mut self) -> Result<bool, Stop> {
        let room = self.budget().max_memory.unwrap_or(usize::MAX).saturating_sub(self.needed_bytes);
        let slack = FORGETTABLE_BYTES.max(self.needed_bytes).min(room / 4);
        Ok(self.is_alone && self.model.memory() > self.needed_bytes + slack && self.forget()?)
    }

    /// Says that all the states stored now are in use, so that dropping them gains nothing.
    pub(crate) fn keep_states(&mut self) {
        self.needed_bytes = self.model.memory();
    }

    fn account(&mut self, node: Node, path: impl Fn() -> Vec<StateId>) -> Result<(), Stop> {
        self.stats.transitions += u64::from(self.expansion.transitions);
        self.stats.depth = self.stats.depth.max(node.depth);
        // The model gives each fault once, so even a halt must not lose one.
        while !self.expansion.faults.is_empty() {
            let path = match self.model.as_prune() {
                Some(model) => model.realize(path()),
                None => path(),
            };
            let counterexample = self.model.explain(&path, self.expansion.faults.remove(0));
            self.record(counterexample)?;
            // One expansion can have more faults than there is time or room to explain.
            if !self.expansion.faults.is_empty() {
                stop_for(self.budget().check_time(self.shared.started))?;
                self.check_memory(0)?;
            }
        }
        Ok(())
    }

    fn record(&mut self, counterexample: M::Counterexample) -> Result<(), Stop> {
        self.counterexamples.push(counterexample);
        self.found_by.push(self.strategy.to_string());
        if self.options.keep_going {
            Ok(())
        } else {
            Err(Stop::Conclude(Conclusion::Counterexample))
        }
    }
}

/// For the search loop.
impl<'a, M: Model> Explorer<'a, M> {
    pub(crate) fn new(model: &'a mut M, options: &'a Options, shared: &'a SharedState) -> Self {
        Self {
            model,
            expansion: Expansion::default(),
            root: StateId(0),
            preemption_bound: None,
            stats: Stats { workers: 1, ..Stats::default() },
            options,
            helped: Stats::default(),
            has_other_workers: false,
            is_helper: false,
            shared,
            meter: AuditedMeter::new(shared.meter.clone(), options.resident_bytes),
            reporter: Reporter::new(options.budget.monitor),
            strategy: Arc::default(),
            is_leader: false,
            is_alone: false,
            needed_bytes: 0,
            cycles: SharedCycles::new(options.livelocks),
            counterexamples: Vec::new(),
            found_by: Vec::new(),
            time_in_start: Duration::ZERO,
        }
    }

    pub(crate) fn start(&mut self) -> Result<(), Stop> {
        if self.options.livelocks && self.model.as_liveness().is_none() {
            let reason = "the model cannot be searched for livelocks".to_owned();
            return Err(Stop::Conclude(Conclusion::Unsupported(reason)));
        }
        self.preemption_bound = None;
        (self.stats.last_pass_states, self.helped.last_pass_states) = (0, 0);
        self.check_time()?;
        let (before, budget) = (Instant::now(), &self.options.budget);
        let (meter, started) = (RefCell::new(&mut self.meter), self.shared.started);
        let root = self
            .model
            .start(&|bytes| budget.check_time(started).or_else(|| meter.borrow_mut().check(bytes)));
        self.time_in_start += before.elapsed();
        self.set_root(root?);
        if self.model.as_ltl().is_some() {
            self.cycles.seek_formulas();
        }
        Ok(())
    }

    /// Drops all states, if the model can.
    fn forget(&mut self) -> Result<bool, Stop> {
        self.look_for_cycles()?;
        let root = self.model.as_forget().map(|model| model.forget());
        Ok(root.map(|root| self.set_root(root)).is_some())
    }

    fn set_root(&mut self, root: StateId) {
        self.root = root;
        self.keep_states();
        self.cycles.forget_states();
    }

    pub(crate) fn begin_slice(&mut self, strategy: Arc<str>, is_leader: bool, is_alone: bool) {
        self.is_leader = is_leader;
        (self.strategy, self.is_alone) = (strategy, is_alone && !self.has_other_workers);
    }

    pub(crate) fn check_time(&self) -> Result<(), Stop> {
        if self.shared.is_pass_over() {
            return Err(Stop::CalledOff);
        }
        stop_for(self.budget().check_time(self.shared.started))
    }

    pub(crate) fn check_memory(&mut self, strategies: usize) -> Result<(), Stop> {
        let bytes = self.memory() + strategies;
        stop_for(self.meter.check(bytes))
    }

    /// Tells the monitor, which all workers write, so this is for once in a time slice.
    pub(crate) fn show_progress(&mut self, strategies: usize) {
        let bytes = self.memory() + strategies;
        self.reporter.report(Usage { states: self.stats.states, depth: self.stats.depth, bytes });
    }

    /// The bytes that the budget had left at the last check.
    pub(crate) fn room(&self) -> usize {
        self.meter.room()
    }

    pub(crate) fn is_crowded(&self) -> bool {
        self.budget().max_memory.is_some_and(|all| self.room() < all / 4)
    }

    fn memory(&self) -> usize {
        self.model.memory() + if self.is_helper { 0 } else { self.cycles.memory() }
    }

    pub(crate) fn look_for_cycles(&mut self) -> Result<(), Stop> {
        while let Some(detection) = self.cycles.check(self.root, || self.model.assumptions_hold()) {
            let counterexample = match detection {
                Detection::Livelock(lasso) => {
                    let model =
                        self.model.as_liveness().expect("the start of the pass has checked that");
                    model.explain_cycle(&lasso.stem, &lasso.cycle)
                }
                Detection::Ltl(found) => {
                    self.model.as_ltl().expect("only such a model has formulas").explain_ltl(found)
                }
                Detection::Unsure => return Err(Stop::Restart),
                Detection::HiddenAttempts => {
                    self.model.as_liveness().expect("only such a model contends").show_attempts();
                    return Err(Stop::Restart);
                }
            };
            self.record(counterexample)?;
        }
        Ok(())
    }

    pub(crate) fn into_report(self, conclusion: Conclusion) -> Report<M::Counterexample> {
        let (elapsed, mut stats) = (self.shared.started.elapsed(), self.stats);
        stats.absorb(self.helped);
        stats.seconds = elapsed.as_secs_f64();
        stats.search_seconds = elapsed.saturating_sub(self.time_in_start).as_secs_f64();
        Report {
            counterexamples: self.counterexamples,
            found_by: self.found_by,
            exhausted_by: (conclusion == Conclusion::Exhausted).then(|| self.strategy.to_string()),
            conclusion,
            preemption_bound: self.preemption_bound.filter(|_| self.model.assumptions_hold()),
            stats,
        }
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
