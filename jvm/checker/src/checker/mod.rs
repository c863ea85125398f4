//! A check as a model for the search: it starts the passes, and hands each request to the last.

mod capabilities;
mod forking;
mod histories;
mod watching;

use std::sync::Arc;

use coverage::Coverage;
use execution::{Assumption, Execution, Named, Rules};
use explain::{Limit, Observations, Shape, Violation, Vocabulary};
use mc_core::{
    Expansion, Forget, Guided, Halt, Liveness, Ltl, Metered, Model, Prune, Report, Request, Sample,
    StateId, Step,
};
use rustc_hash::FxHashSet;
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
    /// The classes that are initialised after the prefix, and those that cannot be.
    preloaded: Vec<ClassRef>,
    not_preloadable: FxHashSet<u32>,
    pass: Option<Pass>,
    sampler: Option<Box<Sampler>>,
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
        prefix: Execution,
        vocabulary: &'static Vocabulary,
        options: CheckOptions,
        analyses: Arc<Analyses>,
    ) -> Result<Self, Failure> {
        Ok(Self {
            preloaded: Vec::new(),
            not_preloadable: FxHashSet::default(),
            pass: None,
            sampler: None,
            earlier_shape: None,
            earlier_instructions: 0,
            earlier_work: 0,
            guidance: Guidance::new(&prefix, &options, analyses)?,
            suspicions: Suspicions::default(),
            options,
            vocabulary,
            prefix: Some(prefix),
            forked_at: None,
        })
    }

    pub fn observations(&self) -> Observations {
        let Execution { vm, rules } = self.execution();
        let mut observations = Observations::default();
        if let Some(Pass { findings, machines, .. }) = &self.pass {
            observations = findings.observations.clone();
            observations.warnings = self.suspicions.unconfirmed(findings, rules.semantics.races);
            observations.machines = machines.reports();
        }
        observations.swallowed = rules.notes.swallowed.clone();
        observations.premises = rules.notes.premises.clone();
        observations.assumptions_used = rules.assumptions.used.iter().copied().collect();
        if let Named::AllBut(invalidated) = &rules.assumptions.named {
            observations.assumptions_invalidated = invalidated.iter().copied().collect();
        }
        observations.relies_on_sequential_consistency |= rules.notes.has_weak_access;
        let sampled = self.sampler.as_ref().map_or(0, |it| it.instructions());
        observations.instructions = self.earlier_instructions + vm.running.instructions + sampled;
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

    /// Keeps its figures.
    fn drop_sampler(&mut self) {
        if let Some(sampler) = self.sampler.take() {
            self.earlier_instructions += sampler.instructions();
            self.earlier_work += sampler.work() - sampler.instructions();
            self.earlier_shape = longer(self.earlier_shape.take(), sampler.shape());
        }
    }

    /// Asks for a restart once a pass has gone on for a while with assumptions that are wrong.
    fn heed_refinements(&mut self) -> Result<(), Halt> {
        let pass = self.pass.as_mut().expect("the search has started");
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

    /// The next pass, with the refinements of the last in force.
    fn refine(&mut self, mut last: Pass) -> Pass {
        tracing::debug!(refinements = ?last.execution.rules.assumptions.pending, "refining");
        let before = self.preloaded.clone();
        let late = last.execution.apply_refinements();
        self.preloaded.extend(late.iter().filter(|it| !self.not_preloadable.contains(&it.id)));
        if !last.execution.rules.assumptions.include(Assumption::FIXED_SETTINGS) {
            self.preloaded.clear();
        }
        if let Some(sampler) = &mut self.sampler {
            sampler.lag = sampler.lag.max(if self.preloaded == before {
                Lag::Assumptions
            } else {
                Lag::Base
            });
        }
        if self.preloaded == before {
            last.restart(&self.options);
            return last;
        }
        // The base changes, and the new pass takes over what the last one has found.
        let mut execution = self.preloaded_execution();
        self.earlier_work += last.work();
        self.earlier_instructions += last.instructions() - self.prefix().vm.running.instructions;
        execution.rules.assumptions = last.execution.rules.assumptions;
        execution.rules.assumptions.forget_locations();
        execution.rules.notes.absorb(last.execution.rules.notes);
        let mut pass = Pass::new(execution, &self.preloaded, &self.options, self.vocabulary);
        (pass.findings, pass.machines) = (last.findings, last.machines);
        pass.machines.forget_states();
        pass
    }

    /// A copy of the prefix with the late classes initialised, those that allow it.
    fn preloaded_execution(&mut self) -> Execution {
        loop {
            let mut execution = self.prefix().clone();
            match self.preloaded.iter().position(|class| !execution.preload(class)) {
                Some(failed) => self.not_preloadable.insert(self.preloaded.remove(failed).id),
                None => return execution,
            };
        }
    }
}

impl Model for Checker {
    type Fault = Fault;
    type Counterexample = Violation;

    fn start(&mut self, out_of_budget: &dyn Fn(usize) -> Option<String>) -> Result<StateId, Halt> {
        let pass = match self.pass.take() {
            Some(last) => self.refine(last),
            None => {
                let prefix = self.prefix.as_mut().expect("a fork starts no pass");
                prefix.run_prefix(out_of_budget).map_err(halt_for)?;
                tracing::debug!(
                    instructions = prefix.vm.running.instructions,
                    "the prefix has run"
                );
                Pass::new(
                    self.preloaded_execution(),
                    &self.preloaded,
                    &self.options,
                    self.vocabulary,
                )
            }
        };
        self.guidance.forget_states();
        Ok(self.pass.insert(pass).initial)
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
        let prunes = request.may_prune && pass.pruning.is_wanted();
        pass.within_budget(|pass| match prunes {
            true => pass.expand_pruned(state, expansion, &mut self.guidance),
            false => pass.expand_for(state, expansion, &mut self.guidance),
        })?;
        pass.check_test_can_end(state, expansion, prunes)?;
        self.heed_refinements()
    }

    fn finish(&mut self) -> Result<(), Halt> {
        let pass = self.pass.as_mut().expect("the search has started");
        if pass.is_stale(&self.not_preloadable) {
            return Err(Halt::Restart);
        }
        pass.sample_hidden_races(pass.instructions() - pass.began_at)?;
        if pass.time.has_doubt {
            return Err(halt_at(Limit::Cycling));
        }
        pass.check_something_is_left()
    }

    fn explain(&mut self, path: &[StateId], fault: Fault) -> Violation {
        self.pass().explain(path, fault)
    }

    fn memory(&self) -> usize {
        let pass = self.pass.as_ref();
        let shared = self.prefix.as_ref().map_or(0, |prefix| {
            prefix.vm.state.heap.memory() + pass.map_or(0, Pass::shared_memory)
        });
        shared
            + self.sampler.as_ref().map_or(0, |it| it.memory())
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
