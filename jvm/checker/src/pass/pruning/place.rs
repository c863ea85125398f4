//! Where a thread is in its code, whatever its number.

use std::hash::{Hash, Hasher};

use mc_core::pruning::ProgramPoint;
use rustc_hash::FxHasher;
use vm::Vm;

/// So many of the innermost frames count.
const FRAMES: usize = 12;

#[derive(Clone, Copy)]
pub(super) struct Place(u64);

impl Place {
    pub fn of(vm: &Vm, thread: usize) -> Self {
        let frames = &vm.state.threads[thread].stack.frames;
        let mut hasher = FxHasher::default();
        frames.len().hash(&mut hasher);
        for frame in frames.iter().rev().take(FRAMES) {
            hasher.write_u64(u64::from(frame.body.method.id) << 32 | u64::from(frame.pc));
        }
        Self(hasher.finish())
    }

    pub fn of_thread(self, number: usize) -> ProgramPoint {
        ProgramPoint(self.0.wrapping_add(number as u64))
    }
}
