//! A check as a model for the search: it starts the passes, and hands each request to the last.

mod capabilities;
mod forking;
mod histories;
mod rounds;
mod sampling;
mod watching;

use std::sync::Arc;

use coverage::Coverage;
use execution::{Assumption, Execution, Named, Perturbation, Perturbations, Rules, Strengthened};
use explain::{Limit, Observations, Shape, Violation, Vocabulary};
use mc_core::{
    Expansion, Forget, Guided, Halt, Liveness, Ltl, Metered, Model, Prune, Report, Request, Sample,
    StateId, Step,
};
use rounds::Rounds;
use rustc_hash::FxHashSet;
use sampling::Variants;
use vm::{ClassRef, Failure, Launch};
pub use watching::analyze;

use crate::guide::{Analyses, Guidance};
use crate::options::CheckOptions;
use crate::pass::{Fault, Pass, halt_at, halt_for};
use crate::sampler::{Lag, Sampler, longer};
use crate::suspicions::Suspicions;

/// A program as a transition system.
pub struct Checker {
    options: CheckOptions,
    vocabulary: &'static Vocabulary,
    /// The execution before or at the end of its prefix. No search has run on it. A fork has none.
    prefix: Option<Execution>,
    /// That of a round with fewer processors, which is to be made again.
    earlier_prefix: Option<Box<Execution>>,
    /// The classes that are initialised after the prefix, and those that cannot be.
    preloaded: Vec<ClassRef>,
    not_preloadable: FxHashSet<u32>,
    pass: Option<Pass>,
    sampler: Option<Box<Sampler>>,
    variants: Variants,
    rounds: Rounds,
    /// That of the samplers that have been dropped.
    sampled_work: u64,
    /// That of the longest execution of the samplers that have been dropped.
    earlier_shape: Option<Shape>,
    /// Those of the executions that have been dropped.
    earlier_instructions: u64,
    /// That of the passes that have been dropped, without their instructions.
    earlier_work: u64,
    guidance: Guidance,
    suspicions: Suspicions,
    /// For a fork, the instruction count at its start.
    forked_at: Option<u64>,
}

/// A pass that has a refinement pending goes on for at least this many instructions, since those
/// that it finds meanwhile need no restart of their own.
const MIN_REFINING_INSTRUCTIONS: u64 = 20_000;

/// See [`execution::Reorderable::Reads`].
const MOVES_WITH_READS_IN_ORDER: u64 = 50_000;

impl Checker {
    /// Boots the JDK. The program itself starts with the search.
    pub fn new(
        launch: Launch,
        library: &'static explain::Library,
        options: CheckOptions,
    ) -> Result<Self, Failure> {
        let prefix =
            Execution::boot(launch, &library.execution, options.semantics, options.purpose())?;
        Self::of(prefix, &library.vocabulary, options, Arc::default())
    }

    pub(crate) fn of(
        mut prefix: Execution,
        vocabulary: &'static Vocabulary,
        options: CheckOptions,
        analyses: Arc<Analyses>,
    ) -> Result<Self, Failure> {
        prefix.rules.failures.clone_from(&options.failures);
        prefix.rules.strengthened = Strengthened::of_names(options.strengthened.clone());
        Ok(Self {
            preloaded: Vec::new(),
            not_preloadable: FxHashSet::default(),
            pass: None,
            sampler: None,
            variants: Variants::default(),
            rounds: Rounds::default(),
            sampled_work: 0,
            earlier_shape: None,
            earlier_instructions: 0,
            earlier_work: 0,
            guidance: Guidance::new(&prefix, &options, analyses)?,
            suspicions: Suspicions::default(),
            options,
            vocabulary,
            prefix: Some(prefix),
            earlier_prefix: None,
            forked_at: None,
        })
    }

