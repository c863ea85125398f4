//! Blocking in general, and sleeps, parking and interrupts.

use super::{Timer, jvmti};
use crate::check::Aspect;
use crate::{ClassRef, Mode, Outcome, Ref, Shortcut, Trap, Vm};

/// What a thread that cannot move is waiting for.
#[derive(Clone, Copy, Debug)]
pub enum Blocker {
    Monitor {
        object: Ref,
        owner: usize,
    },
    Initialization {
        class: ClassRef,
        owner: usize,
    },
    Notification {
        object: Ref,
    },
    Join {
        thread: Ref,
    },
    Sleep,
    Park,
    /// An operation of a modelled library object, which `LockSupport.getBlocker` would give.
    Synchronizer {
        object: Ref,
        is_interruptible: bool,
        wakes_spuriously: bool,
    },
}

/// Why a wait ends without what it was for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wakeup {
    TimedOut,
    Spurious,
}

impl Blocker {
    pub(crate) fn allows_spurious_wakeup(self) -> bool {
        matches!(
            self,
            Self::Notification { .. }
                | Self::Park
                | Self::Synchronizer { wakes_spuriously: true, .. }
        )
    }
}

impl Vm {
    /// `Thread.sleep`.
    pub fn sleep(&mut self, nanos: u64) -> Outcome<()> {
        if nanos == 0 {
            self.access_interrupt_flag(Mode::Read)?;
            self.give_way();
        }
        if self.take_interrupt()? {
            self.stop_timer();
            return Err(Trap::raise("java/lang/InterruptedException", "sleep interrupted"));
        }
        if nanos > 0 {
            if self.threads[self.current].status.timer == Timer::None {
                self.start_timer(nanos, true)?;
            }
            self.await_wakeup(Blocker::Sleep, None)?;
        }
        Ok(())
    }

    /// `Unsafe.park`, with a timeout in nanoseconds.
    pub fn park(&mut self, timeout: Option<u64>) -> Outcome<()> {
        if self.threads[self.current].status.has_permit
            || self.is_interrupted()
            || timeout == Some(0)
        {
            self.visible_step_about(self.current_thread(), Aspect::Permit)?;
            self.threads[self.current].status.has_permit = false;
            self.stop_timer();
        } else {
            self.await_wakeup(Blocker::Park, timeout)?;
        }
        // What follows is another step, as others may have run during the wait.
        self.end_step();
        Ok(())
    }

    /// `Unsafe.unpark`. It does nothing to a thread that is not alive.
    pub fn unpark(&mut self, thread: Ref) -> Outcome<()> {
        if thread.is_null() {
            return self.visible_step();
        }
        self.visible_step_about(thread, Aspect::Permit)?;
        self.look_at_threads(Some(thread));
        if let Some(number) = self.thread_number(thread) {
            self.threads[number].status.has_permit = true;
        }
        Ok(())
    }

    /// To be called when what the running thread waits for is not there. It blocks, unless this is
    /// the turn in which the wait ends without it. Whoever finds it there calls
    /// [`Vm::stop_timer`] instead.
    pub fn await_wakeup(&mut self, blocker: Blocker, timeout: Option<u64>) -> Outcome<Wakeup> {
        if let Some(wakeup) = self.turn.wakeup {
            self.ordered_in_time(true)?;
            self.turn.wakeup = None;
            self.stop_timer();
            self.narrate_in_call(|_| match (wakeup, blocker) {
                (Wakeup::Spurious, _) => Some("wakes for no reason".to_owned()),
                (Wakeup::TimedOut, Blocker::Sleep) => None,
                (Wakeup::TimedOut, _) => Some("times out".to_owned()),
            });
            return Ok(wakeup);
        }
        if let (Some(nanos), Timer::None) = (timeout, self.threads[self.current].status.timer) {
            self.start_timer(nanos, false)?;
        }
        Err(self.block_on(blocker))
    }

    /// Whether the running thread's interrupt flag is set. The search does not see this look, so
    /// it serves only to decide whether to block.
    pub fn is_interrupted(&self) -> bool {
        self.read_field(self.current_thread(), self.program.core().thread_interrupted) != 0
    }

    /// Clears the interrupt flag, and says whether it was set.
    pub fn take_interrupt(&mut self) -> Outcome<bool> {
        if !self.is_interrupted() {
            return Ok(false);
        }
        self.access_interrupt_flag(Mode::Write)?;
        self.write_field(self.current_thread(), self.program.core().thread_interrupted, 0);
        Ok(true)
    }

    /// Announces an access to the running thread's interrupt flag.
    pub fn access_interrupt_flag(&mut self, mode: Mode) -> Outcome<()> {
        self.access_field(self.current_thread(), self.program.core().thread_interrupted, mode)
    }

    /// `Thread.yield` and `Thread.onSpinWait`.
    pub fn give_way(&mut self) {
        self.end_step();
        if self.has_one_schedule() {
            self.tick_limit = 0;
        }
    }

    /// The trap for an instruction that cannot go on.
    pub fn block_on(&mut self, blocker: Blocker) -> Trap {
        if self.turn.atomic_depth > 0 && !self.has_one_schedule() {
            let thread = self.thread_name(self.current);
            return self.misuse(format!(
                "{thread} has to wait inside an atomic block, where no other thread may run"
            ));
        }
        if self.shows_thread_states() {
            let shown = match (blocker, self.threads[self.current].status.timer) {
                (Blocker::Initialization { .. }, _) => 0,
                (Blocker::Monitor { .. }, _) => jvmti::BLOCKED,
                (_, Timer::None) => jvmti::WAITING,
                _ => jvmti::TIMED_WAITING,
            };
            // Coming to rest is a step of its own, since `getState` can tell.
            let is_resting = !self.turn.has_progressed && shown == self.turn.shown_status;
            if let Err(pause) = self.ordered_in_time(!is_resting) {
                return pause;
            }
            self.threads[self.current].status.shown = shown;
        }
        Trap::blocked(&mut self.blocker, blocker)
    }

    pub(crate) fn shows_thread_states(&mut self) -> bool {
        !self.assumes(Shortcut::UNOBSERVED_THREAD_STATES)
    }
}
