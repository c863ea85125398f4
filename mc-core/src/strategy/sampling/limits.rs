//! How long a sampled execution may be.

use crate::strategy::length::Length;

/// The first long execution may have this many times the steps of a short one.
const FIRST_FACTOR: u64 = 32;
/// Each that is cut off lets the next be this much longer.
const GROWTH: u64 = 8;
/// After a long one is cut off, short ones get this part of its steps.
const PART_FOR_SHORT: u64 = 4;

/// An execution that is cut off may have been a long one or an endless one. The first needs a limit
/// that grows fast, and the second many fresh starts, so long and short executions alternate.
#[derive(Clone)]
pub(super) struct Limits {
    long: u64,
    short: Length,
    /// The steps that short executions have left before the next long one.
    short_steps: u64,
    /// Those of the last execution that has ended.
    whole: Option<u64>,
}

impl Limits {
    pub fn new(steps: u32) -> Self {
        Self {
            long: u64::from(steps) * FIRST_FACTOR,
            short: Length::new(steps),
            short_steps: 0,
            whole: None,
        }
    }

    pub fn limit(&self) -> u64 {
        if self.short_steps > 0 { self.short.limit().into() } else { self.long }
    }

    pub fn expected(&self) -> u64 {
        self.whole.unwrap_or(u64::MAX).clamp(1, self.limit())
    }

    pub fn ended(&mut self, steps: u64) {
        self.whole = Some(steps);
        self.long = self.long.max(steps * PART_FOR_SHORT);
        self.short.ended(steps.try_into().unwrap_or(u32::MAX));
        self.short_steps = self.short_steps.saturating_sub(steps.max(1));
    }

    pub fn cut_off(&mut self, steps: u64) {
        if self.short_steps > 0 {
            self.short.cut_off(steps as usize);
            self.short_steps = self.short_steps.saturating_sub(steps.max(1));
        } else {
            // Once some have ended, one that does not is more likely endless than long.
            let (growth, short) = match self.whole {
                None => (GROWTH, steps / PART_FOR_SHORT),
                Some(_) => (2, steps * PART_FOR_SHORT),
            };
            (self.long, self.short_steps) = (self.long.max(steps * growth), short);
        }
    }
}
