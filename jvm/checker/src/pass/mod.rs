//! One pass of a check: a search under one set of assumptions.

mod copies;
mod expansion;
mod findings;
mod hidden_races;
mod livelocks;
mod load_buffering;
mod measures;
mod polling;
mod properties;
mod pruning;
mod races;
mod recording;
mod shared_refinements;
mod shrinking;
mod side_search;
mod solo;
mod time;
mod timeout_cache;
mod wakeups;

use std::ops::Range;

use coverage::PathsByState;
use execution::{Execution, Move, Perturbation, Refinement, Reorderable};
pub use expansion::Fault;
pub(crate) use expansion::users_place;
use explain::{Explainer, Limit, Vocabulary};
pub(crate) use findings::Findings;
pub(crate) use hidden_races::Keeping;
pub(crate) use livelocks::Round;
use mc_core::{Halt, StateId, WalkedGraph};
use pruning::Pruning;
use rustc_hash::FxHashSet;
use shared_refinements::SharedRefinements;
pub(crate) use shrinking::Likeness;
use state::Store;
pub(crate) use time::{TimeAnalysis, allows_overtaking};
use vm::{ClassRef, Failure, Stop};

use crate::machines::Machines;
use crate::options::{CheckOptions, OnViolation, Shrinking};

/// The time that a move and the encoding of an object take, in instructions.
const WORK_OF_MOVE: u64 = 700;
const WORK_OF_OBJECT: u64 = 15;

/// A search that ends within this much work has no need of slicing.
const FIRST_SLICING: u64 = 200 * WORK_OF_MOVE;

pub(crate) struct Pass {
    pub execution: Execution,
    pub store: Store,
    pub initial: StateId,
    pub findings: Findings,
    pub machines: Machines,
    pub time: TimeAnalysis,
    pub pruning: Pruning,
    walked: WalkedGraph,
    order: Option<Box<hidden_races::OrderGraph>>,
    pub moves_made: u64,
    /// The work at which it began, and that at which it next looks for fields to slice.
    slicing_work: Range<u64>,
    /// The instruction count at the start, and that at which refinements are put in force.
    pub began_at: u64,
    pub restart_at: Option<u64>,
    /// While a sampler needs time too: the work after which a side search gives way, by a restart.
    pub longest_walk: Option<u64>,
    vocabulary: &'static Vocabulary,
    pub shrinking: Shrinking,
    on_violation: Option<OnViolation>,
    pub preloaded: Vec<String>,
    paths: PathsByState,
    /// The move to each successor of the last expansion.
    moves: Vec<Move>,
    trials: Vec<wakeups::Trial>,
    /// One of its moves that ends the program.
    last_move: Option<Move>,
    /// How many of its moves that lead to no state need never come.
    unsure_exits: u32,
    /// The threads that the program's policy keeps from moving in the last expansion.
    vetoed: Vec<usize>,
    /// That of the state which was last left.
    soloist: Option<solo::Soloist>,
    /// While there are other workers.
    shared_refinements: Option<SharedRefinements>,
}

impl Pass {
    /// Freezes the execution, in which the classes `preloaded` have been initialised.
    pub fn new(
        mut execution: Execution,
        preloaded: &[ClassRef],
        options: &CheckOptions,
        vocabulary: &'static Vocabulary,
    ) -> Self {
        let (reductions, assumptions) = (options.reductions, &mut execution.rules.assumptions);
        assumptions.is_reducing = reductions.long_transitions;
        assumptions.may_run_solo = reductions.solo_runs && reductions.long_transitions;
        assumptions.uses_models = reductions.library_models;
        assumptions.additions.may_commute = reductions.commuting_additions;
        assumptions.contention.is_on = reductions.uncontended && reductions.long_transitions;
        assumptions.slicing.is_on = reductions.slicing;
        execution.vm.memory = vm::Memory::new(reductions.remembering);
        execution.watch_all_reads(!reductions.long_transitions);
        let (store, names) =
            (execution.freeze(), preloaded.iter().map(|class| class.name.to_owned()));
        Self::of_frozen(execution, store, names.collect(), options, vocabulary)
    }

