//! The stateless driver. It runs one execution forward, asks a scheduler at each switch, and goes
//! back to the first state by the heap's undo log.
//!
//! Its executions obey the rules of a pass, and what they find goes into that pass's findings and
//! refinements.

mod census;
mod races;
mod run;
mod script;
mod shrinking;
mod standstill;
mod time;
mod waits;

use execution::{
    Assumption, Execution, Perturbation, Perturbations, Refinement, Round, Rules, Sampling,
};
use explain::{Shape, Violation};
use fastrand::Rng;
use mc_core::{Halt, SampleEnd, Sampled, Scheduler};
use run::{End, Fault, Run};
use time::Certainty;

use crate::options::CheckOptions;
use crate::pass::Pass;

/// The work between two looks at the budgets.
const SLICE: u64 = 250_000;
/// Vector clocks follow this many executions after each refinement, and then one in so many.
const WATCHED_EXECUTIONS: u64 = 3;
const WATCHING_PERIOD: u64 = 32;
/// The states that the referee has needed are dropped when they take this much.
const MAX_STORED_BYTES: usize = 16 << 20;
/// What a test leaves behind gets at least this many steps, and at most this many moves of the clock.
const STEPS_AFTER_TEST: u64 = 200;
const CLOCK_MOVES_AFTER_TEST: u64 = 16;

/// Where executions have this many steps or this much work, one side search of the proof can take
/// all the time there is. So it may take only this much work at first.
const LONG_EXECUTION: u64 = 2_000;
const LONG_WORK: u64 = 2_000_000;
const FIRST_LONGEST_WALK: u64 = 5_000_000;
/// Stale reads make a long execution several times as slow. They come into one in so many of those
/// that are perturbed, which leaves the others about half of the time.
const REORDERING_PERIOD: u32 = 4;
/// It takes a lookup to see whether a test has returned.
const STEPS_BETWEEN_TESTS: u64 = 8;

pub(crate) struct Sampler {
    run: Run,
    /// How the pass has changed since the run took its rules from it.
    pub lag: Lag,
    /// The executions since then.
    executions: u64,
    /// The work at the start of the running execution.
    began_at: u64,
    /// The steps and the moves of the clock at which it is over, once its test has returned.
    end_after_test: Option<(u64, u64)>,
    /// That of the longest execution.
    shape: Option<Shape>,
    /// That of its base.
    round: Round,
    /// Its base is not that of the check's pass, so it keeps its refinements to itself.
    is_variant: bool,
    /// The new fault at which the execution has just ended, with the work that it has taken.
    found: Option<(Fault, u64)>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Lag {
    None,
    Assumptions,
    Base,
}

impl Sampler {
    pub fn new(pass: &mut Pass, options: &CheckOptions) -> Self {
        Self { is_variant: false, ..Self::of_variant(pass.sibling(options)) }
    }

    /// For a pass that serves only this sampler.
    pub fn of_variant(mut pass: Pass) -> Self {
        let Execution { vm, rules } = &mut pass.execution;
        rules.branches.begin_measuring(vm.program, false);
        Self {
            round: rules.perturbing.round,
            run: Run::new(pass),
            lag: Lag::None,
            executions: 0,
            began_at: 0,
            end_after_test: None,
            shape: None,
            is_variant: true,
            found: None,
        }
    }

    /// The pass must have the same base. `further` perturbations than its own may come into play.
    pub fn begin(&mut self, pass: &Pass, seed: u64, further: Perturbations) {
        if std::mem::replace(&mut self.lag, Lag::None) != Lag::None {
            self.run.pass.adopt_assumptions(pass);
            self.run.time.dismiss_referee();
            (self.executions, self.round) = (0, pass.execution.rules.perturbing.round);
        }
        self.reset(pass, seed, further);
    }

    /// `pass` is the check's own.
    pub fn begin_variant(&mut self, pass: &Pass, seed: u64, further: Perturbations) {
        let execution = &mut self.run.pass.execution;
        execution.rules.assumptions.pending.retain(|it| !matches!(it, Refinement::LateClass(_)));
        if !execution.rules.assumptions.pending.is_empty() {
            execution.apply_refinements();
            self.run.time.dismiss_referee();
            self.executions = 0;
        }
        self.reset(pass, seed, further);
    }

    pub fn pass(&self) -> &Pass {
        &self.run.pass
    }

    /// Whether classes were initialised before its first state that should not have been.
    pub fn has_wrong_base(&mut self) -> bool {
        let Pass { execution, preloaded, .. } = &mut self.run.pass;
        let is_wrong = Refinement::Invalidated(Assumption::FIXED_SETTINGS);
        let has_fixed_settings = !execution.rules.assumptions.pending.contains(&is_wrong);
        if !has_fixed_settings {
            execution.apply_refinements();
        }
        !has_fixed_settings && !preloaded.is_empty()
    }

