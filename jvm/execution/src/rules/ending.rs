//! The ways in which an execution, or its prefix, ends.

use vm::{CodePlace, Event, Failure, FailureKind, Outcome, Ref, Stop, ThrowableReport, Trap, Vm};

use super::Checking;
use crate::failures::Check;
use crate::protocols::Entry;

const MAIN: usize = 0;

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
        if status != 0
            && !self.rules.has_one_schedule()
            && self.rules.failures.include(Check::ExitStatus)
            && !self.rules.blames_other_test(self.vm)
        {
            let description = format!("the program exits with status {status}");
            let report = ThrowableReport { description, stack: self.vm.running.stack.describe() };
            return Err(Trap::stop(Stop::Failed(FailureKind::Exit, vec![report])));
        }
        if !self.rules.has_test_ended(self.vm) {
            self.finish_protocols()?;
        }
        Ok(halt)
    }

    /// Whether this throwable may end the running thread.
    pub fn ignores(&self, throwable: Ref) -> bool {
        self.vm.running.thread != MAIN && self.rules.failures.ignore(self.vm.class_of(throwable))
    }

    /// Whether it is a failure that this throwable ends the running thread, whatever handler it has.
    pub fn is_inexcusable(&self, throwable: Ref) -> bool {
        !self.rules.has_one_schedule()
            && self.rules.failures.include(Check::Handled)
            && (self.vm.running.thread == MAIN || is_assertion(self.vm, throwable))
            && !self.ignores(throwable)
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
        let kind = match is_assertion(self.vm, chain[0].0) {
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
}

pub fn is_assertion(vm: &Vm, throwable: Ref) -> bool {
    vm.class_of(throwable).extends("java/lang/AssertionError")
}
