//! Shortcuts that hold for as long as two kinds of library operation never overlap.
//!
//! `size()` of a concurrent map can see a `put` half done, but not after the writers have been
//! joined. The race check tells the two apart: the one operation counts as a plain read of a field
//! that the other writes, so the field races exactly if both can be about to run in one state.

use super::Access;
use super::access::{Footstep, Role};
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
        if self.is_shared(object) {
            let (start, location) = (field.word * 4, field.location);
            let (mode, order) = (Mode::Read, Order::Plain);
            let access =
                Access { object, start, end: start + 4, location, mode, order, element_size: 0 };
            self.access(access)?;
            if self.is_in_step() {
                // The race check passes over the accesses of a step.
                self.log_access(access, Role::Assumed);
                let top = self.stack.top();
                self.turn.footprint.push(Footstep {
                    access,
                    thread: self.current as u16,
                    site: (top.body.method.id, top.pc),
                    lock: None,
                    role: Role::Assumed,
                    is_bulk: false,
                });
            }
        }
        Ok(true)
    }
}
