//! A state *subsumes* one that differs only in having spent more of what bounds the perturbations.
//!
//! All that can follow the second can follow the first, so a proof needs only that. The clock's jump
//! at a read is the exception, since it takes all the stall that is left. Where the program has such
//! reads, the second must have as much left as the first, or none.

use std::sync::Arc;

use execution::{Assumption, Execution, Perturbation};
use mc_core::{Expansion, StateId};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use vm::{Clock, Shared};

use crate::pass::Pass;
use crate::pass::expansion::Fault;

/// About what an entry takes, with the spare room of its table.
const BYTES_OF_ENTRY: usize = 100;

/// The states that have spent anything, by the one that they would be without that.
type Variants = FxHashMap<StateId, SmallVec<[(Spent, StateId); 1]>>;

#[derive(Default)]
pub(super) struct Subsumption {
    variants: Arc<Shared<Variants>>,
    /// Those that count as this worker's.
    entries: usize,
    /// The states that stand in for successors of the state being expanded.
    stand_ins: Vec<StateId>,
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Spent {
    stalled: u64,
    overtaken: u64,
    has_woken_spuriously: bool,
}

impl Subsumption {
    pub fn fork(&self) -> Self {
        Self { variants: Arc::clone(&self.variants), ..Self::default() }
    }

    pub fn memory(&self) -> usize {
        self.entries * BYTES_OF_ENTRY
    }
}

impl Spent {
    fn take_from(clock: &mut Clock) -> Self {
        Self {
            stalled: std::mem::take(&mut clock.stalled),
            overtaken: std::mem::take(&mut clock.overtaken),
            has_woken_spuriously: std::mem::take(&mut clock.has_woken_spuriously),
        }
    }

    fn is_within(self, other: Self) -> bool {
        self.stalled <= other.stalled
            && self.overtaken <= other.overtaken
            && self.has_woken_spuriously <= other.has_woken_spuriously
    }
}

impl Pass {
    /// Puts a state that the search has come to in the place of each successor that it subsumes.
    pub(super) fn stand_in_for_successors(&mut self, out: &mut Expansion<Fault>) {
        use Perturbation::{Sleep, SpuriousWakeup, Stall};
        let rules = &self.execution.rules;
        if !self.pruning.reductions.subsumption
            || ![Stall, Sleep, SpuriousWakeup].into_iter().any(|it| rules.is_in_force(it))
            || !rules.assumptions.include(Assumption::SUBSUMPTION)
        {
            return;
        }
        for successor in &mut out.successors {
            if let Some(stand_in) = self.subsumer_of(successor.state) {
                self.execution.rules.assumptions.rely_on(Assumption::SUBSUMPTION);
                self.log_renaming(successor.state, Default::default(), stand_in);
                self.pruning.subsumption.stand_ins.push(stand_in);
                successor.state = stand_in;
            }
        }
    }

    /// No move leads to them, so the search must not take them for the way there.
    pub fn drop_stand_ins(&mut self, out: &mut Expansion<Fault>) {
        for stand_in in self.pruning.subsumption.stand_ins.drain(..) {
            out.successors.retain(|it| it.state != stand_in);
        }
    }

    /// Whether a path of the audit's graph goes from some state to one that subsumes it.
    pub(in crate::pass) fn has_stand_in(&mut self, path: &[StateId]) -> bool {
        let spent = Vec::from_iter(path.iter().map(|&state| self.take_spent(state)));
        !spent.is_sorted_by(|earlier, later| earlier.is_within(*later))
    }

    fn subsumer_of(&mut self, state: StateId) -> Option<StateId> {
        let spent = self.take_spent(state);
        if spent == Spent::default() {
            return None;
        }
        let Execution { vm, rules } = &self.execution;
        let unspent = self.store.save(vm);
        let may_jump =
            rules.assumptions.may_stall_at_reads && spent.stalled < rules.semantics.max_stall;
        let (pruner, subsumption) = (&self.pruning.pruner, &mut self.pruning.subsumption);
        let subsumes = |&&(least, other): &&(Spent, StateId)| {
            other != state
                && least.is_within(spent)
                && (!may_jump || least.stalled == spent.stalled)
                && pruner.has_arrived(other)
        };
        if subsumes(&&(Spent::default(), unspent)) {
            return Some(unspent);
        }
        let mut variants = subsumption.variants.lock();
        let variants = variants.entry(unspent).or_default();
        let subsumer = variants.iter().find(subsumes).map(|it| it.1);
        if subsumer.is_none() && !variants.contains(&(spent, state)) {
            variants.push((spent, state));
            subsumption.entries += 1;
        }
        subsumer
    }

    /// Leaves the VM in that state, but with nothing spent.
    fn take_spent(&mut self, state: StateId) -> Spent {
        self.restore(state);
        Spent::take_from(&mut self.execution.vm.state.clock)
    }
}