    fn of_frozen(
        mut execution: Execution,
        mut store: Store,
        preloaded: Vec<String>,
        options: &CheckOptions,
        vocabulary: &'static Vocabulary,
    ) -> Self {
        execution.rules.ordering.steps = None;
        let began_at = execution.vm.running.instructions;
        Self {
            order: None,
            unsure_exits: 0,
            initial: store.save(&execution.vm),
            preloaded,
            began_at,
            slicing_work: began_at..began_at + FIRST_SLICING,
            pruning: Pruning::new(options.reductions, &execution.rules.assumptions),
            machines: Machines::new(&execution.rules.charts),
            restart_at: None,
            longest_walk: None,
            soloist: None,
            shared_refinements: None,
            execution,
            store,
            findings: Findings::default(),
            time: TimeAnalysis::default(),
            walked: WalkedGraph::default(),
            paths: PathsByState::default(),
            moves: Vec::new(),
            trials: Vec::new(),
            last_move: None,
            vetoed: Vec::new(),
            moves_made: 0,
            shrinking: options.shrinking,
            on_violation: options.on_violation.clone(),
            vocabulary,
        }
    }

    /// Starts over on the same base, under assumptions that have been refined.
    pub fn restart(&mut self, options: &CheckOptions) {
        (self.began_at, self.restart_at, self.soloist) = (self.instructions(), None, None);
        self.time = TimeAnalysis::default();
        self.walked = WalkedGraph::default();
        self.pruning = Pruning::new(options.reductions, &self.execution.rules.assumptions);
    }

    /// Drops all states but the first.
    pub fn forget(&mut self) {
        self.initial = self.store.forget(&mut self.execution.vm, self.initial);
        self.soloist = None;
        self.machines.forget_states();
        self.time.forget_states();
        self.walked = WalkedGraph::default();
        self.keep_order(self.order.as_ref().map_or(Keeping::Nothing, |it| it.keeping));
        self.paths = PathsByState::default();
    }

    /// For another worker. It has a copy of the execution, and shares the program and the store.
    pub fn fork(&mut self) -> Self {
        let mut store = self.store.clone();
        store.work = 0;
        Self {
            execution: self.execution.clone(),
            store,
            preloaded: self.preloaded.clone(),
            on_violation: self.on_violation.clone(),
            findings: self.findings.fork(),
            machines: self.machines.clone(),
            time: self.time.fork(),
            pruning: self.pruning.fork(),
            order: self.order.as_ref().map(|it| hidden_races::OrderGraph::new(it.keeping)),
            walked: WalkedGraph::default(),
            paths: self.paths.clone(),
            slicing_work: self.slicing_work.clone(),
            moves: Vec::new(),
            trials: Vec::new(),
            last_move: None,
            vetoed: Vec::new(),
            moves_made: 0,
            shared_refinements: Some(self.shared_refinements.get_or_insert_default().clone()),
            ..*self
        }
    }

    pub fn absorb(&mut self, other: Self) {
        self.shared_refinements = None;
        self.moves_made += other.moves_made;
        self.store.work += other.store.work;
        self.findings.absorb(other.findings);
        self.time.absorb(&other.time);
        self.walked.absorb(other.walked);
        match (&mut self.order, other.order) {
            (Some(ours), Some(theirs)) => ours.graph.absorb(theirs.graph),
            _ => self.keep_order(Keeping::Nothing),
        }
        self.pruning.pruner.absorb(other.pruning.pruner);
        self.execution.rules.assumptions.absorb(other.execution.rules.assumptions);
        self.execution.rules.notes.absorb(other.execution.rules.notes);
    }

    #[inline]
    pub fn restore(&mut self, state: StateId) {
        self.store.restore(&mut self.execution.vm, state);
    }

    /// Makes moves that a budget may stop. If one does, this halts, even where `moves` has
    /// not looked at how each one ended.
    #[inline]
    pub fn within_budget<T>(
        &mut self,
        moves: impl FnOnce(&mut Self) -> Result<T, Halt>,
    ) -> Result<T, Halt> {
        self.execution.rules.budget.is_enforced = true;
        let result = moves(self);
        let budget = &mut self.execution.rules.budget;
        budget.is_enforced = false;
        budget.settle();
        budget.refusal.take().map_or(result, |reason| Err(Halt::Incomplete(reason)))
    }

