//! What one pass of a check holds.

use mc_core::StateId;
use rustc_hash::FxHashSet;

use super::bulletin::Bulletin;
use super::findings::Findings;
use super::knowledge::Lesson::LateClass;
use super::pruning::Pruning;
use super::time::TimeAnalysis;
use super::transition::Move;
use crate::coverage::PathsByState;
use crate::state::Store;
use crate::{CheckOptions, ClassRef, Vm};

/// The time that a move and the encoding of an object take, in instructions.
const WORK_OF_MOVE: u64 = 700;
const WORK_OF_OBJECT: u64 = 15;

/// One search, under one set of assumptions.
pub(super) struct Pass {
    pub vm: Vm,
    pub store: Store,
    pub initial: StateId,
    pub preloaded: Vec<String>,
    pub findings: Findings,
    pub time: TimeAnalysis,
    pub pruning: Pruning,
    pub paths: PathsByState,
    /// The move to each successor of the last expansion.
    pub moves: Vec<Move>,
    /// One of its moves that ends the program.
    pub last_move: Option<Move>,
    pub moves_made: u64,
    pub shrinking: crate::Shrinking,
    /// The instruction count at the start, and that at which lessons are put in force.
    pub began_at: u64,
    pub restart_at: Option<u64>,
    /// While there are other workers.
    pub bulletin: Option<Bulletin>,
}

impl Pass {
    /// Freezes the VM, in which the classes `preloaded` have been initialised.
    pub fn new(
        mut vm: Vm,
        findings: Findings,
        preloaded: &[ClassRef],
        options: &CheckOptions,
    ) -> Self {
        let reductions = options.reductions;
        vm.knowledge.is_reducing = reductions.long_turns;
        vm.knowledge.watches_all_reads = !reductions.long_turns;
        vm.knowledge.takes_models = reductions.library_models;
        let mut store = vm.freeze();
        Self {
            initial: store.save(&vm),
            preloaded: preloaded.iter().map(|class| class.name.to_owned()).collect(),
            began_at: vm.instructions,
            pruning: Pruning::new(reductions, &vm.knowledge),
            restart_at: None,
            bulletin: None,
            vm,
            store,
            findings,
            time: TimeAnalysis::default(),
            paths: PathsByState::default(),
            moves: Vec::new(),
            last_move: None,
            moves_made: 0,
            shrinking: options.shrinking,
        }
    }

    pub fn work(&self) -> u64 {
        self.moves_made * WORK_OF_MOVE + self.store.work * WORK_OF_OBJECT
    }

    /// Leaves out what the forks share.
    pub fn own_memory(&self) -> usize {
        self.vm.heap.memory()
            + self.store.own_memory()
            + self.time.memory()
            + self.paths.memory()
            + self.pruning.pruner.own_memory()
    }

    pub fn shared_memory(&self) -> usize {
        self.store.shared_memory() + self.pruning.pruner.shared_memory() + self.vm.machines.memory()
    }

    pub fn exchange_news(&mut self) {
        if let Some(bulletin) = &mut self.bulletin {
            bulletin.exchange(&mut self.vm.knowledge);
        }
    }

    /// Whether the pass has learnt that its assumptions are wrong.
    pub fn is_stale(&mut self, not_preloadable: &FxHashSet<u32>) -> bool {
        let lessons = &mut self.vm.knowledge.lessons;
        lessons.retain(|it| !matches!(it, LateClass(class) if not_preloadable.contains(&class.id)));
        !lessons.is_empty()
    }
}
