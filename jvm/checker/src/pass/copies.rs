//! The passes that serve a sampler: its own, and its referee.

use execution::{Execution, Move, Start, Stuck};
use mc_core::{Actor, Halt, StateId};
use state::Store;

use super::Pass;
use super::expansion::Arrival;
use super::findings::Findings;
use crate::options::CheckOptions;

impl Pass {
    /// A pass from the same base and under the same assumptions, which shares no state.
    pub fn sibling(&mut self, options: &CheckOptions) -> Self {
        self.restore(self.initial);
        let mut execution = self.execution.clone();
        execution.rules.branches.begin_measuring(execution.vm.program, false);
        let store = Store::new(&mut execution.vm, execution.rules.keeps_output());
        Self::of_frozen(execution, store, self.preloaded.clone(), options, self.vocabulary)
    }

    /// One that can go on from this pass's states while this one is in the middle of an execution.
    /// It finds nothing itself.
    pub fn referee(&mut self) -> Self {
        let mut referee = self.fork();
        (self.shared_refinements, referee.shared_refinements) = (None, None);
        (referee.longest_walk, referee.soloist) = (None, None);
        referee.findings = Findings { is_aside: true, ..Findings::default() };
        let Execution { vm, rules } = &mut referee.execution;
        (rules.sampling, rules.steering, vm.running.watched_reads.is_sparing) = (None, None, false);
        rules.budget.is_enforced = false;
        rules.assumptions.pending.clear();
        let is_reducing = rules.assumptions.is_reducing;
        referee.execution.watch_all_reads(!is_reducing);
        referee.keep_order(super::Keeping::Nothing);
        referee
    }

    /// Takes over the assumptions of a pass from the same base.
    pub fn adopt_assumptions(&mut self, other: &Self) {
        self.execution.rules.assumptions.clone_from(&other.execution.rules.assumptions);
        self.execution
            .vm
            .running
            .watched_reads
            .clone_from(&other.execution.vm.running.watched_reads);
    }

    /// [`Pass::clock_moves`], for a state that has not been expanded.
    pub fn clock_moves_of(&mut self, state: StateId) -> Result<Vec<(Move, bool)>, Halt> {
        self.execution.rules.accesses.clear();
        self.restore(state);
        let (mut stuck, mut running, mut reads_clock) = (Vec::new(), Vec::new(), false);
        for thread in Vec::from_iter(self.execution.living_threads()) {
            match self.make_move(state, &Move::new(thread, Start::Run))? {
                Arrival::Stuck(waiting) => stuck.push(waiting),
                _ => {
                    running.push(thread as Actor);
                    reads_clock |= self.execution.rules.transition.has_read_clock;
                }
            }
        }
        match reads_clock || stuck.iter().any(Stuck::has_deadline) {
            true => self.clock_moves(state, &stuck, &running, reads_clock),
            false => Ok(Vec::new()),
        }
    }
}
