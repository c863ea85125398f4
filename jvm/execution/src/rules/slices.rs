//! Keeps the values of sliced fields out of the state, and checks that nothing needs them.

use vm::{Access, Outcome, Stop, Trap, Variable};

use super::Checking;
use crate::assumptions::{Assumption, Refinement};

impl Checking<'_> {
    /// For any access but a plain store, before it is made.
    #[inline(always)]
    pub(super) fn check_slice(&mut self, access: Access) -> Outcome<()> {
        match self.rules.assumptions.slicing.concerns(access.location) && self.slices() {
            true => self.check_sliced_read(access),
            false => Ok(()),
        }
    }

    /// What a store is to leave in its variable.
    #[inline(always)]
    pub(super) fn sliced_value(&mut self, access: Access, value: u64) -> u64 {
        let is_dropped = self.rules.assumptions.slicing.concerns(access.location)
            && self.slices()
            && self.rules.assumptions.write_to_slice(self.vm.program, access.location, value);
        if !is_dropped {
            return value;
        }
        self.rules.assumptions.rely_on(Assumption::IDLE_FIELDS);
        Variable::of_access(self.vm, access).map_or(value, |it| it.raw_read(self.vm))
    }

    /// For a native that is about to go by the values of any fields, without announcing its reads.
    pub fn need_all_fields(&mut self) -> Outcome<()> {
        let sliced = self.rules.assumptions.slicing.sliced().filter(|_| self.slices());
        self.restart_with(sliced.map(Refinement::Needed).collect())
    }

    /// A sampler stores no states, and a stale read chooses among values.
    fn slices(&self) -> bool {
        self.rules.sampling.is_none() && !self.rules.reorders() && self.is_searching()
    }

    #[inline(never)]
    fn check_sliced_read(&mut self, access: Access) -> Outcome<()> {
        let (top, assumptions) = (self.vm.top(), &mut self.rules.assumptions);
        let refinements =
            assumptions.slicing.read(self.vm.program, access.location, (top.body, top.pc));
        self.restart_with(refinements)
    }

    fn restart_with(&mut self, refinements: Vec<Refinement>) -> Outcome<()> {
        if refinements.is_empty() {
            return Ok(());
        }
        refinements.into_iter().for_each(|refinement| self.rules.assumptions.refine(refinement));
        Err(Trap::stop(Stop::Invalidated))
    }
}
