//! The start and the end of threads.

use super::{Blocker, Status, Thread, jvmti};
use crate::check::{Aspect, EventKind, Global};
use crate::report::{ThrowableReport, ViolationKind};
use crate::trap::Stop;
use crate::{CodePlace, FieldRef, Mode, Outcome, Ref, Shortcut, Trap, Value, Vm};

/// A thread's number must fit the half word that names a monitor's owner.
const MAX_THREADS: usize = 60_000;

/// This many threads get a number of their own before numbers are used again. If each took the
/// lowest that is free, states would differ by who had ended when it started.
const FRESH_NUMBERS: usize = 24;

/// The key of how many threads have started, modulo [`FRESH_NUMBERS`].
const STARTED: &str = "threads started";

impl Vm {
    #[inline]
    pub fn current_thread(&self) -> Ref {
        self.threads[self.current].status.object
    }

    /// The threads that are alive and can be scheduled.
    pub fn live_threads(&self) -> Vec<Ref> {
        self.threads
            .iter()
            .map(|it| it.status.object)
            .filter(|&it| self.is_thread_alive(it))
            .collect()
    }

    /// The frames of another thread, the innermost first; none if it is not alive.
    pub fn frames_of(&self, thread: Ref) -> Vec<CodePlace> {
        match self.thread_number(thread) {
            Some(number) if number == self.current => self.frames().collect(),
            Some(number) => self.threads[number].stack.places().collect(),
            None => Vec::new(),
        }
    }

    /// Starts a thread. One that is not `scheduled` counts as alive but never runs.
    pub fn start_thread(&mut self, thread: Ref, scheduled: bool) -> Outcome<()> {
        if scheduled {
            self.end_prefix()?;
        }
        let started = self.table_get(STARTED);
        let count = if started.is_null() { 0 } else { self.element::<i32>(started, 0) as usize };
        let is_free = |number: &usize| self.threads.get(*number).is_none_or(|it| !it.is_alive());
        let number = (1 + count..).find(is_free).expect("numbers beyond the last are free");
        if number >= MAX_THREADS {
            return Err(Trap::limit("the program has more than 60,000 threads at once"));
        }
        let (holder, daemon) = self.thread_field(thread, "daemon");
        let is_daemon = self.read_field(holder, daemon) != 0;
        // Whether the program waits for it depends on whether the last other thread has ended.
        if !is_daemon && self.threads[self.current].status.is_daemon {
            self.revoke(Shortcut::UNOBSERVED_THREAD_ENDS)?;
        }
        self.ordered_and_logged(true)?;
        self.log_global(Global::Threads, Mode::Write);
        self.log_aspect(thread, Aspect::Life, Mode::Write);
        let (holder, field) = self.thread_field(thread, "threadStatus");
        self.access_field(holder, field, Mode::Write)?;
        self.set_life_signs(thread, jvmti::RUNNABLE);
        if scheduled {
            self.heap.share(thread);
            let count = self.new_array_from(&[((count + 1) % FRESH_NUMBERS) as i32]);
            self.table_put(STARTED, count);
            self.threads.resize_with(self.threads.len().max(number + 1), Thread::default);
            self.threads[number].status = Status { object: thread, is_daemon, ..Status::default() };
            let body = self.upcall("runThread").body().expect("the support classes are valid");
            self.threads[number].stack.push(body, 0, 0)[0] = thread.to_register();
            self.turn.is_alone = false;
            self.blur_counters();
            self.log_start(number);
            self.emit(|vm| EventKind::Start(number, vm.thread_name(number)));
            self.narrate_start(thread);
        }
        Ok(())
    }

    /// Makes the running thread dead to the program. Says whether it was the last that is not a
    /// daemon, in which case it goes on to shut the program down.
    pub fn end_thread(&mut self) -> Outcome<bool> {
        let thread = self.current_thread();
        self.await_free_monitor(thread)?;
        if self.assumes(Shortcut::UNOBSERVED_THREAD_ENDS) {
            self.release()?;
        } else {
            self.visible_step()?;
        }
        self.narrate(|_| "ends".to_owned());
        self.set_life_signs(thread, jvmti::TERMINATED);
        self.waiters(thread).into_iter().for_each(|waiter| self.wake(waiter));
        let mut keeping_alive =
            self.threads.iter().filter(|it| it.is_alive() && !it.status.is_daemon);
        let is_last = keeping_alive.next().is_some_and(|it| it.status.object == thread)
            && keeping_alive.next().is_none();
        if is_last {
            self.log_end_of(None);
            self.write_field(thread, self.program.core().thread_interrupted, 0);
        }
        Ok(is_last)
    }

