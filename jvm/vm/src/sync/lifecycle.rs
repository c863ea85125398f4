//! The start and the end of threads.

use crate::context::Context;
use crate::event::Event;
use crate::memory::Mode;
use crate::runtime::Operation;
use crate::thread::{Status, Thread, jvmti};
use crate::trap::{Outcome, Trap};
use crate::value::Ref;

/// A thread's number must fit the half word that names a monitor's owner.
const MAX_THREADS: usize = 60_000;

/// This many threads get a number of their own before numbers are used again. If each took the
/// lowest that is free, states would differ by who had ended when it started.
const FRESH_NUMBERS: usize = 24;

/// The key of how many threads have started, modulo [`FRESH_NUMBERS`].
const STARTED: &str = "threads started";

impl Context<'_> {
    /// Starts a thread. One that is not scheduled counts as alive but never runs.
    pub fn start_thread(&mut self, thread: Ref, is_scheduled: bool) -> Outcome<()> {
        let started = self.table_get(STARTED);
        let count =
            if started.is_null() { 0 } else { self.raw_element::<i32>(started, 0) as usize };
        let number = (1 + count..).find(|&it| !self.has_thread(it));
        let number = number.expect("numbers beyond the last are free");
        if number >= MAX_THREADS {
            return Err(Trap::limit("the program has more than 60,000 threads at once"));
        }
        let (holder, daemon) = self.thread_field(thread, "daemon");
        let is_daemon = self.raw_read(holder, daemon) != 0;
        self.synchronize(Operation::Start { thread, is_scheduled, is_daemon })?;
        let (holder, field) = self.thread_field(thread, "threadStatus");
        self.announce_field(holder, field, Mode::Write)?;
        self.set_life_signs(thread, jvmti::RUNNABLE);
        if is_scheduled {
            self.state.heap.share(thread);
            let count = self.new_array_from(&[((count + 1) % FRESH_NUMBERS) as i32]);
            self.table_put(STARTED, count);
            let stack = self.upcall_stack("runThread", &[thread]);
            let status = Status { object: thread, is_daemon, ..Status::default() };
            let threads = &mut self.state.threads;
            threads.resize_with(threads.len().max(number + 1), Thread::default);
            threads[number] = Thread { status, stack };
            self.synchronize(Operation::Started(number))?;
            self.emit(Event::Start(number));
        }
        Ok(())
    }

    /// Makes the running thread dead to the program. Says whether it was the last that is not a
    /// daemon, in which case it goes on to shut the program down.
    pub fn end_thread(&mut self) -> Outcome<bool> {
        let thread = self.current_thread();
        self.await_free_monitor(thread)?;
        self.synchronize(Operation::End)?;
        self.emit(Event::End);
        self.set_life_signs(thread, jvmti::TERMINATED);
        self.waiters(thread).into_iter().for_each(|waiter| self.wake(waiter));
        let mut keeping_alive =
            self.state.threads.iter().filter(|it| it.is_alive() && !it.status.is_daemon);
        let is_last = keeping_alive.next().is_some_and(|it| it.status.object == thread)
            && keeping_alive.next().is_none();
        if is_last {
            self.synchronize(Operation::EndedLast)?;
            let interrupted = self.program.core().thread_interrupted;
            self.raw_write(thread, interrupted, 0);
        }
        Ok(is_last)
    }
}
