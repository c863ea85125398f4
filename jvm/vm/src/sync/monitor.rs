//! Monitors, `wait` and `notify` (JLS 17.1, 17.2).

use crate::context::Context;
use crate::event::{Event, Woken};
use crate::header;
use crate::memory::Lock;
use crate::runtime::Operation;
use crate::thread::{Blocker, MonitorWait, Timer, WaitProgress};
use crate::trap::{Outcome, Trap};
use crate::value::Ref;

impl Context<'_> {
    pub fn enter_monitor(&mut self, object: Ref) -> Outcome<()> {
        let (owner, entries) = self.monitor(object.non_null()?);
        if owner != Some(self.running.thread) {
            self.take_monitor(object, 1)
        } else if entries < u16::MAX {
            self.set_monitor(object, entries + 1);
            Ok(())
        } else {
            Err(Trap::limit("a thread entered one monitor more than 65,535 times"))
        }
    }

    pub fn exit_monitor(&mut self, object: Ref) -> Outcome<()> {
        let entries = self.own_entries(object.non_null()?)?;
        if entries == 1 && self.state.heap.is_shared(object) {
            self.synchronize(Operation::Release(Lock::Monitor(object)))?;
        } else if entries == 1 && self.running.watched_reads.all {
            self.synchronize(Operation::ReleaseUnshared(object))?;
        }
        self.set_monitor(object, entries - 1);
        Ok(())
    }

    /// Stands for taking a monitor and giving it back at once, where nobody can tell the two apart.
    pub fn await_free_monitor(&mut self, object: Ref) -> Outcome<()> {
        self.block_while_held(object)?;
        if !self.holds_lock(object) {
            self.emit(Event::Acquire(Lock::Monitor(object)));
            self.emit(Event::Release(Lock::Monitor(object)));
        }
        Ok(())
    }

    pub fn block_while_held(&mut self, object: Ref) -> Outcome<()> {
        match self.monitor(object).0 {
            Some(owner) if owner != self.running.thread => {
                Err(self.block_on(Blocker::Monitor { object, owner }))
            }
            _ => Ok(()),
        }
    }

    /// `Object.wait`, with a timeout in nanoseconds.
    pub fn wait(&mut self, object: Ref, timeout: Option<u64>) -> Outcome<()> {
        let mut wait = match self.status().wait {
            Some(wait) => wait,
            None => self.begin_wait(object, timeout)?,
        };
        if wait.progress == WaitProgress::InWaitSet {
            wait.progress = if self.is_interrupted() {
                self.synchronize(Operation::LeaveWaitSet(object))?;
                WaitProgress::Interrupted
            } else {
                self.await_wakeup(Blocker::Notification { object }, None)?;
                WaitProgress::Woken
            };
            self.stop_timer();
            self.status_mut().wait = Some(wait);
            // Others may get the monitor between the leaving of the wait set and the return.
            self.next_action();
        }
        self.take_monitor(object, wait.entries)?;
        if wait.progress == WaitProgress::Interrupted {
            self.take_interrupt()?;
            self.status_mut().wait = None;
            return Err(Trap::raise_plain("java/lang/InterruptedException"));
        }
        self.status_mut().wait = None;
        Ok(())
    }

    /// `Object.notify`, which may wake any waiter, or `Object.notifyAll`.
    pub fn notify(&mut self, object: Ref, all: bool) -> Outcome<()> {
        self.own_entries(object)?;
        let waiters = self.waiters(object);
        self.synchronize(Operation::Notify { object, waiters: &waiters })?;
        let woken = match waiters.len() {
            count if count > 1 && !all => &[waiters[self.choose(count)]],
            _ => &waiters[..],
        };
        self.emit(Event::Signal { object, woken: Woken::Threads(woken) });
        woken.iter().for_each(|&waiter| self.wake(waiter));
        Ok(())
    }

    fn begin_wait(&mut self, object: Ref, timeout: Option<u64>) -> Outcome<MonitorWait> {
        let entries = self.own_entries(object)?;
        self.synchronize(Operation::UseMonitor(object))?;
        if self.take_interrupt()? {
            return Err(Trap::raise_plain("java/lang/InterruptedException"));
        }
        if let Some(nanos) = timeout {
            self.start_timer(Timer::Timeout(nanos))?;
        }
        self.synchronize(Operation::Release(Lock::Monitor(object)))?;
        self.emit(Event::Wait);
        let wait = MonitorWait { object, entries, progress: WaitProgress::InWaitSet };
        self.status_mut().wait = Some(wait);
        self.set_monitor(object, 0);
        Ok(wait)
    }

    fn take_monitor(&mut self, object: Ref, entries: u16) -> Outcome<()> {
        if self.state.heap.is_shared(object) {
            self.synchronize(Operation::UseMonitor(object))?;
            self.block_while_held(object)?;
            self.synchronize(Operation::Acquire(Lock::Monitor(object)))?;
        } else {
            self.block_while_held(object)?;
        }
        self.set_monitor(object, entries);
        Ok(())
    }

    fn own_entries(&self, object: Ref) -> Outcome<u16> {
        match self.monitor(object) {
            (Some(owner), entries) if owner == self.running.thread => Ok(entries),
            _ => Err(Trap::raise(
                "java/lang/IllegalMonitorStateException",
                "current thread is not owner",
            )),
        }
    }

    /// Gives the monitor to the running thread, or frees it for no entries.
    fn set_monitor(&mut self, object: Ref, entries: u16) {
        let owner = if entries == 0 { 0 } else { self.running.thread as u32 + 1 };
        self.state.heap.content_mut(object)[header::MONITOR as usize] =
            owner << 16 | u32::from(entries);
    }
}
