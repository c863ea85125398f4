//! Threads as data: their status, their stacks and their timers.

mod blocker;
mod clock;
mod stack;

pub use blocker::{Blocker, Wakeup};
pub use clock::{
    Clock, END_OF_TIME, Lapse, MICROSECOND, MILLISECOND, SECOND, Timer, describe_nanos,
};
pub use stack::{Frame, Stack};

use crate::value::Ref;

#[derive(Clone, Default)]
pub struct Thread {
    pub status: Status,
    pub stack: Stack,
}

/// All of a thread but its stack.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Status {
    /// Its `java.lang.Thread`, or null if the number is unused.
    pub object: Ref,
    pub is_daemon: bool,
    /// The permit of `park` and `unpark`.
    pub has_permit: bool,
    /// A wait has already ended without using that permit up.
    pub is_permit_stray: bool,
    /// How many identity hashes it has handed out.
    pub hashes: u32,
    /// What `getState` shows while it waits, as a `threadStatus`; otherwise zero.
    pub shown: u32,
    pub wait: Option<MonitorWait>,
    pub timer: Timer,
    /// The nanoseconds since it began one of the JDK's timed waits, which see no other clock.
    pub stopwatch: u64,
    pub scoped_values: Ref,
}

/// A call of `Object.wait` that is under way.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct MonitorWait {
    pub object: Ref,
    /// How often the thread had entered the monitor.
    pub entries: u16,
    pub progress: WaitProgress,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum WaitProgress {
    InWaitSet,
    /// Out of the wait set, and returning normally once it has the monitor again.
    Woken,
    Interrupted,
}

impl Thread {
    pub fn is_alive(&self) -> bool {
        !self.status.object.is_null()
    }
}

impl WaitProgress {
    pub const ALL: [Self; 3] = [Self::InWaitSet, Self::Woken, Self::Interrupted];
}

impl Status {
    /// The objects that it holds outside its stack.
    pub fn references(&self) -> [Ref; 3] {
        [self.object, self.wait.map_or(Ref::NULL, |wait| wait.object), self.scoped_values]
    }
}

/// Values of `Thread.threadStatus`, which are JVMTI thread states.
pub mod jvmti {
    pub const TERMINATED: u32 = 0x2;
    pub const RUNNABLE: u32 = 0x5;
    pub const WAITING: u32 = 0x91;
    pub const TIMED_WAITING: u32 = 0xa1;
    pub const BLOCKED: u32 = 0x401;
}
