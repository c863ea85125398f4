//! A check as a model for the search: it starts the passes, and hands each request to the last.

use mc_core::{
    Actor, Expansion, Forget, Guided, Halt, Liveness, Ltl, LtlCounterexample, Metered, Model,
    Prune, Request, StateId, Step, Window,
};
use rustc_hash::FxHashSet;

use super::expansion::Fault;
use super::findings::Findings;
use super::knowledge::Shortcuts;
use super::pass::Pass;
use super::pruning::Pruning;
use super::suspicions::Suspicions;
use super::time::TimeAnalysis;
use crate::coverage::PathsByState;
use crate::guide::Guidance;
use crate::report::{Coverage, Observations, Violation};
use crate::vm::Purpose;
use crate::{CheckOptions, ClassRef, Failure, Launch, Library, Shortcut, Vm};

/// A program as a transition system.
pub struct Checker {
    pub(super) options: CheckOptions,
    /// The VM before or at the end of its prefix. No search has run on it. A fork has none.
    pub(super) prefix: Option<Vm>,
    /// The classes that are initialised after the prefix, and those that cannot be.
    pub(super) preloaded: Vec<ClassRef>,
    pub(super) not_preloadable: FxHashSet<u32>,
    pub(super) pass: Option<Pass>,
    /// Those of the VMs that have been dropped.
    pub(super) earlier_instructions: u64,
    /// That of the passes that have been dropped, without their instructions.
    pub(super) earlier_work: u64,
    pub(super) guidance: Guidance,
    pub(super) suspicions: Suspicions,
    /// For a fork, the instruction count at its start.
    pub(super) forked_at: Option<u64>,
}

/// A pass that has learnt something goes on for at least this many instructions, since what it
/// learns meanwhile needs no restart of its own.
const MIN_LEARNING_INSTRUCTIONS: u64 = 20_000;

impl Checker {
    /// Boots the JDK. The program itself starts with the search.
    pub fn new(launch: Launch, library: Library, options: CheckOptions) -> Result<Self, Failure> {
        let purpose = Purpose::Check { keeps_output: options.outcomes };
        Self::of(Vm::boot(launch, library, options.semantics, purpose)?, options)
    }

    pub(super) fn of(prefix: Vm, options: CheckOptions) -> Result<Self, Failure> {
        Ok(Self {
            preloaded: Vec::new(),
            not_preloadable: FxHashSet::default(),
            pass: None,
            earlier_instructions: 0,
            earlier_work: 0,
            guidance: Guidance::new(prefix.program, &options)?,
            suspicions: Suspicions::default(),
            options,
            prefix: Some(prefix),
            forked_at: None,
        })
    }

    pub fn observations(&self) -> Observations {
        let vm = self.vm();
        let mut observations =
            self.pass.as_ref().map(|it| it.findings.observations.clone()).unwrap_or_default();
        if let Some(pass) = &self.pass {
            observations.warnings = self.suspicions.unconfirmed(&pass.findings, vm.semantics.races);
        }
        observations.machines = vm.machines.reports();
        observations.swallowed = vm.swallowed.clone();
        observations.assumptions = vm.assumptions.clone();
        observations.assumptions_used = vm.knowledge.used.iter().copied().collect();
        if let Shortcuts::AllBut(invalidated) = &vm.knowledge.shortcuts {
            observations.assumptions_invalidated = invalidated.iter().copied().collect();
        }
        observations.relies_on_sequential_consistency |= vm.has_relaxed_access;
        observations.instructions = self.earlier_instructions + vm.instructions;
        observations
    }

    /// What has run of the user's code, in all executions so far. This reads the class path.
    pub fn coverage(&self) -> Coverage {
        self.vm().program.coverage()
    }

    fn vm(&self) -> &Vm {
        self.pass.as_ref().map_or_else(|| self.prefix(), |pass| &pass.vm)
    }

    fn prefix(&self) -> &Vm {
        self.prefix.as_ref().expect("a fork starts no pass")
    }

