//! Decides whether a read could matter if it saw a write that has not run yet.
//!
//! The audit names the reads that a later write of their own thread may overtake. But most such
//! writes are made only because of what was read, as when a thread answers a flag. So the thread is
//! tried out with the value from the future, and counts only if it still makes the same write.

use execution::{Forced, Move, Reorderable, Start};
use mc_core::{Halt, StateId};
use rustc_hash::FxHashSet;
use vm::Suspension;
use weak_memory::{Access, LoadBuffering, Step};

use super::Pass;

/// Beyond so many trials in a pass, a read is taken to matter.
const MAX_TRIALS: usize = 20_000;
/// A thread that has not made the write after so many transitions is taken to wait for another value.
const TRIAL_TRANSITIONS: usize = 64;

impl Pass {
    /// To be called at the end of a pass in which reads may be stale.
    pub fn audit_load_buffering(&mut self) -> Result<(), Halt> {
        let Some(mut order) = self.order.take().filter(|_| self.findings.load_buffering.is_none())
        else {
            return Ok(());
        };
        let locations = self.execution.rules.notes.reorderable.iter().filter_map(|it| match it {
            Reorderable::Writes(location, _) => Some(*location),
            Reorderable::Initial(_) | Reorderable::Overtaken(_) | Reorderable::Reads => None,
        });
        let locations = FxHashSet::from_iter(locations);
        let suspects = order
            .graph
            .load_buffering(|it| locations.contains(&it), &mut |bytes| self.heed_audit(bytes))?;
        if suspects.is_empty() {
            return Ok(());
        }
        let (mut referee, mut trials) = (self.referee(), 0);
        referee.execution.rules.ordering.steps = Some(Vec::new());
        for suspect in suspects {
            for &state in &suspect.states {
                self.heed_audit(0)?;
                trials += 1;
                if trials > MAX_TRIALS || referee.still_overtakes(StateId(state), &suspect) {
                    let location = self.execution.vm.program.location(suspect.read.location);
                    self.findings.load_buffering = Some(location.to_string());
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    fn still_overtakes(&mut self, state: StateId, suspect: &LoadBuffering) -> bool {
        let Some(value) = suspect.value else { return true };
        self.restore(state);
        let variable = suspect.read.variable();
        self.execution.rules.ordering.forced = Some(Forced { variable, value, was_readable: None });
        let mut chosen = Move::new(suspect.thread.into(), Start::Run);
        let is_overtaking = |write: &Access| {
            let is_alike = |value: Option<u64>| value.is_none() || value == write.value;
            suspect.overtaking.iter().any(|it| it.0 == write.location && is_alike(it.1))
        };
        let mut has_read = false;
        for _ in 0..TRIAL_TRANSITIONS {
            let suspension = self.execution.make_move(&mut self.store, &chosen);
            let ordering = &self.execution.rules.ordering;
            if ordering.forced.is_some_and(|it| it.was_readable == Some(true)) {
                return false;
            }
            for step in ordering.steps.iter().flatten() {
                let Step::Access(access) = step else { continue };
                if access.variable() == variable {
                    has_read |= access.reads;
                } else if has_read && access.writes && is_overtaking(access) {
                    return true;
                }
            }
            let has_deadline = || self.execution.stuck().has_deadline();
            chosen.start = match suspension {
                Suspension::Pause | Suspension::Tick => Start::Run,
                Suspension::Blocked if has_deadline() => Start::Expire,
                // Another thread may let it go on.
                Suspension::Blocked if suspect.may_wait => return true,
                _ => break,
            };
        }
        !has_read
    }
}