    /// `Thread.join` without its monitor. That is exact while nothing else can tell when a thread
    /// ends, which [`Shortcut::UNOBSERVED_THREAD_ENDS`] says.
    pub fn join(&mut self, thread: Ref) -> Outcome<()> {
        if self.is_interrupted() || self.holds_lock(thread) {
            self.revoke(Shortcut::UNOBSERVED_THREAD_ENDS)?;
        }
        self.look_at_threads(Some(thread));
        self.await_free_monitor(thread)?;
        if self.is_thread_alive(thread) {
            return Err(self.block_on(Blocker::Join { thread }));
        }
        let is_ordered = !self.has_started(thread) || self.may_be_interrupted();
        self.ordered_in_time(is_ordered)?;
        if self.has_started(thread) {
            self.log_end_of(Some(thread));
        }
        self.emit(|vm| EventKind::Join(vm.name_of_thread(thread)));
        Ok(())
    }

    /// Announces a look at whether a thread has started or ended. It orders only what came before
    /// those.
    pub fn see_life_of(&mut self, thread: Ref) -> Outcome<()> {
        self.look_at_threads(Some(thread));
        self.ordered_in_time(thread != self.current_thread() && self.is_shared(thread))?;
        self.emit(|_| EventKind::Sight(thread));
        Ok(())
    }

    /// The search does not see this look.
    pub fn is_thread_alive(&self, thread: Ref) -> bool {
        !thread.is_null() && self.get::<i64>(thread, "eetop") != 0
    }

    /// The search does not see this look.
    pub fn has_started(&self, thread: Ref) -> bool {
        self.thread_status(thread) != 0
    }

    /// What `threadStatus` would be on HotSpot. The search does not see this look.
    pub fn thread_status(&self, thread: Ref) -> i32 {
        match self.thread_number(thread).map(|number| self.threads[number].status.shown) {
            Some(shown) if shown != 0 => shown as i32,
            _ => {
                let (holder, field) = self.thread_field(thread, "threadStatus");
                // A thread that is still being constructed has no holder.
                if holder.is_null() { 0 } else { self.read_field(holder, field) as i32 }
            }
        }
    }

    pub fn scoped_value_cache(&self) -> Ref {
        self.threads[self.current].status.scoped_values
    }

    pub fn set_scoped_value_cache(&mut self, cache: Ref) {
        self.threads[self.current].status.scoped_values = cache;
    }

    /// Reports that a throwable has ended the running thread. `chain` holds it and its causes,
    /// each with its description.
    pub fn fail(&mut self, chain: &[(Ref, String)]) -> Outcome<()> {
        self.visible_step()?;
        if self.blames_other_test() {
            return Ok(());
        }
        self.end_prefix()?;
        self.narrate_failure(chain.iter().map(|link| link.0));
        let kind = match self.class_of(chain[0].0).extends("java/lang/AssertionError") {
            true => ViolationKind::Assertion,
            false => ViolationKind::Exception,
        };
        let reports =
            chain.iter().map(|(throwable, text)| self.describe_throwable(*throwable, text));
        Err(Trap::stop(Stop::Failed(kind, reports.collect())))
    }

    pub(crate) fn describe_throwable(&self, throwable: Ref, description: &str) -> ThrowableReport {
        let places = self.read_backtrace(self.get(throwable, "backtrace"));
        ThrowableReport {
            description: description.to_owned(),
            stack: places.into_iter().map(CodePlace::describe).collect(),
        }
    }

    pub(crate) fn has_thread(&self, number: usize) -> bool {
        self.threads.get(number).is_some_and(Thread::is_alive)
    }

    pub(crate) fn thread_number(&self, thread: Ref) -> Option<usize> {
        self.threads.iter().position(|it| it.status.object == thread).filter(|_| !thread.is_null())
    }

    pub(crate) fn thread_name(&self, number: usize) -> String {
        self.name_of_thread(self.threads[number].status.object)
    }

    pub(crate) fn name_of_thread(&self, thread: Ref) -> String {
        match self.text(self.get(thread, "name")) {
            name if name.is_empty() => format!("#{}", self.get::<i64>(thread, "tid")),
            name => name,
        }
    }

    pub(crate) fn set_life_signs(&mut self, thread: Ref, thread_status: u32) {
        self.set(thread, "eetop", i64::from(thread_status != jvmti::TERMINATED));
        let (holder, field) = self.thread_field(thread, "threadStatus");
        self.write_field(holder, field, thread_status.into());
    }

    /// A field that is in `Thread` on JDK 17, and in its `FieldHolder` since.
    pub(crate) fn thread_field(&self, thread: Ref, name: &str) -> (Ref, FieldRef) {
        if let Some(field) = self.program.core().thread.field_named(name) {
            return (thread, field);
        }
        let holder_class = self.jdk_class("java/lang/Thread$FieldHolder").ok();
        let field = holder_class.and_then(|class| class.field_named(name));
        (
            self.get(thread, "holder"),
            field.expect("a thread has a status, a stack size and a daemon flag"),
        )
    }
}
