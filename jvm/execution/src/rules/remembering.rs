//! Says when the VM may skip a private computation that it remembers.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use vm::Vm;

use super::Rules;

/// For all workers together. It is at most one part in so many of the memory budget.
const MAX_BYTES: usize = 256 << 20;
const PARTS_OF_BUDGET: usize = 8;

/// Counts the instructions that an execution and all its copies have skipped.
#[derive(Clone, Default)]
pub struct Skipped(Arc<AtomicU64>);

impl Skipped {
    pub fn instructions(&self) -> u64 {
        self.0.load(Relaxed)
    }

    pub(super) fn add(&self, instructions: u64) {
        self.0.fetch_add(instructions, Relaxed);
    }
}

impl Rules {
    /// Only a search repeats itself. What is recorded, replayed or observed runs in full.
    pub(super) fn may_remember(&self, vm: &Vm) -> bool {
        self.is_searching(vm)
            && self.steering.is_none()
            && self.observers.is_empty()
            && self.branches.can_do_without_repeats(vm.running.thread)
    }

    pub(super) fn room_for_remembering(&self) -> usize {
        self.budget.limits().max_memory.map_or(MAX_BYTES, |it| MAX_BYTES.min(it / PARTS_OF_BUDGET))
    }
}
