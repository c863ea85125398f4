//! Virtual time. Deadlines are relative, and the clock stands still until somebody has read it,
//! so that a program which sleeps in a loop has finitely many states.

use super::Thread;
use super::stack::Stack;
use crate::frame_flags::{EXPIRED, TIMING};

pub const MICROSECOND: u64 = 1000;
pub const MILLISECOND: u64 = 1000 * MICROSECOND;
pub const SECOND: u64 = 1000 * MILLISECOND;

/// The clock stops here, after some 146 years, so that it never overflows a `long`. A further wait
/// takes it one past, where a read would mislead: a loop could wait for its deadline for ever.
pub const END_OF_TIME: u64 = 1 << 62;

/// All in nanoseconds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Clock {
    pub now: u64,
    pub has_been_read: bool,
    /// How far sleeps have run ahead of threads that could have moved.
    pub overtaken: u64,
    /// How far it has moved while threads stalled.
    pub stalled: u64,
    /// What reads have taken that the deadlines have yet to come nearer by.
    pub drift: u64,
    /// The one wake-up for no reason has happened.
    pub has_woken_spuriously: bool,
    /// How far the clock has moved for spinning threads since the last deadline.
    pub spun: u64,
    /// Stands for the place in the code at which they read it, once that is known.
    pub spun_at: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Timer {
    #[default]
    None,
    /// A sleep that may end while other threads could run.
    ShortSleep(u64),
    Sleep(u64),
    Timeout(u64),
    /// A test's time limit. No perturbation brings it nearer.
    Limit(u64),
    /// The deadline has come, so the wait may end at any moment.
    Due,
}

/// Why time passes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lapse {
    Plain,
    Stall,
    /// A timeout that is reached exactly does not come due.
    Overtaking,
}

/// Such as `40 ms`.
pub fn describe_nanos(nanos: u64) -> String {
    let units = [(SECOND, "s"), (MILLISECOND, "ms"), (MICROSECOND, "µs")];
    let (unit, name) = units.into_iter().find(|it| nanos >= it.0).unwrap_or((1, "ns"));
    format!("{} {name}", (nanos as f64 * 100.0 / unit as f64).round() / 100.0)
}

impl Timer {
    pub fn to_parts(self) -> (u32, u64) {
        match self {
            Self::None => (0, 0),
            Self::Due => (1, 0),
            Self::ShortSleep(nanos) => (2, nanos),
            Self::Sleep(nanos) => (3, nanos),
            Self::Timeout(nanos) => (4, nanos),
            Self::Limit(nanos) => (5, nanos),
        }
    }

    pub fn from_parts(kind: u32, nanos: u64) -> Self {
        match kind {
            0 => Self::None,
            1 => Self::Due,
            2 => Self::ShortSleep(nanos),
            3 => Self::Sleep(nanos),
            4 => Self::Timeout(nanos),
            _ => Self::Limit(nanos),
        }
    }

    /// The stall that would bring it to its deadline.
    pub fn stallable(self) -> Option<u64> {
        self.remaining().filter(|_| !matches!(self, Self::Limit(_) | Self::Due))
    }

    pub fn remaining(self) -> Option<u64> {
        match self {
            Self::None => None,
            Self::ShortSleep(nanos)
            | Self::Sleep(nanos)
            | Self::Timeout(nanos)
            | Self::Limit(nanos) => Some(nanos),
            Self::Due => Some(0),
        }
    }
}

impl Thread {
    /// Whether it is in one of the JDK's timed waits, which has expired but not yet returned.
    pub fn is_timing_out(&self) -> bool {
        self.status.timer == Timer::Due && self.stack.is_timing()
            || self.stack.frames.iter().any(|frame| frame.flags & EXPIRED != 0)
    }
}

impl Stack {
    /// Marks the outermost call of the JDK that the expired timeout belongs to.
    pub(crate) fn note_timeout(&mut self) {
        let innermost_first = self.frames.iter().enumerate().rev();
        let library = innermost_first.take_while(|(_, it)| it.body.method.class.is_system);
        let timed = library.filter(|(_, it)| {
            it.flags & TIMING != 0 || it.body.method.descriptor.contains("/TimeUnit;")
        });
        if let Some((depth, _)) = timed.last() {
            self.frames[depth].flags |= EXPIRED;
            self.untouched = self.untouched.min(depth);
        }
    }

    pub(crate) fn is_timing(&self) -> bool {
        self.frames.iter().any(|frame| frame.flags & TIMING != 0)
    }
}