    /// Asks for a restart once a pass has gone on for a while with assumptions that are wrong.
    fn heed_lessons(&mut self) -> Result<(), Halt> {
        let pass = self.pass.as_mut().expect("the search has started");
        let is_stale =
            !pass.vm.knowledge.lessons.is_empty() && pass.is_stale(&self.not_preloadable);
        pass.exchange_news();
        if pass.store.is_nearly_full() {
            return Err(Halt::Incomplete("the state store can number no more states".to_owned()));
        }
        if !is_stale {
            return Ok(());
        }
        let now = pass.vm.instructions;
        let grace = MIN_LEARNING_INSTRUCTIONS.max((now - pass.began_at) / 2);
        if now >= *pass.restart_at.get_or_insert(now + grace) { Err(Halt::Restart) } else { Ok(()) }
    }

    /// Says what to measure, and which threads to try first, in the expansion to come.
    fn follow(&mut self, request: Request) {
        self.guidance.guide = request.guide;
        self.guidance.notes_touches = request.wants_footprints;
        self.guidance.window = request.window.map(|window| self.suspicions.threads_of(window));
    }

    fn pass(&mut self) -> &mut Pass {
        self.pass.as_mut().expect("the search has started")
    }

    /// A pass over a new base, which takes over what the last one has learnt and found.
    fn rebase(&mut self, last: Option<Pass>) -> Pass {
        let mut vm = self.preloaded_vm();
        let mut findings = Findings::default();
        if let Some(last) = last {
            self.earlier_work += last.work();
            self.earlier_instructions += last.vm.instructions - self.prefix().instructions;
            (vm.knowledge, vm.swallowed) = (last.vm.knowledge, last.vm.swallowed);
            findings = last.findings;
            vm.knowledge.forget_locations();
            vm.assumptions.extend(last.vm.assumptions);
            vm.has_relaxed_access |= last.vm.has_relaxed_access;
        }
        Pass::new(vm, findings, &self.preloaded, &self.options)
    }

    /// A copy of the prefix with the late classes initialised, those that allow it.
    fn preloaded_vm(&mut self) -> Vm {
        loop {
            let mut vm = self.prefix().clone();
            match self.preloaded.iter().position(|class| !vm.preload(class)) {
                Some(failed) => self.not_preloadable.insert(self.preloaded.remove(failed).id),
                None => return vm,
            };
        }
    }
}

impl Model for Checker {
    type Fault = Fault;
    type Counterexample = Violation;