    fn reset(&mut self, pass: &Pass, seed: u64, further: Perturbations) {
        let (run, notes) = (&mut self.run, &pass.execution.rules.notes);
        let Execution { vm, rules } = &mut run.pass.execution;
        if rules.assumptions.reordered.catch_up(vm.program, &notes.reorderable) {
            run.time.dismiss_referee();
            self.executions = 0;
        }
        let may_hide_races = notes.has_time_passed || pass.has_weak_signals();
        if run.pass.shared_memory() > MAX_STORED_BYTES {
            run.pass.forget();
            run.time.dismiss_referee();
        }
        let is_watched =
            self.executions < WATCHED_EXECUTIONS || self.executions.is_multiple_of(WATCHING_PERIOD);
        let mut rng = Rng::with_seed(seed);
        run.script.clear();
        run.reset(Sampling {
            dice: Some(rng.fork()),
            race_finder: is_watched.then(Box::default),
            clocks: (is_watched && may_hide_races).then(Box::default),
            ..Sampling::default()
        });
        run.census = is_watched.then(Default::default);
        let mut possible = self.round.perturbations | further;
        let is_long = pass.longest_walk.is_some();
        if is_long && rng.u32(..REORDERING_PERIOD) != 0 {
            possible = possible.without(Perturbation::Reordering);
        }
        // The very first execution is a plain one.
        run.perturbing = (self.is_variant || run.work() > 0 && rng.bool()).then_some(rng);
        let perturbations = match run.perturbing {
            Some(_) => possible,
            None => self.round.perturbations & Perturbations::SETTINGS,
        };
        run.pass.execution.rules.perturbing.round = Round { perturbations, ..self.round };
        self.executions += 1;
        (self.began_at, self.end_after_test) = (self.work(), None);
    }

    /// Runs the execution on for a slice. What it finds and learns goes to `pass`.
    pub fn go_on(
        &mut self,
        pass: &mut Pass,
        options: &CheckOptions,
        scheduler: &mut dyn Scheduler,
        max_steps: u64,
    ) -> Result<Sampled<Violation>, Halt> {
        std::mem::swap(&mut pass.findings, &mut self.run.pass.findings);
        let mut sampled = self.run_slice(scheduler, max_steps);
        let grading = std::mem::take(&mut self.run.pass.execution.rules.notes.grading);
        if self.run.time.is_certain() {
            pass.execution.rules.notes.grading.absorb(grading);
        }
        if let (Ok(sampled), Some((fault, work))) = (&mut sampled, self.found.take()) {
            let without_settings = self
                .is_variant
                .then(|| self.run.explain_without_settings(&fault, work, pass, options));
            sampled.counterexample =
                Some(without_settings.flatten().unwrap_or_else(|| self.run.explain(fault, work)));
        }
        std::mem::swap(&mut pass.findings, &mut self.run.pass.findings);
        let is_first_unfinished =
            self.shape.is_none() && sampled.as_ref().is_ok_and(|it| it.end.is_none());
        if self.run.steps >= LONG_EXECUTION || is_first_unfinished && self.work() > LONG_WORK {
            pass.longest_walk.get_or_insert(FIRST_LONGEST_WALK);
        } else if self.shape.as_ref().is_some_and(|it| it.is_whole && it.steps < LONG_EXECUTION) {
            pass.longest_walk = None;
        }
        if sampled.as_ref().is_ok_and(|it| it.end.is_none()) {
            return sampled;
        }
        let (ours, theirs) = (&mut self.run.pass.execution.rules, &mut pass.execution.rules);
        let mut notes = std::mem::take(&mut ours.notes);
        if !self.run.time.is_certain() {
            notes.swallowed.clear();
        }
        // Shrinking has run these executions, and has not confirmed them.
        notes.grading.found.clear();
        // That is for the proof to find, in its own round.
        notes.has_left_out_values = false;
        theirs.notes.absorb(notes);
        // Under older assumptions it may have seen what is known by now.
        if self.lag == Lag::None && !self.is_variant {
            theirs.assumptions.absorb(ours.assumptions.take_news());
        }
        sampled
    }

    pub fn instructions(&self) -> u64 {
        self.run.pass.instructions() - self.run.pass.began_at
    }

    /// With its instructions.
    pub fn work(&self) -> u64 {
        self.run.work() + self.run.time.work + self.run.pass.work()
    }

    pub fn memory(&self) -> usize {
        self.run.memory()
    }

