//! What strategies do to a model, with the books kept: budgets, statistics, faults and cycles.

mod company;

use std::cell::RefCell;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::crew::Crew;
use super::gauge::Needle;
use super::meter::AuditedMeter;
use super::{Budget, Conclusion, Options, Report, Stats};
use crate::cycles::{SharedCycles, Sighting};
use crate::strategy::Node;
use crate::{Actor, Expansion, Guide, Halt, Model, StateId, Window};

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
    pub(super) stats: Stats,
    /// Those of the workers that have helped this one.
    helped: Stats,
    /// Other workers use the same states.
    pub(super) has_company: bool,
    is_helper: bool,
    options: &'a Options,
    pub(super) crew: &'a Crew,
    meter: AuditedMeter,
    needle: Needle,
    mode: Mode,
    /// The strategy whose turn it is, and whether it has the model to itself.
    strategy: Arc<str>,
    is_alone: bool,
    /// What the model held when its states were all needed.
    needed_bytes: usize,
    cycles: SharedCycles,
    counterexamples: Vec<M::Counterexample>,
    found_by: Vec<String>,
    time_in_start: Duration,
}

/// How a strategy wants the model to expand states.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Mode {
    pub guide: Guide,
    pub notes_touches: bool,
    pub window: Option<Window>,
    pub prunes: bool,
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
        mode: Mode,
        path: impl Fn() -> Vec<StateId>,
    ) -> Result<(), Stop> {
        self.set_mode(mode);
        self.expansion.clear();
        let outcome = self.model.expand(node.state, &mut self.expansion);
        self.account(node, path)?;
        outcome?;
        if mode.window.is_none() && self.cycles.record(node.state, &self.expansion) {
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
        if self.cycles.are_sought() {
            return Ok(false);
        }
        self.set_mode(Mode::default());
        self.expansion.clear();
        let outcome = self.model.step(node.state, actor, &mut self.expansion);
        self.account(node, path)?;
        Ok(outcome?)
    }

    pub(crate) fn watch(&mut self, seed: u64) -> Result<Vec<Window>, Stop> {
        self.set_mode(Mode::default());
        Ok(self.model.watch(seed)?)
    }

    /// Counts a state that a strategy meets, if the budget has room for it.
    pub(crate) fn count_state(&mut self) -> Result<(), Stop> {
        stop_for(self.crew.check_new_state(&self.options.budget))?;
        self.stats.states += 1;
        self.stats.last_pass_states += 1;
        Ok(())
    }

    pub(crate) fn budget(&self) -> &Budget {
        &self.options.budget
    }

    /// Starts over if the model has learnt that what was seen so far proves nothing.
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

    fn set_mode(&mut self, mode: Mode) {
        if mode != self.mode {
            self.mode = mode;
            self.model.guide_by(mode.guide);
            self.model.note_touches(mode.notes_touches);
            self.model.confine(mode.window);
            // A fair cycle needs every edge, and a depth limit every short path.
            let needs_all = self.options.livelocks || self.budget().max_depth.is_some();
            self.model.prune(mode.prunes && !needs_all);
        }
    }

    fn account(&mut self, node: Node, path: impl Fn() -> Vec<StateId>) -> Result<(), Stop> {
        self.stats.transitions += u64::from(self.expansion.transitions);
        self.stats.depth = self.stats.depth.max(node.depth);
        // The model gives each fault once, so even a halt must not lose one.
        while !self.expansion.faults.is_empty() {
            let path = self.model.realize(path());
            let counterexample = self.model.explain(&path, self.expansion.faults.remove(0));
            self.record(counterexample)?;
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
    pub(super) fn new(model: &'a mut M, options: &'a Options, crew: &'a Crew) -> Self {
        Self {
            model,
            expansion: Expansion::default(),
            root: StateId(0),
            preemption_bound: None,
            stats: Stats { workers: 1, ..Stats::default() },
            options,
            helped: Stats::default(),
            has_company: false,
            is_helper: false,
            crew,
            meter: AuditedMeter::new(crew.meter.clone(), options.resident_bytes),
            needle: Needle::new(options.budget.gauge),
            mode: Mode::default(),
            strategy: Arc::default(),
            is_alone: false,
            needed_bytes: 0,
            cycles: SharedCycles::new(options.livelocks),
            counterexamples: Vec::new(),
            found_by: Vec::new(),
            time_in_start: Duration::ZERO,
        }
    }

    pub(super) fn start(&mut self) -> Result<(), Stop> {
        self.preemption_bound = None;
        (self.stats.last_pass_states, self.helped.last_pass_states) = (0, 0);
        self.check_time()?;
        let (before, budget) = (Instant::now(), &self.options.budget);
        let (meter, started) = (RefCell::new(&mut self.meter), self.crew.started);
        let root = self
            .model
            .start(&|bytes| budget.check_time(started).or_else(|| meter.borrow_mut().check(bytes)));
        self.time_in_start += before.elapsed();
        self.set_root(root?);
        if self.model.has_formulas() {
            self.cycles.watch_formulas();
        }
        Ok(())
    }

    /// Drops all states, if the model can.
    fn forget(&mut self) -> Result<bool, Stop> {
        self.look_for_cycles()?;
        Ok(self.model.forget().map(|root| self.set_root(root)).is_some())
    }

    fn set_root(&mut self, root: StateId) {
        self.root = root;
        self.keep_states();
        self.cycles.forget_states();
    }

    pub(super) fn begin_turn(&mut self, strategy: Arc<str>, is_alone: bool) {
        (self.strategy, self.is_alone) = (strategy, is_alone && !self.has_company);
    }

    pub(super) fn check_time(&self) -> Result<(), Stop> {
        if self.crew.is_pass_over() {
            return Err(Stop::CalledOff);
        }
        stop_for(self.budget().check_time(self.crew.started))
    }

    pub(super) fn check_memory(&mut self, strategies: usize) -> Result<(), Stop> {
        let bytes = self.memory() + strategies;
        stop_for(self.meter.check(bytes))
    }

    /// Tells the gauge, which all workers write, so this is for once in a turn.
    pub(super) fn show_progress(&mut self, strategies: usize) {
        let bytes = self.memory() + strategies;
        self.needle.show(&self.stats, bytes);
    }

    /// The bytes that the budget had left at the last check.
    pub(super) fn room(&self) -> usize {
        self.meter.room()
    }

    pub(super) fn is_crowded(&self) -> bool {
        self.budget().max_memory.is_some_and(|all| self.room() < all / 4)
    }

    fn memory(&self) -> usize {
        self.model.memory() + if self.is_helper { 0 } else { self.cycles.memory() }
    }

    pub(super) fn look_for_cycles(&mut self) -> Result<(), Stop> {
        while let Some(sighting) = self.cycles.look(self.root, || self.model.assumptions_hold()) {
            self.set_mode(Mode::default());
            let counterexample = match sighting {
                Sighting::Livelock(lasso) => self.model.explain_cycle(&lasso.stem, &lasso.cycle),
                Sighting::Breach(breach) => self.model.explain_breach(breach),
                Sighting::Unsure => return Err(Stop::Restart),
            };
            self.record(counterexample)?;
        }
        Ok(())
    }

    pub(super) fn into_report(self, conclusion: Conclusion) -> Report<M::Counterexample> {
        let (elapsed, mut stats) = (self.crew.started.elapsed(), self.stats);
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