    /// Makes moves that have been made before, and must end as they did then.
    pub fn outside_budget<T>(&mut self, moves: impl FnOnce(&mut Self) -> T) -> T {
        let was_enforced = std::mem::take(&mut self.execution.rules.budget.is_enforced);
        let result = moves(self);
        self.execution.rules.budget.is_enforced = was_enforced;
        result
    }

    pub fn explainer(&mut self) -> Explainer<'_> {
        Explainer::new(&mut self.execution, self.vocabulary)
    }

    #[inline]
    pub fn instructions(&self) -> u64 {
        self.execution.vm.running.instructions
    }

    pub fn work(&self) -> u64 {
        self.moves_made * WORK_OF_MOVE + self.store.work * WORK_OF_OBJECT
    }

    /// Leaves out what the forks share.
    pub fn own_memory(&self) -> usize {
        self.execution.vm.state.heap.memory()
            + self.execution.vm.memory.bytes()
            + self.store.own_memory()
            + self.time.memory()
            + self.walked.memory()
            + self.order.as_ref().map_or(0, |it| it.graph.memory())
            + self.paths.memory()
            + self.findings.bytes
            + self.pruning.own_memory()
    }

    pub fn shared_memory(&self) -> usize {
        self.store.shared_memory() + self.pruning.pruner.shared_memory() + self.machines.memory()
    }

    pub fn exchange_refinements(&mut self) {
        if let Some(shared) = &mut self.shared_refinements {
            shared.exchange(&mut self.execution.rules.assumptions);
        }
    }

    /// Has the passes to come reorder the plain reads of one variable too, if that adds anything.
    pub fn let_reads_swap(&mut self) {
        let rules = &mut self.execution.rules;
        if rules.notes.has_kept_reads_in_order {
            rules.note_reorderable(Reorderable::Reads);
        }
    }

    /// Has the passes to come slice the fields that only make states. It looks ever more seldom,
    /// so that the restarts cost a small part of the search. Says whether it has looked, and there is
    /// anything to refine.
    #[inline]
    pub fn consider_slicing(&mut self) -> bool {
        let (work, Range { start, end }) =
            (self.work() + self.instructions(), &mut self.slicing_work);
        if work < *end {
            return false;
        }
        *end = work + 3 * (work - *start);
        let assumptions = &mut self.execution.rules.assumptions;
        assumptions.slicing.proposals().into_iter().for_each(|it| assumptions.refine(it));
        !assumptions.pending.is_empty()
    }

    /// Whether the pass has seen that its assumptions are wrong.
    #[inline]
    pub fn is_stale(&mut self, not_preloadable: &FxHashSet<u32>) -> bool {
        let rules = &mut self.execution.rules;
        if rules.is_in_force(Perturbation::Reordering)
            && rules.assumptions.reordered.lags_behind(&rules.notes.reorderable)
        {
            rules.assumptions.refine(Refinement::Reorderable);
        }
        let pending = &mut rules.assumptions.pending;
        pending.retain(
            |it| !matches!(it, Refinement::LateClass(class) if not_preloadable.contains(&class.id)),
        );
        !pending.is_empty()
    }
}

/// What a search makes of a stop that is neither an end of the program nor its failure.
pub(crate) fn halt_of(stop: Stop) -> Halt {
    match stop {
        Stop::Invalidated => Halt::Restart,
        other => halt_for(other.into_failure()),
    }
}

pub(crate) fn halt_for(failure: Failure) -> Halt {
    match failure {
        Failure::BadInput(message) => Halt::BadInput(message),
        Failure::Unsupported(message) => Halt::Unsupported(message),
        Failure::Incomplete(message) => Halt::Incomplete(message),
    }
}

pub(crate) fn halt_at(limit: Limit) -> Halt {
    Halt::Incomplete(limit.to_string())
}