    /// That of the running execution if none has been longer.
    pub fn shape(&self) -> Option<Shape> {
        let run = &self.run;
        let running = run
            .census
            .as_ref()
            .map(|it| it.shape(run.pass.execution.vm.program, run.steps, run.time.moves, false));
        longer(self.shape.clone(), running)
    }

    fn run_slice(
        &mut self,
        scheduler: &mut dyn Scheduler,
        max_steps: u64,
    ) -> Result<Sampled<Violation>, Halt> {
        self.run.pass.execution.rules.budget.is_enforced = true;
        let outcome = self.run_steps(scheduler, max_steps);
        let run = &mut self.run;
        let budget = &mut run.pass.execution.rules.budget;
        (budget.is_enforced, budget.refusal) = (false, None);
        budget.settle();
        let (steps, contested_steps) = (run.steps, run.contested_steps);
        let sampled = |end| Sampled { steps, contested_steps, end, counterexample: None };
        if outcome.is_ok() && steps < max_steps {
            return Ok(sampled(None));
        }
        let is_whole = matches!(outcome, Err(End::Whole | End::Fault(_)));
        let shape = run
            .census
            .take()
            .map(|it| it.shape(run.pass.execution.vm.program, steps, run.time.moves, is_whole));
        self.shape = longer(self.shape.take(), shape);
        Ok(sampled(Some(match outcome {
            Ok(()) => SampleEnd::CutOff,
            Err(end) => self.conclude(end)?,
        })))
    }

    fn run_steps(&mut self, scheduler: &mut dyn Scheduler, max_steps: u64) -> Result<(), End> {
        let run = &mut self.run;
        let end = run.work() + run.time.work + SLICE;
        while run.steps < max_steps && run.work() + run.time.work < end {
            run.step(scheduler)?;
            if self
                .end_after_test
                .is_some_and(|(steps, moves)| run.steps > steps || run.time.moves > moves)
            {
                return Err(End::Whole);
            }
            if self.end_after_test.is_none()
                && run.steps.is_multiple_of(STEPS_BETWEEN_TESTS)
                && run.pass.execution.has_test_ended()
            {
                self.end_after_test = Some((
                    run.steps + run.steps.max(STEPS_AFTER_TEST),
                    run.time.moves + CLOCK_MOVES_AFTER_TEST,
                ));
            }
        }
        // Predicates and state machines need stored states.
        let Rules { assumptions, charts, .. } = &run.pass.execution.rules;
        if assumptions.pending.contains(&Refinement::Predicates) || !charts.steps.is_empty() {
            return Err(End::Abandoned);
        }
        if run.steps >= max_steps && self.end_after_test.is_some() {
            Err(End::Whole)
        } else {
            Ok(())
        }
    }

    fn conclude(&mut self, end: End) -> Result<SampleEnd, Halt> {
        let (work, run) = (self.work() - self.began_at, &mut self.run);
        let end = match (end, run.time.certainty) {
            (End::Halt(halt @ Halt::Incomplete(_)), _) => return Err(halt),
            (End::Whole, Certainty::Unconfirmed) if run.pass.execution.rules.keeps_output() => {
                run.confirm()
            }
            (End::Whole, Certainty::Unconfirmed | Certainty::Stalled) => {
                return Ok(SampleEnd::Whole);
            }
            (End::Fault(_) | End::Halt(_), Certainty::Unconfirmed) => run.confirm(),
            (end, certainty) => (certainty == Certainty::Certain).then_some(end),
        };
        let findings = &mut run.pass.findings;
        findings.is_in_doubt = false;
        let fault = match end {
            None | Some(End::Abandoned) => return Ok(SampleEnd::Abandoned),
            Some(End::Halt(halt)) => return Err(halt),
            Some(End::Whole) => {
                // A test that is over may have left threads that are still printing.
                if !run.pass.execution.has_test_ended() {
                    run.pass.found_end();
                }
                return Ok(SampleEnd::Whole);
            }
            Some(End::Fault(fault)) => fault,
        };
        let Execution { vm, rules } = &mut run.pass.execution;
        let is_new = match &fault {
            Fault::Deadlock(_) | Fault::Livelock if rules.accepts_hang(vm) => false,
            Fault::Failure(it) => findings.is_new(it.description.clone(), it.stack.clone()),
            Fault::Deadlock(places) => findings.is_new_deadlock(places.clone()),
            &Fault::Race(pair) => races::note_race(&mut run.pass, pair),
            Fault::Livelock => findings.is_new_livelock(),
        };
        self.found = is_new.then_some((fault, work));
        Ok(SampleEnd::Whole)
    }
}

/// One that has ended counts as longer than any that has not.
pub(crate) fn longer(one: Option<Shape>, other: Option<Shape>) -> Option<Shape> {
    one.into_iter().chain(other).max_by_key(|it| (it.is_whole, it.steps))
}
