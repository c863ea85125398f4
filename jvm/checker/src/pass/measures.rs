//! Tells a search what it wants to know about the moves of an expansion.

use execution::Rules;
use mc_core::{FootprintMask, Guide, StateId, Successor};
use vm::{Mode, Ref, header, identity_hash};

use super::Pass;
use crate::guide::Guidance;

/// A thread that computes for this many ticks is not about to block.
const BLOCKING_TICKS: u64 = 256;

/// What a write and an operation that orders threads weigh, where a read weighs 1.
const WRITE_WEIGHT: u32 = 2;
const COMMUNICATION_WEIGHT: u32 = 4;

/// The counters before a move.
#[derive(Clone, Copy)]
pub(super) struct Departure {
    pub state: StateId,
    pub accesses: usize,
    pub instructions: u64,
}

impl Pass {
    /// Fills in a successor while the VM is still where the move has ended.
    pub(super) fn measure(&mut self, from: Departure, to: &mut Successor, guidance: &mut Guidance) {
        let Rules { transition, assumptions, .. } = &self.execution.rules;
        to.contends =
            transition.has_contended && assumptions.uses_models && !assumptions.may_starve;
        (to.is_unsure, to.is_transient) = (transition.is_unsure, transition.is_transient);
        if guidance.wants_footprints
            && usize::from(to.actor) < self.execution.vm.state.threads.len()
        {
            to.footprint = footprint_mask(&self.execution.rules, from.accesses);
        }
        match guidance.guide {
            Guide::None | Guide::Blocked => {}
            Guide::Structural => to.cost = weight(&self.execution.rules, from.accesses),
            guide => {
                let instructions = self.execution.vm.running.instructions - from.instructions;
                if guide == Guide::User
                    && let Some(score) = self.execution.score()
                {
                    self.execution.rules.hints.priority = Some(score);
                }
                guidance.assess(&self.execution, from.state, instructions, to);
            }
        }
    }

    fn is_blocked(&mut self, thread: usize) -> bool {
        self.execution.vm.has_thread(thread) && {
            self.execution.rules.accesses.clear();
            self.execution.rules.branches.forget_paths();
            self.execution.probe(thread, BLOCKING_TICKS)
        }
    }

    /// Probes each thread of each successor, so this comes after all else in an expansion.
    pub(super) fn count_blocked(&mut self, successors: &mut [Successor]) {
        for successor in successors {
            self.restore(successor.state);
            let threads = 0..self.execution.vm.state.threads.len();
            let blocked = threads.filter(|&thread| self.is_blocked(thread)).count();
            self.moves_made += self.execution.vm.state.threads.len() as u64 / 4;
            successor.estimate = u64::from(u16::MAX) - blocked as u64;
        }
    }
}

/// Of the transition whose accesses start at `first`.
fn footprint_mask(rules: &Rules, first: usize) -> FootprintMask {
    let bit = |object: Ref, offset: u32| {
        1_u64 << (identity_hash(object.0.wrapping_mul(257).wrapping_add(offset)) >> 8 & 63)
    };
    let mut mask = FootprintMask::default();
    for step in rules.accesses.iter().skip(first) {
        let side = match step.access.mode {
            Mode::Read => &mut mask.reads,
            Mode::Write => &mut mask.writes,
        };
        // The plain accesses that are assumed not to race cannot depend on each other.
        if !step.kind.is_assumed() {
            *side |= bit(step.access.object, step.access.start);
        }
    }
    match rules.transition.lock {
        Some(lock) => {
            mask.writes |= bit(lock.object(), header::MONITOR * 4);
        }
        // An operation of a native, which does not say what it is about.
        None if mask == FootprintMask::default() && rules.transition.has_progressed => {
            mask.writes = 1
        }
        None => {}
    }
    mask
}

/// Of the transition whose accesses start at `first`.
fn weight(rules: &Rules, first: usize) -> u32 {
    let accesses = rules.accesses.iter().skip(first).map(|step| {
        // One access stands for a whole run of array elements.
        let words = (step.access.end - step.access.start).div_ceil(4);
        if step.access.mode == Mode::Write { words.saturating_mul(WRITE_WEIGHT) } else { words }
    });
    let is_communication = rules.transition.lock.is_some()
        || rules.transition.has_progressed && rules.accesses.len() <= first;
    accesses.fold(u32::from(is_communication) * COMMUNICATION_WEIGHT, u32::saturating_add).max(1)
}
