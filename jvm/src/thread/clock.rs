//! Virtual time. Deadlines are relative, and the clock stands still until somebody has read it,
//! so that a program which sleeps in a loop has finitely many states.

use mc_core::pruning::Access;

use super::frame_flags::{EXPIRED, TIMING};
use super::{Stack, Thread};
use crate::report::Assumption;
use crate::{MethodRef, Outcome, Shortcut, Timeouts, Trap, Vm};

const MICROSECOND: u64 = 1000;
pub(crate) const MILLISECOND: u64 = 1000 * MICROSECOND;
pub(crate) const SECOND: u64 = 1000 * MILLISECOND;

/// The clock stops here, after some 146 years, so that it never overflows a `long`. A further wait
/// takes it one past, where a read would mislead: a loop could wait for its deadline for ever.
const END_OF_TIME: u64 = 1 << 62;

/// A thread that works until a deadline repeats no state, so it is never seen to spin. After
/// this many reads of the clock in one turn, each takes a microsecond.
const FREE_READS: u32 = 1000;

/// All in nanoseconds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Clock {
    pub now: u64,
    pub has_been_read: bool,
    /// How far sleeps have run ahead of threads that could have moved.
    pub overtaken: u64,
    /// How far the clock has moved for spinning threads since the last deadline.
    pub spun: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Timer {
    #[default]
    None,
    /// A sleep that may end while other threads could run.
    ShortSleep(u64),
    Sleep(u64),
    Timeout(u64),
    /// The deadline has come, so the wait may end at any moment.
    Due,
}

impl Timer {
    pub fn to_parts(self) -> (u32, u64) {
        match self {
            Self::None => (0, 0),
            Self::Due => (1, 0),
            Self::ShortSleep(nanos) => (2, nanos),
            Self::Sleep(nanos) => (3, nanos),
            Self::Timeout(nanos) => (4, nanos),
        }
    }

    pub fn from_parts(kind: u32, nanos: u64) -> Self {
        [Self::None, Self::Due, Self::ShortSleep(nanos), Self::Sleep(nanos), Self::Timeout(nanos)]
            [kind as usize]
    }

    pub fn remaining(self) -> Option<u64> {
        match self {
            Self::None => None,
            Self::ShortSleep(nanos) | Self::Sleep(nanos) | Self::Timeout(nanos) => Some(nanos),
            Self::Due => Some(0),
        }
    }
}

impl Vm {
    /// Reads the clock: nanoseconds since the program started.
    pub fn read_clock(&mut self) -> Outcome<u64> {
        if !self.is_booted {
            return Ok(self.clock.now);
        }
        self.look_at_clock()?;
        self.turn.has_read_clock = true;
        self.turn.clock_reads = self.turn.clock_reads.saturating_add(1);
        // Only the search may let another thread's deadline pass.
        if self.turn.clock_reads > FREE_READS
            && self.next_deadline().is_none_or(|left| left > MICROSECOND)
        {
            self.advance_clock(MICROSECOND, true);
        }
        if only_times_itself(self.stack.top().body.method) {
            return self.read_stopwatch();
        }
        if self.clock.now > END_OF_TIME {
            return Err(Trap::unsupported("a wait for a clock that has run for 146 years"));
        }
        self.note(Assumption::Clock);
        self.clock.has_been_read = true;
        Ok(self.clock.now)
    }

    /// Stands in for the clock where only differences matter, so that a loop of timed waits comes
    /// back to the same state. It starts below zero, to leave room for the longest timeout.
    fn read_stopwatch(&mut self) -> Outcome<u64> {
        let stopwatch = &mut self.threads[self.current].status.stopwatch;
        if !self.stack.is_timing() {
            *stopwatch = 0;
        }
        if *stopwatch > i64::MAX as u64 {
            return Err(Trap::unsupported("the end of a wait of more than 292 years"));
        }
        self.stack.frames.last_mut().expect("a running thread has a frame").flags |= TIMING;
        Ok(stopwatch.wrapping_sub(END_OF_TIME))
    }

    /// The time for a record, such as a file's, that the program seldom looks at. Until it calls
    /// [`Vm::read_time_stamps`], this does not make the clock part of the state.
    pub fn stamp_time(&mut self) -> Outcome<u64> {
        if !self.is_searching() {
            self.has_early_stamps = true;
            Ok(self.clock.now)
        } else if self.assumes(Shortcut::UNREAD_STAMPS) {
            Ok(0)
        } else {
            self.read_clock()
        }
    }

    /// Says that the program is about to learn a time that [`Vm::stamp_time`] may have given.
    pub fn read_time_stamps(&mut self) -> Outcome<()> {
        self.revoke(Shortcut::UNREAD_STAMPS)?;
        self.note(Assumption::Clock);
        // It may compare the stamp with the clock at any later time.
        self.clock.has_been_read = true;
        Ok(())
    }

    /// The clock, for turning a deadline that the program has computed from it into a timeout.
    pub fn peek_clock(&self) -> u64 {
        self.clock.now
    }

