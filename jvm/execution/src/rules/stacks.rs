//! What a look at other threads is to the reduction.
//!
//! A stack changes with every line, also where its thread touches nothing that is shared. So once
//! the program looks at one, a transition ends at each line of the user's code, and after each call.

use vm::frame_flags::UNOBSERVED;
use vm::{Event, Outcome, Trap};

use super::{Checking, Rules};
use crate::assumptions::Refinement;
use crate::notes::Premise;

impl Rules {
    #[inline]
    pub(super) fn pauses_at_lines(&self) -> bool {
        let of_search = || {
            self.assumptions.are_stacks_observed
                && self.sampling.is_none()
                && !self.transition.is_probe
        };
        self.steering.as_ref().and_then(|it| it.ends_at_line()).unwrap_or_else(of_search)
    }
}

impl Checking<'_> {
    /// Announces a look at what the other threads are doing. As with `getState`, that makes nothing
    /// happen before anything else, but for the ends of threads.
    pub fn see_threads(&mut self) -> Outcome<()> {
        self.ordered_unlogged(true)?;
        self.rules.footprint.log_total(self.vm);
        self.announce_thread_read(None);
        self.receive_ends();
        self.emit(Event::Synchronize);
        Ok(())
    }

    /// Says that such a look takes in the stack of another thread.
    pub fn see_stack(&mut self) {
        self.note(Premise::Stacks);
        let is_searching = self.is_searching();
        let assumptions = &mut self.rules.assumptions;
        if is_searching && !assumptions.are_stacks_observed && !assumptions.are_of_trace() {
            assumptions.refine(Refinement::StacksObserved);
        }
    }

    /// The running thread is about to run an op.
    pub(super) fn advance(&mut self) -> Outcome<()> {
        let (top, transition) = (self.vm.top(), &self.rules.transition);
        let may_pause = self.rules.pauses_at_lines()
            && top.body.method.class.is_user_code
            && top.flags & UNOBSERVED == 0
            && self.vm.running.instructions != transition.began_at
            && transition.atomic_depth == 0
            && transition.evaluating.is_none()
            && top.is_at_new_place();
        if !may_pause {
            return Ok(());
        }
        if let Some(steering) = &mut self.rules.steering {
            steering.count_arrival(self.vm, true)?;
            if steering.ends_at_line().is_some() {
                return Ok(());
            }
        }
        if self.is_searching() && self.has_rivals() { Err(Trap::pause()) } else { Ok(()) }
    }
}
