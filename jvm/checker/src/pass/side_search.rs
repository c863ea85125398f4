//! Holds the side searches to the budgets: those that decide whether time passes and whether a test
//! can end. The search cannot count them, and each can outlast a budget many times over.

use execution::Execution;
use mc_core::Halt;

use super::{Pass, halt_for};

/// What a walk keeps for each state: its place, its visit and its edges.
const BYTES_PER_WALKED_STATE: usize = 200;

/// Most walks end before this many states, and are not worth measuring.
const SHORT_WALK: usize = 4;

#[derive(Default)]
pub(super) struct SideSearch {
    /// The size of the store when the walk stopped being short.
    stored_before: Option<usize>,
    /// The work of the pass when the walk began.
    began_at: Option<u64>,
}

impl SideSearch {
    /// For each step of a walk that has seen so many states.
    pub fn heed_budget(&mut self, pass: &mut Pass, walked: usize) -> Result<(), Halt> {
        let work = pass.work() + pass.instructions() - pass.began_at;
        let began_at = *self.began_at.get_or_insert(work);
        // The states that this throws away have cost less than the walk so far.
        let is_searching = pass.execution.rules.budget.is_enforced && !pass.findings.is_aside;
        // A counter may be all that keeps the walk from coming round.
        if is_searching && pass.consider_slicing() {
            return Err(Halt::Restart);
        }
        if let Some(longest) = pass
            .longest_walk
            .as_mut()
            .filter(|it| is_searching && work - began_at > began_at.max(**it))
        {
            *longest *= 2;
            return Err(Halt::Restart);
        }
        let Pass { execution: Execution { rules, .. }, store, .. } = pass;
        let heeded = rules.budget.enforce(|budget| {
            let lack_of_time = budget.lack_of_time();
            if lack_of_time.is_some() || walked < SHORT_WALK {
                return lack_of_time;
            }
            let stored = store.memory();
            let growth = stored.saturating_sub(*self.stored_before.get_or_insert(stored));
            budget.meter.as_mut()?.check(growth + walked * BYTES_PER_WALKED_STATE)
        });
        heeded.map_err(halt_for)
    }
}

impl Pass {
    /// The most states that a side search may walk, if its own limit is `limit`.
    pub(super) fn states_of_a_walk(&self, limit: usize) -> usize {
        let max_states = self.execution.rules.budget.limits().max_states;
        max_states.map_or(limit, |states| states.min(limit as u64) as usize)
    }
}
