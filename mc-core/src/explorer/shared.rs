//! What the workers of a search share: the budgets, and the signal to stop.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Instant;

use crate::budget::{Budget, Meter};
use crate::sync::Apart;

pub(crate) struct SharedState {
    pub started: Instant,
    /// Each worker and each model has a clone.
    pub meter: Meter,
    is_pass_over: AtomicBool,
    states: Apart<AtomicU64>,
}

impl SharedState {
    pub fn new(budget: Budget) -> Self {
        let (is_pass_over, states) = Default::default();
        let started = Instant::now();
        Self { started, meter: Meter::new(budget, started), is_pass_over, states }
    }

    /// Counts states against the budget, and returns those of all workers so far.
    pub fn count_states(&self, budget: &Budget, states: u64) -> u64 {
        // Without a limit, workers need not contend for the counter.
        budget.max_states.map_or(0, |_| self.states.fetch_add(states, Relaxed) + states)
    }

    pub fn is_pass_over(&self) -> bool {
        self.is_pass_over.load(Relaxed)
    }

    pub fn end_pass(&self) {
        self.is_pass_over.store(true, Relaxed);
    }

    /// For the one worker that is left.
    pub fn resume(&self) {
        self.is_pass_over.store(false, Relaxed);
    }
}