    /// How many nanoseconds sleeps have run ahead of threads that could have moved.
    pub fn overtaken_time(&self) -> u64 {
        self.clock.overtaken
    }

    /// The nanoseconds to the running thread's deadline, if it has one.
    pub fn time_left(&self) -> Option<u64> {
        self.threads[self.current].status.timer.remaining()
    }

    pub fn stop_timer(&mut self) {
        if std::mem::take(&mut self.threads[self.current].status.timer) == Timer::Due {
            self.stack.note_timeout();
        }
    }

    pub(super) fn start_timer(&mut self, nanos: u64, is_sleep: bool) -> Outcome<()> {
        self.look_at_clock()?;
        // Whether such a wait may end early depends on what every other thread is about to do.
        let may_end_early =
            if is_sleep { nanos < SECOND } else { self.semantics.timeouts == Timeouts::Any };
        if may_end_early {
            self.log_unnamed(Access::TOTAL);
        }
        self.threads[self.current].status.timer = if is_sleep {
            if nanos < SECOND { Timer::ShortSleep(nanos) } else { Timer::Sleep(nanos) }
        } else {
            self.assumptions.insert(Assumption::TimeoutMode);
            Timer::Timeout(nanos)
        };
        Ok(())
    }

    /// Moves the clock. A timeout whose deadline is reached exactly comes due only if `expires`.
    pub(crate) fn advance_clock(&mut self, nanos: u64, expires: bool) {
        if self.clock.has_been_read
            || self.has_early_stamps && !self.assumes(Shortcut::UNREAD_STAMPS)
        {
            let limit = END_OF_TIME + u64::from(self.clock.now >= END_OF_TIME);
            self.clock.now = self.clock.now.saturating_add(nanos).min(limit);
        }
        for Thread { status, stack } in &mut self.threads {
            // The running thread's stack is with the interpreter.
            let is_timing = if stack.frames.is_empty() { &self.stack } else { stack }.is_timing();
            let is_timing = is_timing && !status.object.is_null();
            status.stopwatch = if is_timing { status.stopwatch.saturating_add(nanos) } else { 0 };
            status.timer = match status.timer {
                Timer::ShortSleep(left) if left > nanos => Timer::ShortSleep(left - nanos),
                Timer::Sleep(left) if left > nanos => Timer::Sleep(left - nanos),
                Timer::Timeout(left) if left > nanos || !expires => {
                    Timer::Timeout(left.saturating_sub(nanos))
                }
                Timer::None => Timer::None,
                _ => Timer::Due,
            };
        }
    }

    /// The time to the earliest deadline.
    pub(crate) fn next_deadline(&self) -> Option<u64> {
        self.threads.iter().filter_map(|thread| thread.status.timer.remaining()).min()
    }

    /// Moves the clock for threads that spin on it. The steps grow, so that a long wait takes few.
    pub(crate) fn advance_clock_for_spinning(&mut self) {
        let step = MILLISECOND.max(self.clock.spun / 4);
        let step = step.min(self.next_deadline().unwrap_or(u64::MAX));
        self.clock.spun = (self.clock.spun + step).min(END_OF_TIME);
        self.advance_clock(step, true);
    }

    fn look_at_clock(&mut self) -> Outcome<()> {
        self.ordered_in_time(self.knowledge.is_clock_raced)?;
        self.log_unnamed(Access::OPAQUE);
        // The clock may move once the thread is blocked, so this cannot be put off until then.
        self.turn.has_progressed = true;
        Ok(())
    }
}

impl Thread {
    /// Whether it is in one of the JDK's timed waits, which has expired but not yet returned.
    pub(crate) fn is_timing_out(&self) -> bool {
        self.status.timer == Timer::Due && self.stack.is_timing()
            || self.stack.frames.iter().any(|frame| frame.flags & EXPIRED != 0)
    }
}

impl Stack {
    /// Marks the outermost call of the JDK that the expired timeout belongs to.
    fn note_timeout(&mut self) {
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

    fn is_timing(&self) -> bool {
        self.frames.iter().any(|frame| frame.flags & TIMING != 0)
    }
}

/// Whether a method compares what it reads of the clock only with what its own thread reads during
/// the same wait.
fn only_times_itself(method: MethodRef) -> bool {
    const WAITERS: [&str; 9] = [
        "AbstractExecutorService",
        "CompletableFuture",
        "Exchanger",
        "FutureTask",
        "LinkedTransferQueue",
        "SynchronousQueue",
        "locks/AbstractQueuedLongSynchronizer",
        "locks/AbstractQueuedSynchronizer",
        "locks/StampedLock",
    ];
    let class = method.class.name;
    match class.strip_prefix("java/util/concurrent/").and_then(|name| name.split('$').next()) {
        Some(outer) => WAITERS.contains(&outer) && method.name != "awaitUntil",
        None => class == "java/lang/Thread" && method.name == "join",
    }
}
