//! Choices, assumptions and atomic blocks, and the ways in which the API ends an execution.

use crate::check::EventKind;
use crate::check::transition::MAX_TURN_TICKS;
use crate::interpreter::Suspension;
use crate::report::{Assumption, ThrowableReport, ViolationKind};
use crate::trap::Stop;
use crate::{CodePlace, Outcome, Trap, Vm};

/// Only an atomic block makes more than a few in one turn.
const MAX_CHOICES_OF_A_TURN: usize = 1000;

impl Vm {
    /// A choice that the program asks for, among `count` alternatives. The search tries each.
    pub fn choose_for_program(&mut self, count: u16) -> Outcome<usize> {
        self.end_prefix()?;
        // A race is retraced without the choice, so no access may follow it in this turn.
        self.ordered_and_logged(true)?;
        if self.turn.picks_made == MAX_CHOICES_OF_A_TURN {
            return Err(Trap::limit("an atomic block makes more than 1,000 choices"));
        }
        self.narrate_in_call(|_| None);
        self.blur_counters();
        Ok(self.choose(count.into()))
    }

    /// Ends this execution as if it had never been. A plain run goes on, as on any JVM, but its
    /// properties no longer count.
    pub fn drop_execution(&mut self) -> Outcome<()> {
        if self.has_one_schedule() {
            self.withdraw_statements();
            self.withdraw_protocols();
            return Ok(());
        }
        let halt = self.halt(0)?;
        self.turn.is_dropped = true;
        Err(halt)
    }

    /// No other thread runs until the matching [`Vm::end_atomic`].
    pub fn begin_atomic(&mut self) -> Outcome<()> {
        self.end_prefix()?;
        self.ordered_and_logged(true)?;
        self.emit(|_| EventKind::Synchronize);
        self.note(Assumption::AtomicBlocks);
        self.turn.atomic_depth += 1;
        Ok(())
    }

    pub fn end_atomic(&mut self) -> Outcome<()> {
        self.emit(|_| EventKind::Synchronize);
        self.turn.atomic_depth = self.turn.atomic_depth.saturating_sub(1);
        Ok(())
    }

    /// Lets a thread whose ticks have run out inside an atomic block get to the end of that.
    #[cold]
    pub(crate) fn finish_atomic(&mut self, thread: usize) -> Suspension {
        let end = self.ticks + MAX_TURN_TICKS;
        loop {
            match self.resume_anywhere(thread, 1) {
                Suspension::Tick if self.turn.atomic_depth == 0 => return Suspension::Tick,
                Suspension::Tick if self.ticks < end => {}
                Suspension::Tick if !self.has_one_schedule() => break,
                other => return other,
            }
        }
        let reason = "an atomic block does not end within 4 million calls and loop iterations";
        let reason = format!("{reason}{}", self.threads[thread].stack.outline());
        Suspension::Stopped(Box::new(Stop::Incomplete(reason)))
    }

    /// The trap that ends the execution with a violation of kind `property`, once other threads
    /// have had their chance to go first.
    pub fn violation(&mut self, message: String) -> Outcome<Trap> {
        self.end_prefix()?;
        self.visible_step()?;
        if self.blames_other_test() {
            return self.halt(0);
        }
        let reference = self.bare_method_reference().map(CodePlace::describe);
        let stack = reference.into_iter().chain(self.stack.describe()).collect();
        let report = ThrowableReport { description: message, stack };
        Ok(Trap::stop(Stop::Failed(ViolationKind::Property, vec![report])))
    }

    /// The trap that ends the check as bad input. The message gets the running thread's stack.
    #[cold]
    pub fn misuse(&self, message: String) -> Trap {
        Trap::stop(Stop::BadInput(message + &self.stack.outline()))
    }
}
