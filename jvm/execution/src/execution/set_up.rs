//! Runs a test's set-up on one schedule, as the first part of its prefix.

use vm::{Failure, Stop};

use super::Execution;
use crate::round_robin::run_rounds;
use crate::rules::SetUpStage;

/// A set-up that takes more rounds may be waiting for ever, which only a search can tell.
const MAX_ROUNDS: u32 = 200_000;
/// Threads that are still busy after so many are left as they are.
const MAX_SETTLING_ROUNDS: u32 = 64;

impl Execution {
    /// Runs until the driver asks what to run next, or else to the end of the set-up. What needs a
    /// search, such as a failure or a choice, ends it early.
    pub(super) fn run_fixed_set_up(
        &mut self,
        out_of_budget: &dyn Fn(usize) -> Option<String>,
    ) -> Result<(), Failure> {
        self.run_threads(None, MAX_ROUNDS, out_of_budget)?;
        if self.rules.is_driver_waiting() {
            return Ok(());
        }
        if let SetUpStage::Settling(caller) = self.rules.set_up.stage {
            self.run_threads(Some(caller), MAX_SETTLING_ROUNDS, out_of_budget)?;
        }
        self.checking().end_fixed_set_up();
        Ok(())
    }

    fn run_threads(
        &mut self,
        held: Option<usize>,
        mut rounds: u32,
        out_of_budget: &dyn Fn(usize) -> Option<String>,
    ) -> Result<(), Failure> {
        let end = run_rounds(self, held, &mut |execution| {
            execution.rules.budget.settle();
            rounds = rounds.checked_sub(1).ok_or(Stop::EndOfPrefix)?;
            let reason = out_of_budget(execution.memory_with_pass());
            reason.map_or(Ok(()), |reason| Err(Stop::Error(Failure::Incomplete(reason))))
        });
        match end {
            Ok(_) | Err(Stop::EndOfPrefix) => Ok(()),
            Err(other) => Err(other.into_failure()),
        }
    }
}
