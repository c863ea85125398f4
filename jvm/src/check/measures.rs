//! Tells a search what it wants to know about the moves of an expansion.

use mc_core::{FootprintMask, Guide, StateId, Successor};

use super::Lock;
use super::access::Role;
use super::pass::Pass;
use crate::guide::Guidance;
use crate::heap::{header, identity_hash};
use crate::interpreter::Suspension;
use crate::{Mode, Ref, Vm};

/// A thread that computes for this many ticks is not about to block.
const BLOCKING_TICKS: u64 = 256;

/// What a write and an operation that orders threads weigh, where a read weighs 1.
const WRITE_WEIGHT: u32 = 2;
const COMMUNICATION_WEIGHT: u32 = 4;

/// The counters before a move.
#[derive(Clone, Copy)]
pub(super) struct Departure {
    pub state: StateId,
    pub footsteps: usize,
    pub instructions: u64,
}

impl Pass {
    /// Fills in a successor while the VM is still where the move has ended.
    pub(super) fn measure(&mut self, from: Departure, to: &mut Successor, guidance: &mut Guidance) {
        if guidance.notes_touches && usize::from(to.actor) < self.vm.threads.len() {
            to.footprint = self.vm.touches(from.footsteps);
        }
        match guidance.guide {
            Guide::None | Guide::Blocked => {}
            Guide::Structural => to.cost = self.vm.weight(from.footsteps),
            _ => {
                let instructions = self.vm.instructions - from.instructions;
                guidance.assess(&self.vm, from.state, instructions, to);
            }
        }
    }

    /// Tries each thread of each successor, so this comes after all else in an expansion.
    pub(super) fn count_blocked(&mut self, successors: &mut [Successor]) {
        for successor in successors {
            self.store.restore(&mut self.vm, successor.state);
            let threads = 0..self.vm.threads.len();
            let blocked = threads.filter(|&thread| self.vm.is_blocked(thread)).count();
            self.moves_made += self.vm.threads.len() as u64 / 4;
            successor.estimate = u64::from(u16::MAX) - blocked as u64;
        }
    }
}

impl Vm {
    fn is_blocked(&mut self, thread: usize) -> bool {
        if !self.threads[thread].is_alive() {
            return false;
        }
        self.turn.footprint.clear();
        self.branches.open_paths.clear();
        self.begin_turn(thread, None);
        self.turn.must_not_progress = true;
        matches!(self.resume(thread, BLOCKING_TICKS), Suspension::Blocked)
    }

    /// Of the turn whose footsteps start at `first`.
    fn touches(&self, first: usize) -> FootprintMask {
        let bit = |object: Ref, offset: u32| {
            1_u64 << (identity_hash(object.0.wrapping_mul(257).wrapping_add(offset)) >> 8 & 63)
        };
        let mut touches = FootprintMask::default();
        for step in self.turn.footprint.iter().skip(first) {
            let mask = match step.access.mode {
                Mode::Read => &mut touches.reads,
                Mode::Write => &mut touches.writes,
            };
            // The plain accesses that are assumed not to race cannot depend on each other.
            if step.role != Role::Assumed {
                *mask |= bit(step.access.object, step.access.start);
            }
        }
        match self.turn.lock {
            Some(Lock::Monitor(lock) | Lock::Initialization(lock) | Lock::Library(lock)) => {
                touches.writes |= bit(lock, header::MONITOR * 4);
            }
            // An operation of a native, which does not say what it is about.
            None if touches == FootprintMask::default() && self.turn.has_progressed => {
                touches.writes = 1
            }
            None => {}
        }
        touches
    }

    /// Of the turn whose footsteps start at `first`.
    fn weight(&self, first: usize) -> u32 {
        let accesses = self.turn.footprint.iter().skip(first).map(|step| {
            // One footstep stands for a whole run of array elements.
            let words = (step.access.end - step.access.start).div_ceil(4);
            if step.access.mode == Mode::Write { words.saturating_mul(WRITE_WEIGHT) } else { words }
        });
        let is_communication = self.turn.lock.is_some()
            || self.turn.has_progressed && self.turn.footprint.len() <= first;
        accesses
            .fold(u32::from(is_communication) * COMMUNICATION_WEIGHT, u32::saturating_add)
            .max(1)
    }
}