    pub fn observations(&self) -> Observations {
        let Execution { vm, rules } = self.execution();
        let mut observations = Observations::default();
        if let Some(Pass { findings, machines, .. }) = &self.pass {
            observations = findings.observations.clone();
            observations.warnings = self.suspicions.unconfirmed(findings, rules.semantics.races);
            observations.has_no_end = rules.test.is_none() && !findings.has_ended;
            observations.machines = machines.reports();
        }
        observations.swallowed = rules.notes.swallowed.clone();
        observations.has_started_thread = rules.notes.has_started_thread;
        observations.grading = rules.notes.grading.clone();
        observations.premises = rules.premises(vm).collect();
        observations.assumptions_used = rules.assumptions.used.iter().copied().collect();
        if let Named::AllBut(invalidated) = &rules.assumptions.named {
            observations.assumptions_invalidated = invalidated.iter().copied().collect();
        }
        observations.occasions = self.allowed_occasions();
        observations.turned_off = rules.notes.occasions - observations.occasions;
        observations.covered = self.rounds.covered.map(|it| it & observations.occasions);
        let uncovered = rules.notes.occasions - self.rounds.covered.unwrap_or_default();
        observations.relies_on_sequential_consistency =
            uncovered.contains(Perturbation::Reordering);
        let sampled: u64 = self.samplers().map(Sampler::instructions).sum();
        observations.instructions = self.earlier_instructions + vm.running.instructions + sampled;
        observations.skipped_instructions = rules.skipped.instructions();
        observations.shape =
            longer(self.earlier_shape.clone(), self.sampler.as_ref().and_then(|it| it.shape()));
        observations
    }

    /// Adds the violations that were found between two passes, if a budget kept the next from
    /// handing them to the search.
    pub fn add_untold(&mut self, report: &mut Report<Violation>) {
        let Some(pass) = self.pass.as_mut().filter(|_| report.counterexamples.is_empty()) else {
            return;
        };
        report.counterexamples.append(&mut pass.findings.untold);
        report.found_by.resize(report.counterexamples.len(), "vector clocks".to_owned());
    }

    /// What has run of the user's code, in all executions so far. This reads the class path.
    pub fn coverage(&self) -> Coverage {
        Coverage::of(self.execution().vm.program)
    }

    fn execution(&self) -> &Execution {
        self.pass.as_ref().map_or_else(|| self.prefix(), |pass| &pass.execution)
    }

    fn prefix(&self) -> &Execution {
        self.prefix.as_ref().expect("a fork starts no pass")
    }

    fn pass(&mut self) -> &mut Pass {
        self.pass.as_mut().expect("the search has started")
    }

    fn samplers(&self) -> impl Iterator<Item = &Sampler> {
        self.sampler.iter().chain(&self.variants.sampler).map(Box::as_ref)
    }

    fn drop_sampler(&mut self) {
        if let Some(sampler) = self.sampler.take() {
            self.retire(*sampler);
        }
    }

    /// Keeps its figures.
    fn retire(&mut self, sampler: Sampler) {
        self.sampled_work += sampler.work();
        self.earlier_instructions += sampler.instructions();
        self.earlier_work += sampler.work() - sampler.instructions();
        self.earlier_shape = longer(self.earlier_shape.take(), sampler.shape());
    }

    /// Asks for a restart once a pass has gone on for a while with assumptions that are wrong.
    fn heed_refinements(&mut self) -> Result<(), Halt> {
        let pass = self.pass.as_mut().expect("the search has started");
        // A long pass is not worth making twice.
        if pass.moves_made > MOVES_WITH_READS_IN_ORDER {
            pass.let_reads_swap();
        }
        pass.consider_slicing();
        let is_stale = pass.is_stale(&self.not_preloadable);
        pass.exchange_refinements();
        if pass.store.is_nearly_full() {
            return Err(halt_at(Limit::StoreIsFull));
        }
        if !is_stale {
            return Ok(());
        }
        let now = pass.instructions();
        let grace = MIN_REFINING_INSTRUCTIONS.max((now - pass.began_at) / 2);
        if now >= *pass.restart_at.get_or_insert(now + grace) { Err(Halt::Restart) } else { Ok(()) }
    }

    /// Says what to measure, and which threads to try first, in the expansion to come.
    fn follow(&mut self, request: Request) {
        self.guidance.guide = request.guide;
        self.guidance.wants_footprints = request.wants_footprints;
        self.guidance.window = request.window.map(|window| self.suspicions.threads_of(window));
    }

