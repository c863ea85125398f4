//! The ways in which an execution, or its prefix, ends.

use vm::{CodePlace, Event, Failure, FailureKind, Outcome, Ref, Stop, ThrowableReport, Trap};

use super::Checking;
use crate::protocols::Entry;

impl Checking<'_> {
    /// Before the freeze, hands what the running native is about to do over to the search.
    pub fn end_prefix(&self) -> Outcome<()> {
        if self.vm.state.heap.is_frozen() || self.rules.has_one_schedule() {
            Ok(())
        } else {
            Err(Trap::stop(Stop::EndOfPrefix))
        }
    }

    /// The trap that ends the program, once other threads have had their chance to go first.
    pub fn halt(&mut self, status: i32) -> Outcome<Trap> {
        self.end_prefix()?;
        self.ordered_if(true)?;
        self.emit(Event::Halt);
        Ok(Trap::stop(Stop::Halted(status)))
    }

    /// [`Checking::halt`], where the program has really ended, and not just the search's interest
    /// in it.
    pub fn exit(&mut self, status: i32) -> Outcome<Trap> {
        let halt = self.halt(status)?;
        self.note_sizes();
        if !self.rules.has_test_ended(self.vm) {
            self.finish_protocols()?;
        }
        Ok(halt)
    }

    /// Reports that a throwable has ended the running thread. `chain` holds it and its causes,
    /// each with its description.
    pub fn fail(&mut self, chain: &[(Ref, String)]) -> Outcome<()> {
        self.ordered_if(true)?;
        if self.rules.blames_other_test(self.vm) {
            return Ok(());
        }
        self.end_prefix()?;
        self.emit(Event::Fail(&Vec::from_iter(chain.iter().map(|link| link.0))));
        let kind = match self.vm.class_of(chain[0].0).extends("java/lang/AssertionError") {
            true => FailureKind::Assertion,
            false => FailureKind::Exception,
        };
        let reports = chain.iter().map(|(it, text)| self.vm.describe_throwable(*it, text));
        Err(Trap::stop(Stop::Failed(kind, reports.collect())))
    }

    /// The trap that ends the execution with a violation of kind `property`, once other threads
    /// have had their chance to go first.
    pub fn violation(&mut self, message: String) -> Outcome<Trap> {
        self.end_prefix()?;
        self.ordered_if(true)?;
        if self.rules.blames_other_test(self.vm) {
            return self.halt(0);
        }
        let stack = &self.vm.running.stack;
        let reference = stack.bare_method_reference().map(CodePlace::describe);
        let stack = reference.into_iter().chain(stack.describe()).collect();
        let report = ThrowableReport { description: message, stack };
        Ok(Trap::stop(Stop::Failed(FailureKind::Property, vec![report])))
    }

    /// Ends this execution as if it had never been. A plain run goes on, as on any JVM, but its
    /// properties no longer count.
    pub fn drop_execution(&mut self) -> Outcome<()> {
        if self.rules.has_one_schedule() {
            self.withdraw_statements();
            Entry::remove_all(self.vm);
            return Ok(());
        }
        let halt = self.halt(0)?;
        self.rules.transition.is_dropped = true;
        Err(halt)
    }

    /// The trap that ends the check as bad input. The message gets the running thread's stack.
    #[cold]
    pub fn misuse(&self, message: String) -> Trap {
        Failure::BadInput(message + &self.vm.running.stack.outline()).into()
    }

    /// Notes an assertion error that the program has ended without looking at.
    pub fn warn_of_swallowed(&mut self, throwable: Ref) {
        let report = self.vm.describe_throwable(throwable, &self.vm.summarize_throwable(throwable));
        self.rules.notes.add_swallowed(report);
    }
}
