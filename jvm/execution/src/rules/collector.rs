//! What the garbage collector is to the reduction.

use vm::{Event, Outcome};

use super::Checking;
use crate::assumptions::{Assumption, Refinement};

impl Checking<'_> {
    /// Announces a look at what can be reached. That depends on all that any thread does, even to
    /// its own variables.
    pub fn see_whole_state(&mut self) -> Outcome<()> {
        self.ordered_unlogged(true)?;
        if self.is_searching()
            && self.has_rivals()
            && !self.rules.assumptions.is_reachability_observed
        {
            self.rules.assumptions.refine(Refinement::ReachabilityObserved);
        }
        self.rules.footprint.log_total(self.vm);
        self.receive_from_all();
        self.emit(Event::Synchronize);
        Ok(())
    }

    /// Whether the search has to reckon with `System.gc`.
    pub fn may_collect_explicitly(&mut self) -> bool {
        !self.rules.semantics.ignores_explicit_gc && !self.assumes(Assumption::NO_EXPLICIT_GC)
    }

    /// Announces a call of that, and says whether it does anything.
    pub fn collect_explicitly(&mut self) -> Outcome<bool> {
        if self.rules.semantics.ignores_explicit_gc {
            return Ok(false);
        }
        self.invalidate(Assumption::NO_EXPLICIT_GC)?;
        self.see_whole_state().map(|()| true)
    }
}
