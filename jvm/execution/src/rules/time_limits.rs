//! The time limits of a test, as stopwatches that only the plain passing of time advances.
//!
//! A limit interrupts nothing: what it guards runs to its end, and fails there if it has taken too
//! long. So a test that hangs is a deadlock or a livelock, with a limit as without. Only one that
//! goes on for long after its limit, and is not seen to hang, is cut short.

use vm::{Clock, FailureKind, Mode, Outcome, Ref, Stop, ThrowableReport, Trap, Vm, describe_nanos};

use super::{Checking, Rules};

/// The key of the running limits: for each, its thread and its numbers.
const LIMITS: &str = "time limits";

/// Once in so many moves of the clock under a limit, a driver is to ask whether the test can end.
const MOVES_BETWEEN_QUESTIONS: u64 = 16;
/// A test is cut short after this many moves beyond its limit.
const MAX_LATE_MOVES: u64 = 4 * MOVES_BETWEEN_QUESTIONS;

/// What becomes of a test that exceeds a limit.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Overrun {
    /// The test may expect it.
    Unknown,
    Assertion,
    Exception,
}

#[derive(Clone, Copy)]
struct Limit {
    thread: Ref,
    overrun: Overrun,
    nanos: u64,
    elapsed: u64,
    /// Those of the clock: in all, and beyond the limit.
    moves: u64,
    late_moves: u64,
}

impl Rules {
    /// Whether it is time to ask if the test can end. No state comes back while a limit runs, so
    /// nothing else would raise that question.
    pub fn is_limit_running_on(&self, vm: &Vm) -> bool {
        let is_due = |it: &Limit| it.moves > 0 && it.moves.is_multiple_of(MOVES_BETWEEN_QUESTIONS);
        self.limits(vm).iter().any(is_due)
    }

    pub fn is_past_limit(&self, vm: &Vm) -> bool {
        self.limits(vm).iter().any(|it| it.late_moves > 0)
    }

    fn limits(&self, vm: &Vm) -> Vec<Limit> {
        let list = if self.test.is_some() { vm.table_get(LIMITS) } else { Ref::NULL };
        let pairs = if list.is_null() { Vec::new() } else { vm.raw_elements::<Ref>(list) };
        let limit = |pair: &[Ref]| {
            let number = |position| vm.raw_element::<i64>(pair[1], position) as u64;
            Limit {
                thread: pair[0],
                overrun: [Overrun::Unknown, Overrun::Assertion, Overrun::Exception]
                    [number(0) as usize],
                nanos: number(1),
                elapsed: number(2),
                moves: number(3),
                late_moves: number(4),
            }
        };
        pairs.chunks_exact(2).map(limit).collect()
    }
}

impl Checking<'_> {
    pub fn begin_limit(&mut self, nanos: u64, overrun: Overrun) -> Outcome<()> {
        self.depend_on_clock(Mode::Write)?;
        let (thread, mut limits) = (self.vm.current_thread(), self.rules.limits(self.vm));
        limits.push(Limit { thread, overrun, nanos, elapsed: 0, moves: 0, late_moves: 0 });
        self.store_limits(&limits);
        Ok(())
    }

    /// Ends the running thread's innermost limit, and says how many nanoseconds it has run.
    pub fn end_limit(&mut self) -> Outcome<u64> {
        self.depend_on_clock(Mode::Write)?;
        let mut limits = self.rules.limits(self.vm);
        let own = limits.iter().rposition(|it| it.thread == self.vm.current_thread());
        let elapsed = own.map_or(0, |position| limits.remove(position).elapsed);
        self.store_limits(&limits);
        Ok(elapsed)
    }

    /// Goes on as if the running limits were not there. Says whether there were any.
    pub fn forget_limits(&mut self) -> bool {
        let has_limits = !self.rules.limits(self.vm).is_empty();
        if has_limits {
            self.store_limits(&[]);
        }
        has_limits
    }

    pub(super) fn advance_limits(&mut self, nanos: u64) {
        let mut limits = self.rules.limits(self.vm);
        let Clock { stalled, overtaken, has_woken_spuriously, .. } = self.vm.state.clock;
        let is_perturbed = stalled > 0 || overtaken > 0 || has_woken_spuriously;
        for limit in &mut limits {
            // A perturbation may have led to this wait, and must not make a limit fail the test.
            let nanos = if is_perturbed && limit.overrun != Overrun::Unknown { 0 } else { nanos };
            limit.elapsed = limit.elapsed.saturating_add(nanos).min(i64::MAX as u64);
            limit.moves += 1;
            limit.late_moves += u64::from(limit.elapsed >= limit.nanos);
        }
        if !limits.is_empty() && nanos > 0 {
            self.store_limits(&limits);
        }
    }

    /// Ends the execution of a test that is long past a limit.
    pub(super) fn enforce_limits(&mut self) -> Outcome<()> {
        let is_over = |it: &Limit| it.late_moves > MAX_LATE_MOVES && it.overrun != Overrun::Unknown;
        let Some(limit) = self.rules.limits(self.vm).into_iter().find(is_over) else {
            return Ok(());
        };
        if self.rules.steering.as_ref().is_some_and(|it| it.leads_into_cycle) {
            return Ok(());
        }
        self.end_prefix()?;
        self.ordered_if(true)?;
        if self.rules.blames_other_test(self.vm) {
            return Err(self.halt(0)?);
        }
        let description = format!("the test timed out after {}", describe_nanos(limit.nanos));
        let stack = self.vm.frames_of(limit.thread).into_iter().map(|it| it.describe()).collect();
        let kind = FailureKind::Overrun { is_assertion: limit.overrun == Overrun::Assertion };
        Err(Trap::stop(Stop::Failed(kind, vec![ThrowableReport { description, stack }])))
    }

    fn store_limits(&mut self, limits: &[Limit]) {
        let mut pairs = Vec::new();
        for &Limit { thread, overrun, nanos, elapsed, moves, late_moves } in limits {
            let numbers = [overrun as u64, nanos, elapsed, moves, late_moves].map(|it| it as i64);
            pairs.extend([thread, self.vm.new_array_from(&numbers)]);
        }
        let list = if pairs.is_empty() { Ref::NULL } else { self.vm.new_array_from(&pairs) };
        self.vm.table_put(LIMITS, list);
    }
}
