//! Looks at threads and their monitors.

use super::Vm;
use crate::class::{CodePlace, FieldRef};
use crate::header;
use crate::thread::{Blocker, MonitorWait, Stack, Status, Thread, Timer, WaitProgress, jvmti};
use crate::value::Ref;

impl Vm {
    /// That of the running thread.
    #[inline]
    pub fn status(&self) -> &Status {
        &self.state.threads[self.running.thread].status
    }

    #[inline]
    pub fn status_mut(&mut self) -> &mut Status {
        &mut self.state.threads[self.running.thread].status
    }

    /// The stack of a thread, whether or not it is running.
    pub fn stack_of(&self, thread: usize) -> &Stack {
        match &self.state.threads[thread].stack {
            stack if stack.frames.is_empty() && thread == self.running.thread => {
                &self.running.stack
            }
            stack => stack,
        }
    }

    /// What `threadStatus` is on HotSpot while the running thread waits for this.
    pub fn status_while(&self, blocker: Blocker) -> u32 {
        match (blocker, self.status().timer) {
            (Blocker::Initialization { .. }, _) => 0,
            (Blocker::SystemCall { parks: false, .. }, _) => jvmti::RUNNABLE,
            (Blocker::Monitor { .. }, _) => jvmti::BLOCKED,
            (_, Timer::None) => jvmti::WAITING,
            _ => jvmti::TIMED_WAITING,
        }
    }

    #[inline]
    pub fn current_thread(&self) -> Ref {
        self.status().object
    }

    /// The threads that are alive and can be scheduled.
    pub fn live_threads(&self) -> Vec<Ref> {
        self.state
            .threads
            .iter()
            .map(|it| it.status.object)
            .filter(|&it| self.is_thread_alive(it))
            .collect()
    }

    /// The frames of another thread, the innermost first; none if it is not alive.
    pub fn frames_of(&self, thread: Ref) -> Vec<CodePlace> {
        match self.thread_number(thread) {
            Some(number) if number == self.running.thread => self.frames().collect(),
            Some(number) => self.state.threads[number].stack.places().collect(),
            None => Vec::new(),
        }
    }

    /// The runtime does not see this look.
    pub fn is_thread_alive(&self, thread: Ref) -> bool {
        !thread.is_null() && self.raw_get::<i64>(thread, "eetop") != 0
    }

    /// The runtime does not see this look.
    pub fn has_started(&self, thread: Ref) -> bool {
        self.thread_status(thread) != 0
    }

    /// What `threadStatus` would be on HotSpot. The runtime does not see this look.
    pub fn thread_status(&self, thread: Ref) -> i32 {
        match self.thread_number(thread).map(|number| self.state.threads[number].status.shown) {
            Some(shown) if shown != 0 => shown as i32,
            _ => {
                let (holder, field) = self.thread_field(thread, "threadStatus");
                // A thread that is still being constructed has no holder.
                if holder.is_null() { 0 } else { self.raw_read(holder, field) as i32 }
            }
        }
    }

    pub fn scoped_value_cache(&self) -> Ref {
        self.status().scoped_values
    }

    pub fn set_scoped_value_cache(&mut self, cache: Ref) {
        self.status_mut().scoped_values = cache;
    }

    pub fn has_thread(&self, number: usize) -> bool {
        self.state.threads.get(number).is_some_and(Thread::is_alive)
    }

    pub fn thread_number(&self, thread: Ref) -> Option<usize> {
        self.state
            .threads
            .iter()
            .position(|it| it.status.object == thread)
            .filter(|_| !thread.is_null())
    }

    pub fn thread_name(&self, number: usize) -> String {
        self.name_of_thread(self.state.threads[number].status.object)
    }

    pub fn name_of_thread(&self, thread: Ref) -> String {
        match self.text(self.raw_get(thread, "name")) {
            name if name.is_empty() => format!("#{}", self.raw_get::<i64>(thread, "tid")),
            name => name,
        }
    }

    pub(crate) fn set_life_signs(&mut self, thread: Ref, thread_status: u32) {
        self.raw_set(thread, "eetop", i64::from(thread_status != jvmti::TERMINATED));
        let (holder, field) = self.thread_field(thread, "threadStatus");
        self.raw_write(holder, field, thread_status.into());
    }

    /// A field that is in `Thread` on JDK 17, and in its `FieldHolder` since.
    pub fn thread_field(&self, thread: Ref, name: &str) -> (Ref, FieldRef) {
        if let Some(field) = self.program.core().thread.field_named(name) {
            return (thread, field);
        }
        let holder_class = self.jdk_class("java/lang/Thread$FieldHolder").ok();
        let field = holder_class.and_then(|class| class.field_named(name));
        (
            self.raw_get(thread, "holder"),
            field.expect("a thread has a status, a stack size and a daemon flag"),
        )
    }

    pub fn holds_lock(&self, object: Ref) -> bool {
        self.monitor(object).0 == Some(self.running.thread)
    }

    /// The owner, and how often it has entered.
    pub fn monitor(&self, object: Ref) -> (Option<usize>, u16) {
        let word = self.state.heap.word(object, header::MONITOR);
        ((word as usize >> 16).checked_sub(1), word as u16)
    }

    /// The threads in the wait set of an object.
    pub(crate) fn waiters(&self, object: Ref) -> smallvec::SmallVec<[usize; 8]> {
        let is_waiting = |wait: MonitorWait| {
            wait.object == object && wait.progress == WaitProgress::InWaitSet //
        };
        (0..self.state.threads.len())
            .filter(|&it| self.state.threads[it].status.wait.is_some_and(is_waiting))
            .collect()
    }

    pub(crate) fn wake(&mut self, waiter: usize) {
        let thread = &mut self.state.threads[waiter];
        if let Some(wait) = &mut thread.status.wait {
            wait.progress = WaitProgress::Woken;
        }
        thread.status.timer = Timer::None;
        if thread.status.shown != 0 {
            thread.status.shown = jvmti::BLOCKED;
        }
    }

    /// Whether the running thread's interrupt flag is set. The runtime does not see this look, so
    /// it serves only to decide whether to block.
    pub fn is_interrupted(&self) -> bool {
        self.raw_read(self.current_thread(), self.program.core().thread_interrupted) != 0
    }
}
