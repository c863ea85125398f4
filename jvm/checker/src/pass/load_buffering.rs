//! Decides whether a read could matter if it saw a write that has not run yet.
//!
//! The audit names the reads that a later write of their own thread may overtake. But most such
//! writes are made only because of what was read, as when a thread answers a flag. So the thread is
//! tried out with the value from the future, and counts only if it still makes the same write.

use execution::{Forced, Move, Reorderable, Start};
use mc_core::{Halt, StateId};
use rustc_hash::FxHashSet;
use vm::Suspension;
use weak_memory::{Access, LoadBuffering, Step, Views};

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
                if trials > MAX_TRIALS
                    || referee.still_overtakes(StateId(state), &suspect)
                        && !referee.only_fills_cache(StateId(state), &suspect)
                {
                    let location = self.execution.vm.program.location(suspect.read.location);
                    self.findings.load_buffering = Some(location.to_string());
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    fn begin_trial(&mut self, state: StateId, suspect: &LoadBuffering, value: Option<u64>) -> Move {
        self.restore(state);
        let variable = suspect.read.variable();
        self.execution.rules.ordering.forced =
            value.map(|value| Forced { variable, value, was_readable: None, read: None });
        Move::new(suspect.thread.into(), Start::Run)
    }

    /// Whether the thread, if it does not see the value, writes that itself and then is where it
    /// would have been, as with a hash code that is cached. Seeing it early only saves work.
    fn only_fills_cache(&mut self, state: StateId, suspect: &LoadBuffering) -> bool {
        let chosen = self.begin_trial(state, suspect, suspect.value);
        let suspension = self.execution.make_move(&mut self.store, &chosen);
        let (Suspension::Pause, Some(Forced { read: Some(variable), value, .. })) =
            (suspension, self.execution.rules.ordering.forced)
        else {
            return false;
        };
        variable.raw_write(&mut self.execution.vm, value);
        let with_value = self.save_without_views();
        self.begin_trial(state, suspect, None);
        for _ in 0..TRIAL_TRANSITIONS {
            if !matches!(
                self.execution.make_move(&mut self.store, &chosen),
                Suspension::Pause | Suspension::Tick
            ) {
                break;
            }
            if variable.raw_read(&self.execution.vm) == value {
                return self.save_without_views() == with_value;
            }
        }
        false
    }

    fn save_without_views(&mut self) -> StateId {
        self.execution.vm.state.views = Views::default();
        self.store.save(&self.execution.vm)
    }

    fn still_overtakes(&mut self, state: StateId, suspect: &LoadBuffering) -> bool {
        let Some(value) = suspect.value else { return true };
        // The read may lie deep in a solo run.
        let mut is_solo = self.soloist_of(state).thread == Some(suspect.thread.into());
        let (mut chosen, variable) =
            (self.begin_trial(state, suspect, Some(value)), suspect.read.variable());
        let is_overtaking = |write: &Access| {
            let is_alike = |value: Option<u64>| value.is_none() || value == write.value;
            suspect.overtaking.iter().any(|it| it.0 == write.location && is_alike(it.1))
        };
        let mut has_read = false;
        for _ in 0..TRIAL_TRANSITIONS {
            let suspension =
                self.execution.make_move_as(std::mem::take(&mut is_solo), &mut self.store, &chosen);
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
