//! What the workers of a search share: the budgets, and the signal to stop.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};
use std::time::Instant;

use super::Budget;
use crate::sync::Apart;

/// A worker tells the others of a change in its memory once it is this large.
const NOTABLE_BYTES: usize = 64 << 10;

pub(super) struct Crew {
    pub started: Instant,
    is_pass_over: AtomicBool,
    states: Apart<AtomicU64>,
    bytes: Apart<AtomicUsize>,
}

impl Crew {
    pub fn new() -> Self {
        let (is_pass_over, states, bytes) = Default::default();
        Self { started: Instant::now(), is_pass_over, states, bytes }
    }

    pub fn is_pass_over(&self) -> bool {
        self.is_pass_over.load(Relaxed)
    }

    pub fn end_pass(&self) {
        self.is_pass_over.store(true, Relaxed);
    }

    /// For the one worker that is left.
    pub fn reopen(&self) {
        self.is_pass_over.store(false, Relaxed);
    }
}

/// One worker's account with the crew. Each check gives the reason to stop, if there is one.
pub(super) struct Seat<'a> {
    pub crew: &'a Crew,
    /// Its part of the crew's bytes.
    told: usize,
    /// Those of all workers, at its last check.
    pub total: usize,
}

impl<'a> Seat<'a> {
    pub fn new(crew: &'a Crew) -> Self {
        Self { crew, told: 0, total: 0 }
    }

    pub fn check_time(&self, budget: &Budget) -> Option<String> {
        budget.check_time(self.crew.started)
    }

    pub fn check_new_state(&self, budget: &Budget) -> Option<String> {
        // Without a limit, workers need not contend for the counter.
        budget.max_states?;
        budget.check_states(self.crew.states.fetch_add(1, Relaxed) + 1)
    }

    pub fn check_memory(&mut self, budget: &Budget, bytes: usize) -> Option<String> {
        if bytes.abs_diff(self.told) >= NOTABLE_BYTES {
            let before = std::mem::replace(&mut self.told, bytes);
            self.crew.bytes.fetch_add(bytes.wrapping_sub(before), Relaxed);
        }
        self.total = self.crew.bytes.load(Relaxed) - self.told + bytes;
        budget.check_memory(self.total)
    }
}

impl Drop for Seat<'_> {
    fn drop(&mut self) {
        self.crew.bytes.fetch_sub(self.told, Relaxed);
    }
}
