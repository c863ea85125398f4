//! Reads and moves the virtual clock. It stands still until somebody has read it, so that a program
//! which sleeps in a loop has finitely many states.

use vm::{END_OF_TIME, MICROSECOND, MILLISECOND, Outcome, Timer, Trap};

use super::Checking;
use crate::assumptions::Assumption;
use crate::notes::Premise;
use crate::semantics::Timeouts;

/// A thread that works until a deadline repeats no state, so it is never seen to spin. After
/// this many reads of the clock in one transition, each takes a microsecond.
const FREE_READS: u32 = 1000;

impl Checking<'_> {
    /// Nanoseconds since the program started.
    pub fn read_clock(&mut self) -> Outcome<u64> {
        if self.vm.is_booted() {
            self.count_clock_read()?;
            if self.vm.state.clock.now > END_OF_TIME {
                return Err(Trap::unsupported("a wait for a clock that has run for 146 years"));
            }
            self.note(Premise::Clock);
            self.vm.state.clock.has_been_read = true;
        }
        Ok(self.vm.state.clock.now)
    }

    /// Stands in for the clock where a method compares what it reads only with what its own thread
    /// reads during the same wait.
    pub fn read_stopwatch(&mut self) -> Outcome<u64> {
        if !self.vm.is_booted() {
            return self.read_clock();
        }
        self.count_clock_read()?;
        self.vm.read_stopwatch()
    }

    /// The time for a record, such as a file's, that the program seldom looks at. Until it calls
    /// [`Checking::read_time_stamps`], this does not make the clock part of the state.
    pub fn stamp_time(&mut self) -> Outcome<u64> {
        if !self.is_searching() {
            self.vm.state.base.has_early_stamps = true;
            Ok(self.vm.state.clock.now)
        } else if self.assumes(Assumption::UNREAD_STAMPS) {
            Ok(0)
        } else {
            self.read_clock()
        }
    }

    /// Says that the program is about to learn a time that [`Checking::stamp_time`] may have given.
    pub fn read_time_stamps(&mut self) -> Outcome<()> {
        self.invalidate(Assumption::UNREAD_STAMPS)?;
        self.note(Premise::Clock);
        // It may compare the stamp with the clock at any later time.
        self.vm.state.clock.has_been_read = true;
        Ok(())
    }

    /// A timeout whose deadline is reached exactly comes due only if `expires`.
    pub(crate) fn advance_clock(&mut self, nanos: u64, expires: bool) {
        if self.vm.state.clock.has_been_read
            || self.vm.state.base.has_early_stamps && !self.assumes(Assumption::UNREAD_STAMPS)
        {
            let now = &mut self.vm.state.clock.now;
            *now = now.saturating_add(nanos).min(END_OF_TIME + u64::from(*now >= END_OF_TIME));
        }
        self.vm.advance_timers(nanos, expires);
    }

    /// Moves the clock for threads that spin on it. The steps grow, so that a long wait takes few.
    pub(crate) fn advance_clock_for_spinning(&mut self) {
        let spun = self.vm.state.clock.spun;
        let step = MILLISECOND.max(spun / 4).min(self.vm.next_deadline().unwrap_or(u64::MAX));
        self.vm.state.clock.spun = (spun + step).min(END_OF_TIME);
        self.advance_clock(step, true);
    }

    pub(super) fn start_timer(&mut self, timer: Timer) -> Outcome<()> {
        self.depend_on_clock()?;
        let may_end_early = match timer {
            Timer::ShortSleep(_) => true,
            Timer::Timeout(_) => {
                self.rules.notes.premises.insert(Premise::TimeoutMode);
                self.rules.semantics.timeouts == Timeouts::Any
            }
            _ => false,
        };
        // Whether it does depends on what every other thread is about to do.
        if may_end_early {
            self.rules.footprint.log_total(self.vm);
        }
        Ok(())
    }

    fn count_clock_read(&mut self) -> Outcome<()> {
        self.depend_on_clock()?;
        let transition = &mut self.rules.transition;
        transition.has_read_clock = true;
        transition.clock_reads = transition.clock_reads.saturating_add(1);
        // Only the search may let another thread's deadline pass.
        if transition.clock_reads > FREE_READS
            && self.vm.next_deadline().is_none_or(|left| left > MICROSECOND)
        {
            self.advance_clock(MICROSECOND, true);
        }
        Ok(())
    }

    fn depend_on_clock(&mut self) -> Outcome<()> {
        self.ordered_in_time(self.rules.assumptions.is_clock_raced)?;
        self.rules.footprint.log_opaque(self.vm);
        // The clock may move once the thread is blocked, so this cannot be put off until then.
        self.rules.transition.has_progressed = true;
        Ok(())
    }
}
