//! Shortcuts that hold for as long as two kinds of library operation never overlap.
//!
//! `size()` of a concurrent map can see a `put` half done, but not after the writers have been
//! joined. The race check tells the two apart: the one operation counts as a plain read of a field
//! that the other writes, so the field races exactly if both can be about to run in one state.

use super::Access;
use super::access::{Footstep, Role};
use super::turn::Effect;
use crate::{FieldRef, Mode, Order, Outcome, Ref, Shortcut, Vm};

impl Vm {
    /// [`Vm::assumes`], for an operation that is about to begin, if the shortcut needs that no
    /// other thread writes `field` of `object` meanwhile. The search checks that, and revokes it
    /// otherwise. The writes must be volatile, or inside a step.
    pub fn assumes_unless_overlapped(
        &mut self,
        shortcut: Shortcut,
        object: Ref,
        field: FieldRef,
    ) -> Outcome<bool> {
        if !self.assumes(shortcut) {
            return Ok(false);
        }
        if self.knowledge.is_racy(field.location, None) {
            self.revoke(shortcut)?;
        }
        self.feign_access(object, field, Mode::Read)?;
        Ok(true)
    }

    /// Makes the read or the write of a step that has just ended once more, at the start of the
    /// next turn. That shows an overlap with an operation which the program makes only after it has
    /// seen a part of the step, such as `if (map.containsKey(key)) map.size()`.
    pub fn linger_on(&mut self, object: Ref, field: FieldRef, mode: Mode) -> Outcome<()> {
        self.feign_access(object, field, mode)?;
        // Otherwise a thread that goes on to block would linger for as long as it waits.
        self.turn.has_progressed |= self.is_shared(object);
        Ok(())
    }

    /// It is no access of the program's, so it is never a place to switch or a race to report.
    fn feign_access(&mut self, object: Ref, field: FieldRef, mode: Mode) -> Outcome<()> {
        if !self.is_shared(object) {
            return Ok(());
        }
        let (start, location, order) = (field.word * 4, field.location, Order::Plain);
        let is_constant = self.knowledge.is_reducing && !self.knowledge.is_written(location);
        self.pass(if mode == Mode::Read && is_constant { Effect::None } else { Effect::Plain })?;
        let access =
            Access { object, start, end: start + 4, location, mode, order, element_size: 0 };
        self.log_access(access, Role::Assumed);
        if self.has_rivals() && !self.is_fresh(object) {
            let (top, thread) = (self.stack.top(), self.current as u16);
            let site = (top.body.method.id, top.pc);
            // Two writes may overlap.
            let role = if mode == Mode::Read { Role::Assumed } else { Role::InStep };
            let lock = self.turn.lock.filter(|_| !self.is_in_step());
            self.turn.footprint.push(Footstep { access, thread, site, lock, role, is_bulk: false });
        }
        Ok(())
    }
}
