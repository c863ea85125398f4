//! Holds the side searches to the budgets: those that decide whether time passes and whether a test
//! can end. The search cannot count them, and each can outlast a budget many times over.

use execution::Execution;
use mc_core::Halt;

use super::Pass;

/// What a walk keeps for each state: its place, its visit and its edges.
const BYTES_PER_WALKED_STATE: usize = 200;

/// Most walks end before this many states, and are not worth measuring.
const SHORT_WALK: usize = 4;

#[derive(Default)]
pub(super) struct SideSearch {
    /// The size of the store when the walk stopped being short.
    stored_before: Option<usize>,
}

impl SideSearch {
    /// For each step of a walk that has seen so many states.
    pub fn heed_budget(&mut self, pass: &mut Pass, walked: usize) -> Result<(), Halt> {
        let Pass { execution: Execution { rules, .. }, store, .. } = pass;
        let Some(meter) = &mut rules.budget.meter else { return Ok(()) };
        let mut reason = meter.check_time();
        if reason.is_none() && walked >= SHORT_WALK {
            let stored = store.own_memory() + store.shared_memory();
            let growth = stored.saturating_sub(*self.stored_before.get_or_insert(stored));
            reason = meter.check(growth + walked * BYTES_PER_WALKED_STATE);
        }
        reason.map_or(Ok(()), |reason| Err(Halt::Incomplete(reason)))
    }
}

impl Pass {
    /// The most states that a side search may walk, if its own limit is `limit`.
    pub(super) fn states_of_a_walk(&self, limit: usize) -> usize {
        let max_states = self.execution.rules.budget.limits().max_states;
        max_states.map_or(limit, |states| states.min(limit as u64) as usize)
    }
}
