//! Assumptions that hold for as long as two kinds of library operation never overlap.
//!
//! `size()` of a concurrent map can see a `put` half done, but not after the writers have been
//! joined. The race check tells the two apart: the one operation counts as a plain read of a field
//! that the other writes, so the field races exactly if both can be about to run in one state.

use vm::{Access, FieldRef, Mode, Order, Outcome, Ref};

use super::Checking;
use super::reduction::Effect;
use crate::assumptions::{Assumption, Refinement, site_of};
use crate::races::{AccessKind, SharedAccess};

impl Checking<'_> {
    /// [`Checking::assumes`], for an operation that is about to begin, if the assumption needs that
    /// no other thread writes `field` of `object` meanwhile. The search checks that, and invalidates
    /// it otherwise. The writes must be volatile, or inside an atomic region.
    pub fn assumes_unless_overlapped(
        &mut self,
        assumption: Assumption,
        object: Ref,
        field: FieldRef,
    ) -> Outcome<bool> {
        if !self.assumes(assumption) {
            return Ok(false);
        }
        if self.rules.assumptions.is_racy(field.location, None) {
            self.invalidate(assumption)?;
        }
        self.feign_access(object, field, Mode::Read)?;
        Ok(true)
    }

    /// Makes the read or the write of an atomic region that has just ended once more, at the start
    /// of the next transition. That shows an overlap with an operation which the program makes only
    /// after it has seen a part of the region, such as `if (map.containsKey(key)) map.size()`.
    pub fn linger_on(&mut self, object: Ref, field: FieldRef, mode: Mode) -> Outcome<()> {
        self.feign_access(object, field, mode)?;
        // Otherwise a thread that goes on to block would linger for as long as it waits.
        self.rules.transition.has_progressed |= self.vm.is_shared(object);
        Ok(())
    }

    /// The write that [`Checking::assumes_unless_overlapped`] looks for, at the start of an
    /// operation that is no atomic region.
    pub fn feign_write(&mut self, object: Ref, field: FieldRef) -> Outcome<()> {
        // A read of a constant begins no transition, and so would not be compared with this.
        if self.vm.is_shared(object) && self.rules.assumptions.is_constant(field.location) {
            self.rules.assumptions.refine(Refinement::Written(field.location));
        }
        self.feign_access(object, field, Mode::Write)
    }

    /// It is no access of the program's, so it is never a place to switch or a race to report.
    fn feign_access(&mut self, object: Ref, field: FieldRef, mode: Mode) -> Outcome<()> {
        if !self.vm.is_shared(object) {
            return Ok(());
        }
        let is_constant = self.rules.assumptions.is_constant(field.location);
        self.admit(if mode == Mode::Read && is_constant { Effect::None } else { Effect::Plain })?;
        let access = Access::of_field(object, field, mode, Order::Plain);
        self.rules.footprint.log_access(self.vm, access, AccessKind::Assumed);
        if self.may_race_on(object) {
            let (top, thread) = (self.vm.top(), self.vm.running.thread as u16);
            let site = site_of(top);
            // Two writes may overlap.
            let kind = if mode == Mode::Read { AccessKind::Assumed } else { AccessKind::Atomic };
            let lock = self.rules.transition.lock.filter(|_| !self.vm.is_in_region());
            let feigned = SharedAccess { access, thread, site, lock, kind, is_bulk: false };
            match self.rules.sampling {
                Some(_) => self.find_race(feigned),
                None => self.rules.accesses.push(feigned),
            }
        }
        Ok(())
    }
}
