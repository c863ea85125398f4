//! Estimates how promising a state is, for the heuristic searches.
//!
//! An estimate only orders states, so nothing here can change a verdict.

mod calls;
mod distance;
mod flow;
mod goal;
mod hints;
mod peek;
mod targets;

use std::collections::BTreeSet;
use std::sync::Arc;

use mc_core::{Guide, StateId, Successor};
use rustc_hash::FxHashMap;

pub(crate) use hints::Hints;

use crate::program::Program;
use crate::thread::Thread;
use crate::{CheckOptions, Failure, Origin, Vm};
use distance::Distances;
use goal::Goals;
use targets::Targets;

/// What the search has asked to be told. It outlasts the passes.
#[derive(Default)]
pub(crate) struct Guidance {
    pub guide: Guide,
    pub notes_touches: bool,
    /// The names of the threads that the search is confined to.
    pub window: Option<Arc<BTreeSet<String>>>,
    targets: Targets,
    context_depth: usize,
    // Each is made when it is first needed.
    distances: Option<Box<Distances>>,
    goals: Option<Box<Goals>>,
    /// How many moves with no branch have ended at each method's id and op.
    stops: FxHashMap<(u32, u32), u32>,
    /// By state: the priority last set on the first path to it.
    priorities: Vec<Option<i32>>,
}

impl Guidance {
    pub fn new(program: &Program, options: &CheckOptions) -> Result<Self, Failure> {
        let targets = Targets::resolve(program, &options.targets)?;
        Ok(Self { targets, context_depth: options.context_depth, ..Self::default() })
    }

    /// For another worker.
    pub fn fork(&self) -> Self {
        Self {
            window: self.window.clone(),
            targets: self.targets.clone(),
            distances: None,
            goals: None,
            stops: self.stops.clone(),
            priorities: self.priorities.clone(),
            ..*self
        }
    }

    #[inline]
    pub fn begin_move(&self, vm: &mut Vm) {
        vm.count_branches(self.guide == Guide::Coverage);
        (vm.branches.rarest, vm.hints) = (None, Hints::default());
    }

    /// For a VM that has just moved out of the state `from` in so many instructions.
    pub fn assess(&mut self, vm: &Vm, from: StateId, instructions: u64, to: &mut Successor) {
        let estimate = match self.guide {
            Guide::None | Guide::Blocked | Guide::Structural => return,
            Guide::Coverage => self.familiarity(vm).into(),
            Guide::User => self.by_hints(vm.hints, from, to.state),
            Guide::Goal => self
                .goals
                .get_or_insert_with(|| Goals::new(vm.program, &self.targets).into())
                .of(vm),
            Guide::Distance | Guide::ContextDistance => {
                to.cost = instructions.clamp(1, u32::MAX.into()) as u32;
                let new = || Distances::new(vm.program, &self.targets, self.context_depth).into();
                self.distances.get_or_insert_with(new).of(vm, self.guide == Guide::ContextDistance)
            }
        };
        to.estimate = if vm.threads.iter().any(is_failing) { 0 } else { estimate };
    }

    /// To be called when the ids of states lose their meaning.
    pub fn forget_states(&mut self) {
        self.priorities = Vec::new();
    }

    pub fn memory(&self) -> usize {
        size_of_val(self.priorities.as_slice())
            + self.distances.as_ref().map_or(0, |it| it.memory())
    }

    /// How often the move's rarest branch was taken before. For a move with no branch, the place
    /// where it ends stands in, or a thread that loops without one would always come first.
    fn familiarity(&mut self, vm: &Vm) -> u32 {
        vm.branches.rarest.unwrap_or_else(|| {
            let mut frames = vm.threads[vm.current].stack.frames.iter().rev();
            let frame = frames.find(|frame| frame.body.tally.is_some());
            let stop = frame.map_or((0, 0), |frame| (frame.body.method.id, frame.pc));
            let count = self.stops.entry(stop).or_default();
            std::mem::replace(count, count.saturating_add(1))
        })
    }

    fn by_hints(&mut self, hints: Hints, from: StateId, to: StateId) -> u64 {
        let (from, to) = (from.0 as usize, to.0 as usize);
        self.priorities.resize(self.priorities.len().max(from.max(to) + 1), None);
        let priority = hints.priority.or(self.priorities[from]).unwrap_or(0);
        self.priorities[to].get_or_insert(priority);
        hints.estimate(priority)
    }
}

/// Whether a throwable has left the thread's own code, and only has to be reported.
fn is_failing(thread: &Thread) -> bool {
    thread.stack.frames.get(1).map(|frame| frame.body.method).is_some_and(|method| {
        matches!(method.class.origin, Origin::Support)
            && matches!(method.name, "dispatch" | "mainFailed")
    })
}
