//! Blocking in general, and sleeps, parking and interrupts.

use crate::context::Context;
use crate::event::Event;
use crate::memory::Mode;
use crate::runtime::Operation;
use crate::thread::{Blocker, SECOND, Timer, Wakeup};
use crate::trap::{Cause, Outcome, Trap};
use crate::value::Ref;

impl Context<'_> {
    /// `Thread.sleep`.
    pub fn sleep(&mut self, nanos: u64) -> Outcome<()> {
        if nanos == 0 {
            self.announce_interrupt_flag(Mode::Read)?;
            self.give_way()?;
        }
        if self.take_interrupt()? {
            self.stop_timer();
            return Err(Trap::raise("java/lang/InterruptedException", "sleep interrupted"));
        }
        if nanos > 0 {
            if self.status().timer == Timer::None {
                self.start_timer(if nanos < SECOND {
                    Timer::ShortSleep(nanos)
                } else {
                    Timer::Sleep(nanos)
                })?;
            }
            self.await_wakeup(Blocker::Sleep, None)?;
        }
        Ok(())
    }

    /// `Unsafe.park`, with a timeout in nanoseconds.
    pub fn park(&mut self, timeout: Option<u64>) -> Outcome<()> {
        if self.status().has_permit || self.is_interrupted() || timeout == Some(0) {
            self.synchronize(Operation::TakePermit)?;
            self.status_mut().has_permit = false;
            self.status_mut().is_permit_stray = false;
            self.stop_timer();
        } else {
            self.await_wakeup(Blocker::Park, timeout)?;
        }
        // What follows is another atomic region, as others may have run during the wait.
        self.end_region();
        Ok(())
    }

    /// `Unsafe.unpark`. It does nothing to a thread that is not alive.
    pub fn unpark(&mut self, thread: Ref) -> Outcome<()> {
        if thread.is_null() {
            return self.synchronize(Operation::Visible);
        }
        self.synchronize(Operation::Unpark(thread))?;
        if let Some(number) = self.thread_number(thread) {
            let status = &mut self.state.threads[number].status;
            (status.has_permit, status.is_permit_stray) = (true, false);
        }
        Ok(())
    }

    /// To be called when what the running thread waits for is not there. It blocks, unless the
    /// runtime ends the wait without it. Whoever finds it there calls [`crate::Vm::stop_timer`] instead.
    pub fn await_wakeup(&mut self, blocker: Blocker, timeout: Option<u64>) -> Outcome<Wakeup> {
        if let Some(wakeup) = self.runtime.wakeup(self.vm)? {
            self.stop_timer();
            self.emit(Event::Wakeup(wakeup, blocker));
            return Ok(wakeup);
        }
        if let (Some(nanos), Timer::None) = (timeout, self.status().timer) {
            self.start_timer(Timer::Timeout(nanos))?;
        }
        Err(self.block_on(blocker))
    }

    /// Clears the interrupt flag, and says whether it was set.
    pub fn take_interrupt(&mut self) -> Outcome<bool> {
        if !self.is_interrupted() {
            return Ok(false);
        }
        self.write(self.current_thread(), self.program.core().thread_interrupted, 0)?;
        Ok(true)
    }

    /// Announces an access to the running thread's interrupt flag.
    pub fn announce_interrupt_flag(&mut self, mode: Mode) -> Outcome<()> {
        self.announce_field(self.current_thread(), self.program.core().thread_interrupted, mode)
    }

    /// `Thread.yield` and `Thread.onSpinWait`.
    pub fn give_way(&mut self) -> Outcome<()> {
        self.synchronize(Operation::Yield)
    }

    /// The trap for an instruction that cannot go on.
    pub fn block_on(&mut self, blocker: Blocker) -> Trap {
        self.synchronize(Operation::Block(blocker)).err().unwrap_or_else(|| {
            self.running.blocker = blocker;
            Trap(Cause::Blocked)
        })
    }

    pub fn start_timer(&mut self, timer: Timer) -> Outcome<()> {
        self.synchronize(Operation::StartTimer(timer))?;
        self.status_mut().timer = timer;
        Ok(())
    }
}
