//! Holds to the budgets what the search cannot count: the prefix, and the side searches that decide
//! whether time passes and whether a test can end. Each can outlast a budget many times over.

use mc_core::{Budget, Halt, Meter};

use super::pass::Pass;
use super::transition::MAX_TURN_TICKS;
use crate::Vm;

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
        let Pass { vm, store, .. } = pass;
        let Some(meter) = &mut vm.allowance.meter else { return Ok(()) };
        let mut reason = meter.check_time();
        if reason.is_none() && walked >= SHORT_WALK {
            let stored = store.own_memory() + store.shared_memory();
            let growth = stored.saturating_sub(*self.stored_before.get_or_insert(stored));
            reason = meter.check(growth + walked * BYTES_PER_WALKED_STATE);
        }
        reason.map_or(Ok(()), |reason| Err(Halt::Incomplete(reason)))
    }
}

impl Vm {
    pub(super) fn budget(&self) -> Budget {
        self.allowance.meter.as_ref().map(Meter::budget).unwrap_or_default()
    }

    /// The most states that a side search may walk, if its own limit is `limit`.
    pub(super) fn states_of_a_walk(&self, limit: usize) -> usize {
        self.budget().max_states.map_or(limit, |states| states.min(limit as u64) as usize)
    }

    /// The reason to stop a prefix of so many ticks. It counts as the turns that it would fill.
    pub(super) fn check_prefix_length(&self, ticks: u64) -> Option<String> {
        self.budget().check_path(ticks / MAX_TURN_TICKS)
    }
}
