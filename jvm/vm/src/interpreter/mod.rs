//! Runs one thread until it must stop. It never recurses into Java on the Rust stack.

mod cache;
mod calls;
mod execute;
mod followed_calls;
mod memory;
mod remembering;
mod types;
mod unwatched;
mod unwind;

use execute::{Announcer, Escort, Unescorted, run_frames};
pub use remembering::{Memory, Reach, Remembering, Touches};

use crate::context::Context;
use crate::event::Event;
use crate::failure::{BEFORE_SKELETON, Failure};
use crate::thread::Status;
use crate::trap::{Cause, Stop, Suspension, Trap};
use crate::value::Ref;
use crate::vm::{Running, Vm};

const UNMODELLED: &str = "Heddle does not model";

impl Context<'_> {
    /// Runs a thread for `ticks` calls and backward jumps. If it ends, its number is freed.
    pub fn resume(&mut self, thread: usize, ticks: u64) -> Suspension {
        self.emit(Event::Resume(thread));
        self.running.thread = thread;
        self.swap_stack();
        let suspension = match self.runtime.follows_ops() {
            true => self.interpret_as(Announcer, ticks),
            false => self.interpret_remembering(ticks),
        };
        self.emit(Event::Suspend(&suspension));
        self.swap_stack();
        if matches!(suspension, Suspension::Returned | Suspension::Threw(_)) {
            *self.status_mut() = Status::default();
        }
        suspension
    }

    /// Runs [`crate::Running::stack`], which need not be a thread's own.
    pub fn interpret(&mut self, ticks: u64) -> Suspension {
        self.interpret_as(Unescorted, ticks)
    }

    /// For a native: runs an upcall on a stack of its own, to its end or for so many ticks. It counts
    /// as part of the native's instruction.
    pub fn call_aside(&mut self, upcall: &str, arguments: &[Ref], ticks: u64) -> Suspension {
        let stack = self.upcall_stack(upcall, arguments);
        let own = std::mem::replace(&mut self.running.stack, stack);
        let Running { instructions, ticks: ticks_before, tick_limit, .. } = self.running;
        let suspension = self.interpret(ticks);
        let running = &mut self.vm.running;
        (running.stack, running.instructions) = (own, instructions);
        (running.ticks, running.tick_limit) = (ticks_before, tick_limit);
        suspension
    }

    #[inline]
    fn swap_stack(&mut self) {
        let Vm { state, running, .. } = self.vm;
        std::mem::swap(&mut running.stack, &mut state.threads[running.thread].stack);
    }

    fn interpret_as(&mut self, mut escort: impl Escort, ticks: u64) -> Suspension {
        self.running.tick_limit = self.running.ticks.saturating_add(ticks);
        self.running.stack.untouched =
            self.running.stack.untouched.min(self.running.stack.frames.len() - 1);
        loop {
            let suspension = match run_frames(self.vm, self.runtime, self.library, &mut escort) {
                Ok(suspension) => Some(suspension),
                Err(trap) => self.handle(trap),
            };
            if let Some(suspension) = suspension {
                return suspension;
            }
        }
    }

    /// `None` if the thread goes on.
    #[inline]
    fn handle(&mut self, mut trap: Trap) -> Option<Suspension> {
        // Handling a trap can raise another.
        loop {
            let handled = match trap.0 {
                Cause::Pause => return Some(Suspension::Pause),
                Cause::Blocked => return Some(Suspension::Blocked),
                Cause::Stop(stop) => return Some(Suspension::Stopped(self.with_stack(stop))),
                Cause::Throw(throwable) if self.unwind(throwable) => Ok(()),
                Cause::Throw(throwable) => return Some(Suspension::Threw(throwable)),
                Cause::Raise(raised) => self.raise(raised.0, raised.1),
                Cause::Call(call) => self.enter(call.method, &call.arguments, call.frame_flags),
                Cause::Original(_) => unreachable!("a call turns this into a call"),
            };
            trap = handled.err()?;
        }
    }

    /// Completes the message for something unsupported, while the stack is still there.
    fn with_stack(&self, mut stop: Box<Stop>) -> Box<Stop> {
        if let Stop::Error(Failure::Unsupported(message)) = &mut *stop
            && !message.starts_with(UNMODELLED)
        {
            let skeleton = (self.library.model_skeleton)(self);
            let advice = skeleton.map(|it| format!("{BEFORE_SKELETON}{it}\n")).unwrap_or_default();
            *message = format!("{UNMODELLED} {message}{}{advice}", self.running.stack.outline());
        }
        stop
    }
}
