//! Guesses cheaply whether a thread has been at the same point of a computation before.

use std::hash::{Hash, Hasher};

use classfile::code::Kind;
use rustc_hash::FxHasher;

use crate::thread::Stack;

const SLOTS: usize = 1 << 12;

/// Hashes of the top frames at which lookups have failed. A later one may displace an earlier.
#[derive(Default)]
pub(super) struct Sightings(Vec<u32>);

impl Sightings {
    /// Says whether it has been seen before.
    pub fn add(&mut self, stack: &Stack) -> bool {
        let (top, mut hasher) = (stack.top(), FxHasher::default());
        (top.body.method.id, top.pc).hash(&mut hasher);
        for &(register, kind) in stack.live_registers(stack.frames.len() - 1) {
            if kind != Kind::Reference {
                stack.registers[top.base as usize + usize::from(register)].hash(&mut hasher);
            }
        }
        let (slot, check) = (hasher.finish() as usize % SLOTS, (hasher.finish() >> 32) as u32);
        self.0.resize(SLOTS, 0);
        std::mem::replace(&mut self.0[slot], check) == check
    }
}