    /// Moves the prefix on to the next round, if one is due. Says whether the base must change.
    fn enter_round(
        &mut self,
        out_of_budget: &dyn Fn(usize) -> Option<String>,
    ) -> Result<bool, Halt> {
        let Some(round) = self.rounds.next.take() else { return Ok(false) };
        tracing::debug!(?round, "beginning a round");
        let prefix = self.prefix.as_mut().expect("a fork starts no pass");
        let ours = prefix.rules.perturbing.round;
        let settings = round.other_settings_than(ours);
        if settings.is_empty() && !prefix.is_prefix_changed_by(round) {
            prefix.rules.perturbing.round.perturbations = round.perturbations;
            return Ok(false);
        }
        let instructions = prefix.vm.running.instructions;
        let next = match self.earlier_prefix.take_if(|_| self.rounds.is_repeating) {
            Some(mut earlier) => {
                earlier.vm.running.instructions = instructions;
                *earlier
            }
            None => prefix.prefix_in(round, out_of_budget).map_err(halt_for)?,
        };
        let last = std::mem::replace(prefix, next);
        if self.rounds.in_doubt.is_some() {
            self.earlier_prefix.get_or_insert_with(|| last.into());
        }
        Ok(true)
    }

    /// The next pass, with the refinements of the last in force. That has run `instructions` beyond
    /// its prefix, which may be another by now.
    fn refine(&mut self, mut last: Pass, instructions: u64, has_other_prefix: bool) -> Pass {
        tracing::debug!(refinements = ?last.execution.rules.assumptions.pending, "refining");
        let before = self.preloaded.clone();
        let late = last.execution.apply_refinements();
        self.preloaded.extend(late.iter().filter(|it| !self.not_preloadable.contains(&it.id)));
        if !last.execution.rules.assumptions.include(Assumption::FIXED_SETTINGS) {
            self.preloaded.clear();
        }
        let keeps_base = self.preloaded == before && !has_other_prefix;
        if let Some(sampler) = &mut self.sampler {
            sampler.lag = sampler.lag.max(if keeps_base { Lag::Assumptions } else { Lag::Base });
        }
        if keeps_base {
            last.execution.rules.perturbing.round = self.prefix().rules.perturbing.round;
            last.restart(&self.options);
            return last;
        }
        // The base changes, and the new pass takes over what the last one has found.
        let mut execution = self.preloaded_execution();
        self.earlier_work += last.work();
        self.earlier_instructions += instructions;
        execution.rules.assumptions = last.execution.rules.assumptions;
        execution.rules.assumptions.forget_locations();
        execution.apply_refinements();
        execution.rules.notes.absorb(last.execution.rules.notes);
        let mut pass = Pass::new(execution, &self.preloaded, &self.options, self.vocabulary);
        (pass.findings, pass.machines) = (last.findings, last.machines);
        pass.machines.forget_states();
        pass
    }

    /// A copy of the prefix with the late classes initialised, those that allow it.
    fn preloaded_execution(&mut self) -> Execution {
        let prefix = self.prefix.as_ref().expect("a fork starts no pass");
        prefix.preloaded_with(&mut self.preloaded, |it| _ = self.not_preloadable.insert(it.id))
    }
}

impl Model for Checker {
    type Fault = Fault;
    type Counterexample = Violation;

    fn start(&mut self, out_of_budget: &dyn Fn(usize) -> Option<String>) -> Result<StateId, Halt> {
        if self.pass.is_none() {
            let prefix = self.prefix.as_mut().expect("a fork starts no pass");
            prefix.run_prefix(out_of_budget).map_err(halt_for)?;
            tracing::debug!(instructions = prefix.vm.running.instructions, "the prefix has run");
            self.rounds.next = self.options.is_hunt.then(|| self.round_of_a_hunt());
        }
        let instructions =
            self.execution().vm.running.instructions - self.prefix().vm.running.instructions;
        let has_other_prefix = self.enter_round(out_of_budget)?;
        let pass = match self.pass.take() {
            Some(last) => self.refine(last, instructions, has_other_prefix),
            None => Pass::new(
                self.preloaded_execution(),
                &self.preloaded,
                &self.options,
                self.vocabulary,
            ),
        };
        self.guidance.forget_states();
        let Execution { vm, rules } = &mut self.pass.insert(pass).execution;
        rules.assumptions.reordered.catch_up(vm.program, &rules.notes.reorderable);
        let keeping = self.order_to_keep();
        self.pass().keep_order(keeping);
        Ok(self.pass().initial)
    }

