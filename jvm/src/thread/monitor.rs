//! Monitors, `wait` and `notify` (JLS 17.1, 17.2).

use super::{Blocker, MonitorWait, Timer, WaitProgress, jvmti};
use crate::check::{EventKind, Lock};
use crate::heap::header;
use crate::{Outcome, Ref, Shortcut, Trap, Vm};

impl Vm {
    pub fn enter_monitor(&mut self, object: Ref) -> Outcome<()> {
        let (owner, entries) = self.monitor(object.non_null()?);
        if owner != Some(self.current) {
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
        if entries == 1 && self.heap.is_shared(object) {
            self.unlock(Lock::Monitor(object))?;
        }
        self.set_monitor(object, entries - 1);
        Ok(())
    }

    pub fn holds_lock(&self, object: Ref) -> bool {
        self.monitor(object).0 == Some(self.current)
    }

    /// Stands for taking a monitor and giving it back at once, where nobody can tell the two apart.
    pub fn await_free_monitor(&mut self, object: Ref) -> Outcome<()> {
        self.block_while_held(object)?;
        if !self.holds_lock(object) {
            self.emit(|_| EventKind::Acquire(Lock::Monitor(object)));
            self.emit(|_| EventKind::Release(Lock::Monitor(object)));
        }
        Ok(())
    }

    fn block_while_held(&mut self, object: Ref) -> Outcome<()> {
        match self.monitor(object).0 {
            Some(owner) if owner != self.current => {
                Err(self.block_on(Blocker::Monitor { object, owner }))
            }
            _ => Ok(()),
        }
    }

    /// `Object.wait`, with a timeout in nanoseconds.
    pub fn wait(&mut self, object: Ref, timeout: Option<u64>) -> Outcome<()> {
        let mut wait = match self.threads[self.current].status.wait {
            Some(wait) => wait,
            None => self.begin_wait(object, timeout)?,
        };
        if wait.progress == WaitProgress::InWaitSet {
            wait.progress = if self.is_interrupted() {
                self.visible_step()?;
                WaitProgress::Interrupted
            } else {
                self.await_wakeup(Blocker::Notification { object }, None)?;
                WaitProgress::Woken
            };
            self.stop_timer();
            self.threads[self.current].status.wait = Some(wait);
            // Others may get the monitor between the leaving of the wait set and the return.
            self.next_action();
        }
        self.take_monitor(object, wait.entries)?;
        if wait.progress == WaitProgress::Interrupted {
            self.take_interrupt()?;
            self.threads[self.current].status.wait = None;
            return Err(Trap::raise_plain("java/lang/InterruptedException"));
        }
        self.threads[self.current].status.wait = None;
        Ok(())
    }

    /// `Object.notify`, which may wake any waiter, or `Object.notifyAll`.
    pub fn notify(&mut self, object: Ref, all: bool) -> Outcome<()> {
        self.own_entries(object)?;
        let waiters = self.waiters(object);
        // Under the monitor, only a waiter that leaves by itself can race with this.
        let may_leave = self.semantics.spurious_wakeups
            || self.may_be_interrupted()
            || waiters.iter().any(|&waiter| self.threads[waiter].status.timer != Timer::None);
        self.ordered_in_time(!waiters.is_empty() && may_leave)?;
        let woken = match waiters.len() {
            count if count > 1 && !all => &[waiters[self.choose(count)]],
            _ => &waiters[..],
        };
        self.narrate_signal(object, |vm| {
            let names = woken.iter().map(|&waiter| vm.thread_name(waiter));
            (!woken.is_empty()).then(|| crate::report::enumeration(names))
        });
        woken.iter().for_each(|&waiter| self.wake(waiter));
        Ok(())
    }

    /// The threads in the wait set of an object.
    pub(super) fn waiters(&self, object: Ref) -> smallvec::SmallVec<[usize; 8]> {
        let is_waiting = |wait: MonitorWait| {
            wait.object == object && wait.progress == WaitProgress::InWaitSet //
        };
        (0..self.threads.len())
            .filter(|&it| self.threads[it].status.wait.is_some_and(is_waiting))
            .collect()
    }

    pub(super) fn wake(&mut self, waiter: usize) {
        let thread = &mut self.threads[waiter];
        if let Some(wait) = &mut thread.status.wait {
            wait.progress = WaitProgress::Woken;
        }
        thread.status.timer = Timer::None;
        if thread.status.shown != 0 {
            thread.status.shown = jvmti::BLOCKED;
        }
    }

    fn begin_wait(&mut self, object: Ref, timeout: Option<u64>) -> Outcome<MonitorWait> {
        let entries = self.own_entries(object)?;
        self.trip_wires(object)?;
        if self.take_interrupt()? {
            return Err(Trap::raise_plain("java/lang/InterruptedException"));
        }
        if let Some(nanos) = timeout {
            self.start_timer(nanos, false)?;
        }
        self.unlock(Lock::Monitor(object))?;
        self.narrate_in_call(|_| None);
        let wait = MonitorWait { object, entries, progress: WaitProgress::InWaitSet };
        self.threads[self.current].status.wait = Some(wait);
        self.set_monitor(object, 0);
        Ok(wait)
    }

    fn take_monitor(&mut self, object: Ref, entries: u16) -> Outcome<()> {
        if self.heap.is_shared(object) {
            self.trip_wires(object)?;
            self.block_while_held(object)?;
            self.acquire(Lock::Monitor(object))?;
        } else {
            self.block_while_held(object)?;
        }
        self.set_monitor(object, entries);
        Ok(())
    }

    /// Revokes the shortcuts that rest on nobody locking this object.
    fn trip_wires(&mut self, object: Ref) -> Outcome<()> {
        if !self.heap.is_frozen() || self.is_in_step() {
            return Ok(());
        }
        if self.class_of(object).is_subtype_of(self.program.core().thread) {
            return self.revoke(Shortcut::UNOBSERVED_THREAD_ENDS);
        }
        match self.tripwires.iter().find(|wire| wire.0 == object) {
            Some(&(_, shortcut)) => self.revoke(shortcut),
            None => Ok(()),
        }
    }

    fn own_entries(&self, object: Ref) -> Outcome<u16> {
        match self.monitor(object) {
            (Some(owner), entries) if owner == self.current => Ok(entries),
            _ => Err(Trap::raise(
                "java/lang/IllegalMonitorStateException",
                "current thread is not owner",
            )),
        }
    }

    /// The owner, and how often it has entered.
    pub(crate) fn monitor(&self, object: Ref) -> (Option<usize>, u16) {
        let word = self.heap.word(object, header::MONITOR);
        ((word as usize >> 16).checked_sub(1), word as u16)
    }

    /// Gives the monitor to the running thread, or frees it for no entries.
    fn set_monitor(&mut self, object: Ref, entries: u16) {
        let owner = if entries == 0 { 0 } else { self.current as u32 + 1 };
        self.heap.content_mut(object)[header::MONITOR as usize] = owner << 16 | u32::from(entries);
    }
}
