//! Tells an observer which of the objects that it follows have been written.
//!
//! Any flag sends a write down the slow path, so this costs the other executions nothing.

use super::{Heap, flags};
use crate::value::Ref;

impl Heap {
    /// Asks to hear of the next write to an object.
    pub fn track(&mut self, object: Ref) {
        self.slots[object.index()].flags |= flags::TRACKED;
    }

    pub fn has_touched(&self) -> bool {
        !self.touched.is_empty()
    }

    /// The objects that have been written since they were tracked, and now are tracked no more.
    pub fn take_touched(&mut self) -> Vec<Ref> {
        std::mem::take(&mut self.touched)
    }

    #[inline]
    pub(super) fn touch(&mut self, object: Ref) {
        let slot = &mut self.slots[object.index()];
        if slot.flags & flags::TRACKED != 0 {
            slot.flags &= !flags::TRACKED;
            self.touched.push(object);
        }
    }
}
