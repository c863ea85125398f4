//! What the program itself says through `heddle.Verify`. It is no part of the state.

use crate::Vm;

/// Those given in one move.
#[derive(Clone, Copy, Default)]
pub(crate) struct Hints {
    pub(super) priority: Option<i32>,
    /// The last of "interesting" and "boring" that was said.
    is_interesting: Option<bool>,
}

impl Hints {
    /// `priority` is the one in force on the path.
    pub(super) fn estimate(self, priority: i32) -> u64 {
        const BORING: u64 = 1 << 33;
        match self.is_interesting {
            Some(true) => 0,
            Some(false) => BORING,
            None => 1 + u64::from(i32::MAX.abs_diff(priority)),
        }
    }
}

impl Vm {
    /// Gives the rest of this execution a priority for the `user` strategy. Higher comes first.
    pub fn hint_priority(&mut self, priority: i32) {
        self.hints.priority = Some(priority);
    }

    /// Puts the state that this move leads to before all others, or after them.
    pub fn hint_interest(&mut self, is_interesting: bool) {
        self.hints.is_interesting = Some(is_interesting);
    }
}
