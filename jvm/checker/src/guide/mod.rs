//! Estimates how promising a state is, for the heuristic searches.
//!
//! An estimate only orders states, so nothing here can change a verdict.

mod analyses;
mod budget;
mod calls;
mod distance;
mod flow;
mod goal;

mod peek;
mod targets;

use std::collections::BTreeSet;
use std::sync::Arc;

pub(crate) use analyses::Analyses;
use distance::Distances;
use execution::{Execution, Hints};
use goal::Goals;
use mc_core::{Guide, StateId, Successor};
use rustc_hash::FxHashMap;
use targets::Targets;
use vm::{Failure, Origin, Thread};

use crate::options::CheckOptions;

/// What the search has asked to be told. It outlasts the passes.
#[derive(Default)]
pub(crate) struct Guidance {
    pub guide: Guide,
    pub wants_footprints: bool,
    /// The names of the threads that the search is confined to.
    pub window: Option<Arc<BTreeSet<String>>>,
    targets: Targets,
    context_depth: usize,
    analyses: Arc<Analyses>,
    // Each is fetched when it is first needed, unless the budgets have no room for it then.
    distances: Option<Option<Box<Distances>>>,
    goals: Option<Option<Box<Goals>>>,
    /// How many moves with no branch have ended at each method's id and op.
    stops: FxHashMap<(u32, u32), u32>,
    /// By state: the priority last set on the first path to it.
    priorities: Vec<Option<i32>>,
}

impl Guidance {
    pub fn new(
        Execution { vm, rules }: &Execution,
        options: &CheckOptions,
        analyses: Arc<Analyses>,
    ) -> Result<Self, Failure> {
        let targets = Targets::resolve(vm.program, rules.facts(), &options.targets)?;
        Ok(Self { targets, analyses, context_depth: options.context_depth, ..Self::default() })
    }

    /// For another worker.
    pub fn fork(&self) -> Self {
        Self {
            window: self.window.clone(),
            targets: self.targets.clone(),
            analyses: Arc::clone(&self.analyses),
            distances: None,
            goals: None,
            stops: self.stops.clone(),
            priorities: self.priorities.clone(),
            ..*self
        }
    }

    #[inline]
    pub fn begin_move(&self, Execution { vm, rules }: &mut Execution) {
        rules.branches.begin_measuring(vm.program, self.guide == Guide::Coverage);
        rules.hints = Hints::default();
    }

    /// For an execution that has just moved out of the state `from` in so many instructions.
    pub fn assess(
        &mut self,
        execution: &Execution,
        from: StateId,
        instructions: u64,
        to: &mut Successor,
    ) {
        let Execution { vm, rules } = execution;
        let estimate = match self.guide {
            Guide::None | Guide::Blocked | Guide::Structural => return,
            Guide::Coverage => self.familiarity(execution).into(),
            Guide::User => self.by_hints(rules.hints, from, to.state),
            Guide::Goal => self
                .goals
                .get_or_insert_with(|| self.analyses.goals(execution, &self.targets).map(Box::new))
                .as_mut()
                .map_or(0, |goals| goals.of(vm)),
            Guide::Distance | Guide::ContextDistance => {
                to.cost = instructions.clamp(1, u32::MAX.into()) as u32;
                let new = || {
                    self.analyses
                        .distances(execution, &self.targets, self.context_depth)
                        .map(Box::new)
                };
                let distances = self.distances.get_or_insert_with(new).as_mut();
                distances.map_or(0, |it| it.of(vm, self.guide == Guide::ContextDistance))
            }
        };
        to.estimate = if vm.state.threads.iter().any(is_failing) { 0 } else { estimate };
    }

    /// To be called when the ids of states lose their meaning.
    pub fn forget_states(&mut self) {
        self.priorities = Vec::new();
    }

    pub fn memory(&self) -> usize {
        size_of_val(self.priorities.as_slice())
            + self.distances.iter().flatten().map(|it| it.memory()).sum::<usize>()
    }

    /// How often the move's rarest branch was taken before. For a move with no branch, the place
    /// where it ends stands in, or a thread that loops without one would always come first.
    fn familiarity(&mut self, Execution { vm, rules }: &Execution) -> u32 {
        rules.branches.rarest().unwrap_or_else(|| {
            let mut frames = vm.state.threads[vm.running.thread].stack.frames.iter().rev();
            let frame = frames.find(|frame| frame.body.method.class.is_user_code);
            let stop = frame.map_or((0, 0), |frame| (frame.body.method.id, frame.pc));
            let count = self.stops.entry(stop).or_default();
            std::mem::replace(count, count.saturating_add(1))
        })
    }

    fn by_hints(&mut self, hints: Hints, from: StateId, to: StateId) -> u64 {
        const BORING: u64 = 1 << 33;
        let (from, to) = (from.0 as usize, to.0 as usize);
        self.priorities.resize(self.priorities.len().max(from.max(to) + 1), None);
        let priority = hints.priority.or(self.priorities[from]).unwrap_or(0);
        self.priorities[to].get_or_insert(priority);
        match hints.is_interesting {
            Some(true) => 0,
            Some(false) => BORING,
            None => 1 + u64::from(i32::MAX.abs_diff(priority)),
        }
    }
}

/// Whether a throwable has left the thread's own code, and only has to be reported.
fn is_failing(thread: &Thread) -> bool {
    thread.stack.frames.get(1).map(|frame| frame.body.method).is_some_and(|method| {
        matches!(method.class.origin, Origin::Support)
            && matches!(method.name, "dispatch" | "mainFailed")
    })
}
