//! Reads and moves the virtual clock. It stands still until somebody has read it, so that a program
//! which sleeps in a loop has finitely many states.

use vm::{
    ClockSetting, END_OF_TIME, Lapse, MICROSECOND, MILLISECOND, Mode, Outcome, Timer, Trap, Wakeup,
    identity_hash,
};

use super::Checking;
use crate::assumptions::{Assumption, Refinement};
use crate::footprint::Global;
use crate::notes::Premise;
use crate::perturbation::Perturbation;
use crate::transition::Company;

/// A thread that works until a deadline repeats no state, so it is never seen to spin. After
/// this many reads of the clock in one transition, each takes a microsecond.
const FREE_READS: u32 = 1000;

impl Checking<'_> {
    /// [`Checking::read_clock`] for the user's code. Each such read takes a tick, and may stall.
    pub fn read_clock_for_user(&mut self) -> Outcome<u64> {
        let tick = u64::from(self.vm.launch().clock.tick);
        if tick == 0 || !self.vm.is_booted() {
            return self.read_clock();
        }
        let may_stall = self.occasion(Perturbation::Stall)?;
        let stall = self.rules.stall_left(self.vm).filter(|&left| may_stall && left > 0);
        if may_stall && self.is_searching() && !self.rules.assumptions.may_stall_at_reads {
            self.rules.assumptions.refine(Refinement::StallAtRead);
        }
        // A thread on its own pauses now and then, so that the search can see whether it only polls.
        if self.rules.transition.clock_reads >= FREE_READS {
            self.rules.transition.company = Company::Rivals;
        }
        self.rules.transition.end_solo();
        self.ordered_unlogged(true)?;
        self.rules.footprint.log_global(self.vm, Global::Clock, Mode::Write);
        let stalls = stall.is_some() && self.choose_for(Perturbation::Stall, 2)? == 1;
        self.begin_reading(false)?;
        if let Some(nanos) = stall.filter(|_| stalls) {
            self.stall_here(nanos);
        }
        if !self.rules.transition.is_polling {
            self.tick(tick);
        }
        Ok(self.vm.state.clock.now)
    }

    /// Nanoseconds since the program started.
    pub fn read_clock(&mut self) -> Outcome<u64> {
        if self.vm.is_booted() {
            self.begin_reading(true)?;
        }
        Ok(self.vm.state.clock.now)
    }

    /// Stands in for the clock where a method compares what it reads only with what its own thread
    /// reads during the same wait.
    pub fn read_stopwatch(&mut self) -> Outcome<u64> {
        if !self.vm.is_booted() {
            return self.read_clock();
        }
        self.count_clock_read(true)?;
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

    pub(crate) fn advance_clock(&mut self, nanos: u64, lapse: Lapse) {
        self.advance_now(nanos);
        self.advance_timers(nanos, lapse);
    }

    /// Moves the clock although threads could run.
    pub(crate) fn stall(&mut self, nanos: u64) {
        self.vm.state.clock.stalled += nanos;
        self.rules.perturbing.needs.stall += nanos;
        self.perturbed(Perturbation::Stall);
        if !self.rules.assumptions.is_clock_raced {
            self.rules.assumptions.refine(Refinement::ClockRaced);
        }
        self.advance_clock(nanos, Lapse::Stall);
    }

    /// The running thread's wait is about to end without what it was for.
    pub(super) fn wake_up(&mut self, wakeup: Wakeup) -> Outcome<()> {
        self.ordered_in_time(!self.rules.transition.is_trial)?;
        if self.rules.transition.is_past_end {
            return Err(self.halt(0)?);
        }
        if wakeup == Wakeup::TimedOut {
            self.enforce_limits()?;
            self.note_late_deadline();
            self.note_daemon_deadline();
            self.advance_now(self.vm.launch().clock.tick.into());
        }
        Ok(())
    }

    /// Moves the clock for threads that spin on it. The steps grow, so that a long wait takes few.
    pub(crate) fn advance_clock_for_spinning(&mut self) {
        let spun = self.vm.state.clock.spun;
        let ClockSetting { first_spin, spin_divisor, .. } = self.vm.launch().clock;
        let step = spun.min(MILLISECOND).max(first_spin.into());
        let step = step.max(spun / u64::from(spin_divisor.get()));
        let step = step.min(self.vm.next_deadline().unwrap_or(u64::MAX));
        self.vm.state.clock.spun = (spun + step).min(END_OF_TIME);
        self.advance_clock(step, Lapse::Plain);
    }

    pub(super) fn start_timer(&mut self, timer: Timer) -> Outcome<()> {
        self.depend_on_clock(Mode::Read)?;
        self.rules.transition.has_started_timer = true;
        let has_company = self.vm.state.threads.iter().filter(|it| it.is_alive()).count() > 1;
        // It might have had company in another order, and the end of a thread is no access.
        if !has_company {
            self.rules.footprint.log_total(self.vm);
        }
        let expiry = self.rules.semantics.is_timeout(timer).then_some(Perturbation::Timeout);
        let notes = &mut self.rules.notes;
        let (nanos, overtaking) = match timer {
            Timer::ShortSleep(nanos) => (nanos, Some(Perturbation::Sleep)),
            Timer::Sleep(nanos) | Timer::Timeout(nanos) => (nanos, None),
            Timer::None | Timer::Limit(_) | Timer::Due => return Ok(()),
        };
        match timer {
            _ if expiry.is_some() => _ = notes.premises.insert(Premise::TimeoutMode),
            _ => notes.premises.extend(has_company.then_some(Premise::SleepOrder)),
        }
        let stall = (nanos <= self.rules.semantics.max_stall).then_some(Perturbation::Stall);
        for perturbation in
            [overtaking, expiry, stall].into_iter().flatten().filter(|_| has_company)
        {
            self.rules.notes.occasions.insert(perturbation);
            // Whether it ends early depends on what every other thread is about to do.
            if self.rules.is_in_force(perturbation) {
                self.rules.footprint.log_total(self.vm);
            }
        }
        Ok(())
    }

    fn begin_reading(&mut self, may_be_slow: bool) -> Outcome<()> {
        self.enforce_limits()?;
        self.count_clock_read(may_be_slow)?;
        if self.vm.state.clock.now > END_OF_TIME {
            return Err(Trap::unsupported("a wait for a clock that has run for 146 years"));
        }
        self.note(Premise::Clock);
        self.vm.state.clock.has_been_read = true;
        Ok(())
    }

    fn count_clock_read(&mut self, may_be_slow: bool) -> Outcome<()> {
        // Whether a thread spins on the clock shows only in short transitions.
        self.rules.transition.end_solo();
        self.depend_on_clock(Mode::Read)?;
        let transition = &mut self.rules.transition;
        transition.has_read_clock = true;
        transition.clock_reads = transition.clock_reads.saturating_add(1);
        // Only the search may let another thread's deadline pass.
        if may_be_slow
            && transition.clock_reads > FREE_READS
            && self.vm.next_deadline().is_none_or(|left| left > MICROSECOND)
        {
            self.rules.footprint.log_total(self.vm);
            self.advance_clock(MICROSECOND, Lapse::Plain);
        }
        Ok(())
    }

    /// Deadlines come nearer only by whole milliseconds, so that a few reads break no tie.
    fn tick(&mut self, nanos: u64) {
        self.rules.transition.has_ticked = true;
        self.note_end_of_spin();
        self.advance_now(nanos);
        let drift = self.vm.next_deadline().map_or(0, |_| self.vm.state.clock.drift + nanos);
        self.vm.state.clock.drift = drift;
        if drift >= MILLISECOND {
            self.rules.footprint.log_total(self.vm);
            self.advance_timers(drift, Lapse::Plain);
        }
    }

    /// A read at another place shows that the loop is over, so the next begins with small steps.
    fn note_end_of_spin(&mut self) {
        const FRAMES: usize = 6;
        if self.vm.state.clock.spun == 0 {
            return;
        }
        // Offsets are the same in every process, as ids are not.
        let places = self.vm.frames().take(FRAMES);
        let place = places.fold(1, |hash, it| identity_hash(hash ^ u32::from(it.bytecode_offset)));
        let clock = &mut self.vm.state.clock;
        match std::mem::replace(&mut clock.spun_at, place) {
            last if last != 0 && last != place => (clock.spun, clock.spun_at) = (0, 0),
            _ => {}
        }
    }

    fn advance_now(&mut self, nanos: u64) {
        if self.vm.state.clock.has_been_read
            || self.vm.state.base.has_early_stamps && !self.assumes(Assumption::UNREAD_STAMPS)
        {
            let now = &mut self.vm.state.clock.now;
            *now = now.saturating_add(nanos).min(END_OF_TIME + u64::from(*now >= END_OF_TIME));
        }
    }

    fn advance_timers(&mut self, nanos: u64, lapse: Lapse) {
        self.vm.advance_timers(nanos, lapse);
        self.rules.notes.has_time_passed |= self.vm.state.heap.is_frozen();
        if lapse == Lapse::Plain {
            self.advance_limits(nanos);
        }
        (self.vm.state.clock.drift, self.rules.transition.has_moved_timers) = (0, true);
        let max_stall = self.rules.semantics.max_stall;
        let mut timers = self.vm.state.threads.iter().map(|it| it.status.timer);
        if timers.any(|it| it.stallable().is_some_and(|left| left <= max_stall)) {
            self.rules.notes.occasions.insert(Perturbation::Stall);
        }
    }

    pub(super) fn depend_on_clock(&mut self, mode: Mode) -> Outcome<()> {
        self.ordered_unlogged(self.rules.assumptions.is_clock_raced)?;
        self.rules.footprint.log_global(self.vm, Global::Clock, mode);
        // The clock may move once the thread is blocked, so this cannot be put off until then.
        self.rules.transition.has_progressed = true;
        Ok(())
    }
}
