//! Runs one thread until it must stop. It never recurses into Java on the Rust stack.

mod cache;
mod calls;
mod execute;
mod memory;
mod types;
mod unwind;

pub(crate) use calls::Target;

use crate::Vm;
use crate::thread::Status;
use crate::trap::{Cause, Stop};

/// Why a thread has stopped running.
#[derive(Debug)]
pub(crate) enum Suspension {
    /// It has reached `Vm::tick_limit`.
    Tick,
    Pause,
    /// `Vm::blocker` says why.
    Blocked,
    /// Its outermost frame has returned `Vm::result`.
    Returned,
    /// A throwable has left its outermost frame.
    Threw(crate::Ref),
    Stopped(Box<Stop>),
}

impl Vm {
    /// Runs a thread for `ticks` calls and backward jumps, or to the end of the atomic block that it
    /// is in by then. If it ends, its number is freed.
    #[inline]
    pub(crate) fn resume(&mut self, thread: usize, ticks: u64) -> Suspension {
        match self.resume_anywhere(thread, ticks) {
            Suspension::Tick if self.turn.atomic_depth > 0 => self.finish_atomic(thread),
            other => other,
        }
    }

    pub(crate) fn resume_anywhere(&mut self, thread: usize, ticks: u64) -> Suspension {
        if self.recorder.is_filled() || self.is_narrating() {
            return self.resume_recorded(thread, ticks);
        }
        self.resume_as::<false>(thread, ticks)
    }

    #[cold]
    fn resume_recorded(&mut self, thread: usize, ticks: u64) -> Suspension {
        self.record_resumption(thread);
        let suspension = self.resume_as::<true>(thread, ticks);
        self.record_suspension(&suspension);
        suspension
    }

    fn resume_as<const IS_RECORDED: bool>(&mut self, thread: usize, ticks: u64) -> Suspension {
        self.current = thread;
        std::mem::swap(&mut self.stack, &mut self.threads[thread].stack);
        let suspension = self.interpret_as::<IS_RECORDED>(ticks);
        self.note_suspension();
        if IS_RECORDED {
            self.narrate_suspension(&suspension);
        }
        std::mem::swap(&mut self.stack, &mut self.threads[thread].stack);
        if matches!(suspension, Suspension::Returned | Suspension::Threw(_)) {
            self.threads[thread].status = Status::default();
        }
        suspension
    }

    /// Runs `self.stack`.
    pub(crate) fn interpret(&mut self, ticks: u64) -> Suspension {
        self.interpret_as::<false>(ticks)
    }

    fn interpret_as<const IS_RECORDED: bool>(&mut self, ticks: u64) -> Suspension {
        self.tick_limit = self.ticks.saturating_add(ticks);
        self.stack.untouched = self.stack.untouched.min(self.stack.frames.len() - 1);
        loop {
            let mut trap = match self.execute::<IS_RECORDED>() {
                Ok(suspension) => return suspension,
                Err(trap) => trap,
            };
            // Handling a trap can raise another.
            loop {
                let handled = match trap.0 {
                    Cause::Pause => return Suspension::Pause,
                    Cause::Blocked => return Suspension::Blocked,
                    Cause::Stop(stop) => return Suspension::Stopped(self.with_stack(stop)),
                    Cause::Throw(throwable) if self.unwind(throwable) => Ok(()),
                    Cause::Throw(throwable) => return Suspension::Threw(throwable),
                    Cause::Raise(raised) => self.raise(raised.0, raised.1),
                    Cause::Call(call) => self.enter(call.method, &call.arguments, call.frame_flags),
                    Cause::Original(_) => unreachable!("a call turns this into a call"),
                };
                match handled {
                    Ok(()) => break,
                    Err(next) => trap = next,
                }
            }
        }
    }

    /// Completes the message for something unsupported, while the stack is still there.
    fn with_stack(&self, mut stop: Box<Stop>) -> Box<Stop> {
        if let Stop::Unsupported(message) = &mut *stop {
            *message = format!("Heddle does not model {message}{}", self.stack.outline());
        }
        stop
    }
}
