//! What the start, the waits and the end of a thread are to the reduction.

use vm::{Blocker, Event, Mode, Outcome, Ref, Timer};

use super::Checking;
use super::reduction::Effect;
use crate::assumptions::Assumption;
use crate::footprint::{Aspect, Global};
use crate::perturbation::Perturbation;
use crate::semantics::SpuriousWakeups;
use crate::transition::Company;
use crate::waits::{Awaited, Wait};

impl Checking<'_> {
    /// Whether the search has to reckon with interrupts.
    pub fn may_be_interrupted(&mut self) -> bool {
        !self.assumes(Assumption::NO_INTERRUPTS)
    }

    /// Announces a read of whether this thread has started, or else of which threads are alive.
    pub fn announce_thread_read(&mut self, thread: Option<Ref>) {
        match thread {
            Some(thread) => {
                self.rules.footprint.log_aspect(self.vm, thread, Aspect::Life, Mode::Read)
            }
            None => self.rules.footprint.log_global(self.vm, Global::Threads, Mode::Read),
        }
    }

    /// Announces a read of whether a thread has started or ended. It orders only what came before
    /// those.
    pub fn see_life_of(&mut self, thread: Ref) -> Outcome<()> {
        self.announce_thread_read(Some(thread));
        self.ordered_in_time(thread != self.vm.current_thread() && self.vm.is_shared(thread))?;
        self.emit(Event::SeeLife(thread));
        Ok(())
    }

    /// `Thread.join` without its monitor. That is exact while nothing else can tell when a thread
    /// ends, which [`Assumption::UNOBSERVED_THREAD_ENDS`] says.
    pub fn join(&mut self, thread: Ref) -> Outcome<()> {
        if self.vm.is_interrupted() || self.vm.holds_lock(thread) {
            self.invalidate(Assumption::UNOBSERVED_THREAD_ENDS)?;
        }
        self.announce_thread_read(Some(thread));
        self.context().block_while_held(thread)?;
        if self.vm.is_thread_alive(thread) {
            return Err(self.context().block_on(Blocker::Join { thread }));
        }
        let has_started = self.vm.has_started(thread);
        let is_ordered = !has_started || self.may_be_interrupted();
        let flag = self.vm.program.core().thread_interrupted;
        self.ordered_for(is_ordered, Awaited::Field(self.vm.current_thread(), flag))?;
        if has_started {
            self.rules.footprint.log_end_of(self.vm, Some(thread));
        }
        self.context().await_free_monitor(thread)?;
        self.emit(Event::Join(thread));
        Ok(())
    }

    pub(super) fn start(
        &mut self,
        thread: Ref,
        is_scheduled: bool,
        is_daemon: bool,
    ) -> Outcome<()> {
        if is_scheduled {
            self.start_thread_in_prefix()?;
        }
        // Whether the program waits for it depends on whether the last other thread has ended.
        if !is_daemon && self.vm.status().is_daemon {
            self.invalidate(Assumption::UNOBSERVED_THREAD_ENDS)?;
        }
        self.ordered_unlogged(true)?;
        self.rules.footprint.log_global(self.vm, Global::Threads, Mode::Write);
        self.rules.footprint.log_aspect(self.vm, thread, Aspect::Life, Mode::Write);
        Ok(())
    }

    pub(super) fn started(&mut self, number: usize) -> Outcome<()> {
        self.rules.notes.has_started_thread = true;
        self.rules.transition.company = Company::Rivals;
        (self.rules.facts().on_branching)(self.vm);
        self.rules.footprint.log_start(self.vm, number);
        Ok(())
    }

    pub(super) fn end(&mut self) -> Outcome<()> {
        self.note_sizes();
        if !self.assumes(Assumption::UNOBSERVED_THREAD_ENDS) {
            self.ordered_unlogged(true)?;
            self.rules.footprint.log_own_end(self.vm);
        } else {
            // It can only let other threads go on, and none can test for it.
            self.admit_synchronization(Effect::Release)?;
        }
        self.rules.transition.has_ended_thread = true;
        self.emit(Event::Synchronize);
        Ok(())
    }

    pub(super) fn ended_last(&mut self) -> Outcome<()> {
        self.rules.footprint.log_end_of(self.vm, None);
        self.receive_ends();
        Ok(())
    }

    /// Invalidates the assumptions that rest on nobody locking this object.
    pub(super) fn use_monitor(&mut self, object: Ref) -> Outcome<()> {
        if !self.vm.state.heap.is_frozen() || self.vm.is_in_region() {
            return Ok(());
        }
        let assumption = match self.vm.is_instance(object, self.vm.program.core().thread) {
            true => Some(Assumption::UNOBSERVED_THREAD_ENDS),
            false => self.vm.label_of(object).map(self.rules.facts().unlocked),
        };
        assumption.map_or(Ok(()), |it| self.invalidate(it))
    }

    pub(super) fn notify(&mut self, object: Ref, waiters: &[usize]) -> Outcome<()> {
        // Under the monitor, only a waiter that leaves by itself can race with this.
        let may_leave = self.rules.may_wake_spuriously(self.vm, false)
            || self.may_be_interrupted()
            || waiters.iter().any(|&it| self.vm.state.threads[it].status.timer != Timer::None);
        self.ordered_for(!waiters.is_empty() && may_leave, Awaited::Aspect(object, Aspect::Monitor))
    }

    pub(super) fn leave_wait_set(&mut self, object: Ref) -> Outcome<()> {
        self.ordered_for(true, Awaited::Aspect(object, Aspect::Monitor))?;
        self.emit(Event::Synchronize);
        Ok(())
    }

    pub(super) fn unpark(&mut self, thread: Ref) -> Outcome<()> {
        self.ordered_on(thread, Aspect::Permit)?;
        self.announce_thread_read(Some(thread));
        Ok(())
    }

    pub(super) fn give_way(&mut self) -> Outcome<()> {
        self.rules.transition.is_region_open = false;
        self.rules.transition.end_solo();
        if self.rules.has_one_schedule() {
            self.vm.cut_ticks_short();
        } else if let Some(sampling) = &mut self.rules.sampling {
            sampling.has_yielded = true;
        }
        Ok(())
    }

    pub(super) fn block(&mut self, blocker: Blocker) -> Outcome<()> {
        if self.rules.transition.atomic_depth > 0 && !self.rules.has_one_schedule() {
            // A model makes such a call one step, so the block comes before it or after it.
            let (vm, facts) = (&*self.vm, self.rules.facts());
            let wait = Wait::of(vm, facts, vm.running.thread, blocker);
            if matches!(wait, Wait::Monitor { .. } | Wait::Lock { .. })
                && !self.rules.transition.is_awaiting
                && (facts.is_held_in_passing)(vm, wait.holders())
            {
                return self.drop_execution();
            }
            let thread = self.vm.thread_name(self.vm.running.thread);
            let place = match self.rules.transition.is_awaiting {
                true => "the condition of Verify.await, which must take no lock",
                false => "an atomic block, where no other thread may run",
            };
            return Err(self.misuse(format!("{thread} has to wait inside {place}")));
        }
        if blocker.allows_spurious_wakeup() && self.gives_occasion_to_wake(blocker) {
            self.occasion(Perturbation::SpuriousWakeup)?;
        }
        self.note_pinning(blocker)?;
        // Had the wait been over, no timer would have started.
        if self.rules.footprint.is_on && self.rules.transition.has_started_timer {
            match Awaited::of(self.vm, self.rules.facts(), blocker) {
                Some(awaited) => self.rules.footprint.log_awaited(self.vm, awaited),
                None => self.rules.footprint.log_opaque(self.vm),
            }
        }
        if self.shows_thread_states() {
            let (shown, transition) = (self.vm.status_while(blocker), &self.rules.transition);
            // Coming to rest is a transition of its own, since `getState` can tell.
            let is_resting = !transition.has_progressed && shown == transition.shown_status;
            self.ordered_in_time(!is_resting)?;
            self.vm.status_mut().shown = shown;
        }
        Ok(())
    }

    /// In a search, waking from a monitor's wait is first tried out, since it seldom changes anything.
    fn gives_occasion_to_wake(&self, blocker: Blocker) -> bool {
        let is_tried_out = self.is_searching()
            && matches!(blocker, Blocker::Notification { .. })
            && self.rules.semantics.spurious_wakeups == SpuriousWakeups::Once;
        !is_tried_out
            && (self.rules.semantics.spurious_wakeups == SpuriousWakeups::Any
                || (self.rules.facts().is_direct_wait)(self.vm, blocker))
    }

    #[inline]
    pub(super) fn shows_thread_states(&mut self) -> bool {
        !self.assumes(Assumption::UNOBSERVED_THREAD_STATES)
    }
}
