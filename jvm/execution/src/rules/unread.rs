//! Judges the failures that an execution leaves in futures which nobody has read.

use vm::{Event, FailureKind, Outcome, Ref, Stop, ThrowableReport, Trap, Vm};

use super::Checking;
use super::ending::is_assertion;
use crate::assumptions::{Assumption, Refinement};

/// A throwable in a future.
#[derive(Clone, Copy)]
pub struct Unread {
    pub throwable: Ref,
    /// Its task was cancelled or interrupted, or the future has another outcome, so it is only worth a warning.
    pub is_excused: bool,
}

impl Checking<'_> {
    /// Whether the search has to reckon with a failure that lies unread after the test. It learns
    /// that from the first that does.
    pub fn may_leave_unread(&mut self, has_unread: bool) -> Outcome<bool> {
        if has_unread {
            self.invalidate(Assumption::NO_UNREAD_FAILURES)?;
        }
        Ok(!self.assumes(Assumption::NO_UNREAD_FAILURES))
    }

    /// For the end of an execution. An assertion error fails it. So does another throwable that some
    /// execution has ended without.
    pub fn judge_unread(&mut self, unread: &[Unread]) -> Outcome<()> {
        let names: Vec<String> = unread.iter().map(|it| name_of(self.vm, it.throwable)).collect();
        let assumptions = &mut self.rules.assumptions;
        if assumptions.unavoidable.keep_only(&names) {
            assumptions.refine(Refinement::AvoidableFailure);
        }
        let counted = || unread.iter().zip(&names).filter(|it| !it.0.is_excused);
        let fatal = counted()
            .find(|it| is_assertion(self.vm, it.0.throwable))
            .or_else(|| counted().find(|it| !assumptions.unavoidable.contains(it.1)));
        match fatal {
            Some((fatal, _)) if !self.rules.blames_other_test(self.vm) => {
                Err(self.fail_with_unread(fatal.throwable))
            }
            _ => {
                for it in unread {
                    self.rules.notes.add_swallowed(report_of(self.vm, it.throwable));
                }
                Ok(())
            }
        }
    }

    /// For a failure that comes long after its test has been judged. Nothing tells whether other
    /// schedules are without it, or whether anybody will read it.
    pub fn judge_late(&mut self, Unread { throwable, is_excused }: Unread) -> Outcome<()> {
        if !is_excused && is_assertion(self.vm, throwable) {
            self.ordered_if(true)?;
            return Err(self.fail_with_unread(throwable));
        }
        self.rules.notes.add_swallowed(report_of(self.vm, throwable));
        Ok(())
    }

    fn fail_with_unread(&mut self, throwable: Ref) -> Trap {
        const MAX_CAUSES: usize = 8;
        let chain: Vec<Ref> = self.vm.with_causes(throwable).take(MAX_CAUSES).collect();
        self.emit(Event::Fail(&chain));
        let kind = match is_assertion(self.vm, throwable) {
            true => FailureKind::UnreadAssertion,
            false => FailureKind::UnreadException,
        };
        Trap::stop(Stop::Failed(kind, chain.iter().map(|&it| report_of(self.vm, it)).collect()))
    }
}

fn report_of(vm: &Vm, throwable: Ref) -> ThrowableReport {
    vm.describe_throwable(throwable, &vm.summarize_throwable(throwable))
}

/// What the same failure has in common on all schedules. Its text may hold a thread's name.
fn name_of(vm: &Vm, throwable: Ref) -> String {
    let (class, stack) = (vm.class_of(throwable), vm.describe_throwable(throwable, "").stack);
    match stack.iter().find(|frame| frame.is_user_code).or(stack.first()) {
        Some(place) => format!("{} at {place}", class.java_name()),
        None => class.java_name(),
    }
}