    fn start(&mut self, out_of_budget: &dyn Fn(usize) -> Option<String>) -> Result<StateId, Halt> {
        let pass = match self.pass.take() {
            None => {
                self.prefix.as_mut().expect("a fork starts no pass").run_prefix(out_of_budget)?;
                self.rebase(None)
            }
            Some(mut pass) => {
                let before = self.preloaded.clone();
                let late = pass.vm.knowledge.apply_lessons();
                self.preloaded
                    .extend(late.iter().filter(|it| !self.not_preloadable.contains(&it.id)));
                if !pass.vm.knowledge.takes(Shortcut::FIXED_SETTINGS) {
                    self.preloaded.clear();
                }
                if self.preloaded == before {
                    (pass.began_at, pass.restart_at) = (pass.vm.instructions, None);
                    pass.time = TimeAnalysis::default();
                    pass.pruning = Pruning::new(self.options.reductions, &pass.vm.knowledge);
                    pass
                } else {
                    self.rebase(Some(pass))
                }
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
        pass.exchange_news();
        let prunes = request.may_prune && pass.pruning.is_wanted();
        pass.within_budget(|pass| match prunes {
            true => pass.expand_pruned(state, expansion, &mut self.guidance),
            false => pass.expand_for(state, expansion, &mut self.guidance),
        })?;
        pass.check_test_can_end(state, expansion, prunes)?;
        self.heed_lessons()
    }

    fn finish(&mut self) -> Result<(), Halt> {
        let pass = self.pass.as_mut().expect("the search has started");
        if pass.is_stale(&self.not_preloadable) {
            return Err(Halt::Restart);
        }
        pass.sample_hidden_races(pass.vm.instructions - pass.began_at)?;
        if let Some(reason) = pass.time.doubt() {
            return Err(Halt::Incomplete(reason));
        }
        pass.check_something_is_left()
    }

    fn explain(&mut self, path: &[StateId], fault: Fault) -> Violation {
        self.pass().explain(path, fault)
    }

    fn memory(&self) -> usize {
        let pass = self.pass.as_ref();
        let shared = self
            .prefix
            .as_ref()
            .map_or(0, |prefix| prefix.heap.memory() + pass.map_or(0, Pass::shared_memory));
        shared + self.guidance.memory() + pass.map_or(0, Pass::own_memory)
    }

    fn assumptions_hold(&mut self) -> bool {
        self.pass.as_mut().is_none_or(|pass| {
            pass.exchange_news();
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
        self.vm().knowledge.has_formulas.then_some(self)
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

impl Prune for Checker {
    fn reopen(&mut self, states: &mut Vec<StateId>) {
        self.pass().pruning.pruner.reopen(states);
    }

    fn realize(&mut self, path: Vec<StateId>) -> Vec<StateId> {
        self.pass().realize(&path)
    }
}

impl Guided for Checker {
    fn watch(&mut self, seed: u64) -> Result<Vec<Window>, Halt> {
        self.watch_briefly(seed)?;
        Ok(self.suspicions.windows())
    }
}

impl Liveness<Violation> for Checker {
    fn explain_cycle(&mut self, stem: &[StateId], cycle: &[usize]) -> Violation {
        self.pass().explain_cycle(stem, cycle)
    }
}

impl Ltl<Violation> for Checker {
    fn explain_ltl(&mut self, breach: LtlCounterexample) -> Violation {
        self.pass().explain_breach(breach)
    }
}

impl Step<Fault> for Checker {
    fn actors(&mut self, state: StateId, actors: &mut Vec<Actor>) {
        let Pass { vm, store, .. } = self.pass();
        store.restore(vm, state);
        let alive = vm.threads.iter().enumerate().filter(|(_, thread)| thread.is_alive());
        actors.extend(alive.map(|(number, _)| number as Actor));
    }

    fn step(
        &mut self,
        state: StateId,
        actor: Actor,
        expansion: &mut Expansion<Fault>,
    ) -> Result<bool, Halt> {
        self.follow(Request::default());
        let pass = self.pass.as_mut().expect("the search has started");
        let is_known = pass
            .within_budget(|pass| pass.step(state, actor.into(), expansion, &mut self.guidance))?;
        if !is_known {
            expansion.clear();
        }
        self.heed_lessons().map(|()| is_known)
    }
}

impl Forget for Checker {
    fn forget(&mut self) -> StateId {
        self.guidance.forget_states();
        let pass = self.pass();
        pass.initial = pass.store.forget(&mut pass.vm, pass.initial);
        pass.time.forget_states();
        pass.paths = PathsByState::default();
        pass.initial
    }

    fn fingerprint(&mut self, state: StateId) -> u64 {
        let Pass { vm, store, .. } = self.pass();
        store.fingerprint(vm, state)
    }
}

impl Metered for Checker {
    fn work(&self) -> u64 {
        let instructions = self.earlier_instructions + self.vm().instructions;
        instructions + self.earlier_work + self.pass.as_ref().map_or(0, Pass::work)
    }

    fn set_meter(&mut self, meter: mc_core::Meter) {
        self.prefix.as_mut().expect("a fork starts no search").allowance.meter = Some(meter);
    }
}

impl From<Failure> for Halt {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::BadInput(message) => Self::BadInput(message),
            Failure::Unsupported(message) => Self::Unsupported(message),
            Failure::Incomplete(message) => Self::Incomplete(message),
        }
    }
}