    fn expand(
        &mut self,
        state: StateId,
        request: Request,
        expansion: &mut Expansion<Fault>,
    ) -> Result<(), Halt> {
        self.follow(request);
        let pass = self.pass.as_mut().expect("the search has started");
        pass.exchange_refinements();
        // The move that stands for others may be one that a policy forbids.
        let prunes =
            request.may_prune && pass.pruning.is_wanted() && !pass.execution.rules.notes.has_policy;
        pass.within_budget(|pass| match prunes {
            true => pass.expand_pruned(state, expansion, &mut self.guidance),
            false => pass.expand_for(state, expansion, &mut self.guidance),
        })?;
        pass.check_can_end(state, expansion, prunes, request.is_breadth_first)?;
        pass.drop_stand_ins(expansion);
        self.heed_refinements()
    }

    fn finish(&mut self) -> Result<(), Halt> {
        let pass = self.pass.as_mut().expect("the search has started");
        if !pass.is_stale(&self.not_preloadable) {
            pass.look_for_livelock(true)?;
        }
        if pass.is_stale(&self.not_preloadable) {
            return Err(Halt::Restart);
        }
        self.audit()?;
        let pass = self.pass();
        if pass.time.has_doubt {
            return Err(halt_at(Limit::Cycling));
        }
        pass.check_something_is_left()
    }

    fn next_round(&mut self, is_proved: bool) -> Result<(), Halt> {
        self.end_round(is_proved)
    }

    fn explain(&mut self, path: &[StateId], fault: Fault) -> Violation {
        // The rounds without these have been proved, so the fault needs them.
        let covered = self.rounds.covered;
        let newest = covered.map_or(Perturbations::NONE, |it| self.round().perturbations - it);
        self.pass().explain(path, fault, newest)
    }

    fn memory(&self) -> usize {
        let pass = self.pass.as_ref();
        let shared = self.prefix.as_ref().map_or(0, |prefix| {
            prefix.vm.state.heap.memory() + pass.map_or(0, Pass::shared_memory)
        });
        shared
            + self.samplers().map(Sampler::memory).sum::<usize>()
            + self.guidance.memory()
            + pass.map_or(0, Pass::own_memory)
    }

    fn assumptions_hold(&mut self) -> bool {
        self.pass.as_mut().is_none_or(|pass| {
            pass.exchange_refinements();
            !pass.is_stale(&self.not_preloadable)
        })
    }

    fn as_prune(&mut self) -> Option<&mut dyn Prune> {
        Some(self)
    }

    fn as_guided(&mut self) -> Option<&mut dyn Guided> {
        Some(self)
    }

    fn as_liveness(&mut self) -> Option<&mut dyn Liveness<Violation>> {
        Some(self)
    }

    fn as_ltl(&mut self) -> Option<&mut dyn Ltl<Violation>> {
        self.execution().rules.assumptions.has_formulas.then_some(self)
    }

    /// Predicates and state machines need stored states.
    fn as_sample(&mut self) -> Option<&mut dyn Sample<Violation>> {
        let Rules { assumptions, charts, .. } = &self.execution().rules;
        (!assumptions.has_predicates && charts.declared.is_empty()).then_some(self)
    }

    fn as_step(&mut self) -> Option<&mut dyn Step<Fault>> {
        Some(self)
    }

    fn as_forget(&mut self) -> Option<&mut dyn Forget> {
        Some(self)
    }

    fn as_metered(&mut self) -> Option<&mut dyn Metered> {
        Some(self)
    }
}
