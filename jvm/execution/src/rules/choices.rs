//! Choices and atomic blocks, and the checks that are written in terms of them: linearizability and
//! state machines.
//!
//! A history is hardest to explain when its calls begin late and return early. So neither needs a
//! switch of its own: a beginning joins the transition after it, and a return the one before.

use vm::{Event, Mode, Outcome, Runtime, Trap};
use weak_memory::{Global, Holder};

use super::Checking;
use super::reduction::Effect;
use crate::assumptions::Assumption;
use crate::charts::Chart;
use crate::histories::{FailingHistory, Focus};
use crate::notes::Premise;
use crate::sampling::Signal;

/// Only an atomic block makes more than a few in one transition.
const MAX_CHOICES_OF_A_TRANSITION: usize = 1000;

impl Checking<'_> {
    /// A choice that the program asks for, among `count` alternatives. The search tries each.
    pub fn choose_for_program(&mut self, count: u16) -> Outcome<usize> {
        self.admit_choice()?;
        self.emit(Event::Choice);
        (self.rules.facts().on_branching)(self.vm);
        Ok(Runtime::choose(self.rules, count.into()))
    }

    pub(super) fn admit_choice(&mut self) -> Outcome<()> {
        self.end_prefix()?;
        // A race is retraced without the choice, so no access may follow it in this transition.
        self.ordered_unlogged(true)?;
        if self.rules.transition.picks_made == MAX_CHOICES_OF_A_TRANSITION {
            return Err(Trap::limit("an atomic block makes more than 1,000 choices"));
        }
        Ok(())
    }

    /// No other thread runs until the matching [`Checking::end_atomic`].
    pub fn begin_atomic(&mut self) -> Outcome<()> {
        self.end_prefix_unless_fixed()?;
        self.ordered_unlogged(true)?;
        self.exchange_with_outside();
        self.emit(Event::Synchronize);
        self.note(Premise::AtomicBlocks);
        self.rules.transition.atomic_depth += 1;
        Ok(())
    }

    pub fn end_atomic(&mut self) -> Outcome<()> {
        self.exchange_with_outside();
        self.emit(Event::Synchronize);
        self.signal(Signal::Signalled(self.vm.state.base.table));
        let depth = &mut self.rules.transition.atomic_depth;
        *depth = depth.saturating_sub(1);
        Ok(())
    }

    /// Gives the machine's number, which is the same for equal charts.
    pub fn declare_machine(&mut self, chart: Chart) -> Outcome<usize> {
        self.end_prefix()?;
        // Symmetry goes from one state to another without a move, which would cut the graph.
        self.invalidate(Assumption::SYMMETRIC_THREADS)?;
        Ok(self.rules.charts.number_of(chart))
    }

    /// Announces that the running thread begins a call of a history.
    pub fn announce_call(&mut self) -> Outcome<()> {
        self.admit_end_of_call(Effect::Plain)?;
        self.rules.footprint.log_returns(self.vm, Mode::Read);
        // A history says that this call comes after those that have returned.
        self.receive(Holder::Global(Global::Outside));
        Ok(())
    }

    /// Announces that its call has returned.
    pub fn announce_return(&mut self) -> Outcome<()> {
        self.admit_end_of_call(Effect::Release)?;
        self.rules.footprint.log_returns(self.vm, Mode::Write);
        self.send(Holder::Global(Global::Outside));
        Ok(())
    }

    /// A call's two ends may stick to its accesses, since the shortest calls are the hardest to
    /// explain. Where reads may be stale they may not: only a call that overlaps another can miss
    /// that one's writes.
    fn admit_end_of_call(&mut self, effect: Effect) -> Outcome<()> {
        self.admit(if self.rules.ordering.reorders { Effect::Ordered } else { effect })
    }

    /// Ends the execution if a search has a focus, and this lies beside it.
    pub fn end_if(&mut self, is_beside: impl FnOnce(&Focus) -> bool) -> Outcome<()> {
        let must_end = self.rules.histories.lock().focus.as_ref().is_some_and(is_beside);
        if must_end { Err(self.halt(0)?) } else { Ok(()) }
    }

    /// An earlier check than that in focus is passed by its scenario without calls.
    pub fn focus_on_size(&mut self, check: i32, size: i32) -> Outcome<()> {
        let mut histories = self.rules.histories.lock();
        if histories.focus.as_ref().is_some_and(|focus| focus.check == check) {
            histories.largest_size = histories.largest_size.max(size);
        }
        drop(histories);
        self.end_if(|focus| size != if check == focus.check { focus.size } else { 0 })
    }

    /// Says whether the violation is to show this history. The search is told the same for all
    /// histories of a check, so that it reports one of them.
    pub fn note_failing_history(&mut self, history: &FailingHistory) -> Outcome<bool> {
        let mut histories = self.rules.histories.lock();
        if histories.least.as_ref().is_none_or(|least| history < least) {
            histories.least = Some(history.clone());
        }
        drop(histories);
        self.end_if(|focus| focus.wanted.as_ref() != Some(history))?;
        if self.rules.is_reported() {
            self.rules.histories.lock().reported.push(history.clone());
        }
        Ok(self.rules.is_reported())
    }
}
