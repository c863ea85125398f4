//! Moves the clock and the threads' timers. When that happens is up to the runtime.

use super::Vm;
use crate::frame_flags::TIMING;
use crate::thread::{END_OF_TIME, Lapse, Thread, Timer};
use crate::trap::{Outcome, Trap};

impl Vm {
    /// The nanoseconds to the running thread's deadline, if it has one.
    pub fn time_left(&self) -> Option<u64> {
        self.status().timer.remaining()
    }

    pub fn stop_timer(&mut self) {
        if std::mem::take(&mut self.status_mut().timer) == Timer::Due {
            self.running.stack.note_timeout();
        }
    }

    /// The time to the earliest deadline.
    pub fn next_deadline(&self) -> Option<u64> {
        self.state.threads.iter().filter_map(|thread| thread.status.timer.remaining()).min()
    }

    /// Brings the deadlines nearer.
    pub fn advance_timers(&mut self, nanos: u64, lapse: Lapse) {
        for Thread { status, stack } in &mut self.state.threads {
            if matches!(status.timer, Timer::Limit(_)) && lapse != Lapse::Plain {
                continue;
            }
            // The running thread's stack is with the interpreter.
            let stack = if stack.frames.is_empty() { &self.running.stack } else { stack };
            let is_timing = stack.is_timing() && !status.object.is_null();
            status.stopwatch = if is_timing { status.stopwatch.saturating_add(nanos) } else { 0 };
            status.timer = match status.timer {
                Timer::ShortSleep(left) if left > nanos => Timer::ShortSleep(left - nanos),
                Timer::Sleep(left) if left > nanos => Timer::Sleep(left - nanos),
                Timer::Timeout(left) if left > nanos || lapse == Lapse::Overtaking => {
                    Timer::Timeout(left.saturating_sub(nanos))
                }
                Timer::Limit(left) if left > nanos => Timer::Limit(left - nanos),
                Timer::None => Timer::None,
                _ => Timer::Due,
            };
        }
    }

    /// Stands in for the clock where only differences matter, so that a loop of timed waits comes
    /// back to the same state. It starts below zero, to leave room for the longest timeout.
    pub fn read_stopwatch(&mut self) -> Outcome<u64> {
        if !self.running.stack.is_timing() {
            self.status_mut().stopwatch = 0;
        }
        let stopwatch = self.status().stopwatch;
        if stopwatch > i64::MAX as u64 {
            return Err(Trap::unsupported("the end of a wait of more than 292 years"));
        }
        self.running.stack.frames.last_mut().expect("a running thread has a frame").flags |= TIMING;
        Ok(stopwatch.wrapping_sub(END_OF_TIME))
    }
}
