//! The ways in which an instruction or a native can end other than with a value.

use smallvec::SmallVec;

use crate::report::{ThrowableReport, ViolationKind};
use crate::thread::{Blocker, FrameFlags};
use crate::{MethodRef, Ref};

/// The result of anything that runs on behalf of a Java thread.
///
/// Several traps make the interpreter run the instruction again later. So a native passes every
/// `?` that can suspend it (loading, initialising, [`crate::Vm::access`]) before it changes
/// anything that is not freshly allocated.
pub type Outcome<T> = Result<T, Trap>;

#[derive(Debug)]
pub struct Trap(pub(crate) Cause);

#[derive(Debug)]
pub(crate) enum Cause {
    Throw(Ref),
    /// Make a throwable, then throw it.
    Raise(Box<(&'static str, Option<String>)>),
    Call(Box<Upcall>),
    /// Run the bytecode that the native stands in front of, with these frame flags.
    Original(FrameFlags),
    /// Another thread may go first.
    Pause,
    /// The thread cannot go on for now; `Vm::blocker` says why.
    Blocked,
    Stop(Box<Stop>),
}

#[derive(Debug)]
pub(crate) struct Upcall {
    pub method: MethodRef,
    pub arguments: SmallVec<[u64; 6]>,
    pub frame_flags: FrameFlags,
}

/// Why the interpreter hands control back for good.
#[derive(Debug)]
pub(crate) enum Stop {
    /// The program has ended.
    Halted(i32),
    /// A throwable has ended a thread.
    Failed(ViolationKind, Vec<ThrowableReport>),
    /// The program is about to start its second thread, to fail or to end.
    EndOfPrefix,
    /// A shortcut that the search took has proved wrong.
    Revoked,
    Unsupported(String),
    Incomplete(String),
    BadInput(String),
}

impl Trap {
    pub fn throw(throwable: Ref) -> Self {
        Self(Cause::Throw(throwable))
    }

    /// Throws a new instance of a JDK class that has a `(String)` constructor.
    #[cold]
    pub fn raise(class: &'static str, message: impl Into<String>) -> Self {
        Self(Cause::Raise(Box::new((class, Some(message.into())))))
    }

    /// Throws a new instance of a JDK class that has a constructor without parameters.
    #[cold]
    pub fn raise_plain(class: &'static str) -> Self {
        Self(Cause::Raise(Box::new((class, None))))
    }

    #[cold]
    pub fn null_pointer() -> Self {
        Self::raise_plain("java/lang/NullPointerException")
    }

    /// Calls exactly `method`, whose result or throwable becomes the native's. Its class is not
    /// initialised, and a receiver is not checked.
    pub fn tail_call(method: MethodRef, arguments: &[u64]) -> Self {
        Self::call(method, arguments, 0)
    }

    /// Calls `method`, drops its result, and runs the native again.
    pub fn call_and_retry(method: MethodRef, arguments: &[u64]) -> Self {
        Self::call(method, arguments, crate::thread::frame_flags::RETRY)
    }

    /// Runs the bytecode of the method that the native overrides.
    pub fn original() -> Self {
        Self(Cause::Original(0))
    }

    /// Makes a call or [`Trap::original`] one step: no other thread runs until it returns, blocks
    /// or does something visible in code that is not the JDK's.
    pub fn as_one_step(self) -> Self {
        self.with_frame_flags(crate::thread::frame_flags::STEP)
    }

    /// [`Trap::as_one_step`], for a test framework. Other threads may run whenever the user's code
    /// has returned to it.
    pub fn as_steps_of_framework(self) -> Self {
        self.as_one_step().with_frame_flags(crate::thread::frame_flags::FRAMEWORK)
    }

    /// Takes a call or [`Trap::original`] out of the step that its caller is in.
    pub fn apart_from_step(self) -> Self {
        self.with_frame_flags(crate::thread::frame_flags::APART)
    }

    /// Hides a call or [`Trap::original`] from the search altogether. That is sound only for code
    /// whose effects no other thread can tell apart by their order.
    pub fn unobserved(self) -> Self {
        self.with_frame_flags(crate::thread::frame_flags::QUIET)
    }

    /// Ends the check as `unsupported`. `what` completes "Heddle does not model ...".
    #[cold]
    pub fn unsupported(what: impl Into<String>) -> Self {
        Self::stop(Stop::Unsupported(what.into()))
    }

    /// Ends the check as `incomplete`, because a limit of Heddle was reached.
    #[cold]
    pub fn limit(reason: impl Into<String>) -> Self {
        Self::stop(Stop::Incomplete(reason.into()))
    }

    pub(crate) fn stop(stop: Stop) -> Self {
        Self(Cause::Stop(Box::new(stop)))
    }

    pub(crate) fn blocked(slot: &mut Blocker, blocker: Blocker) -> Self {
        *slot = blocker;
        Self(Cause::Blocked)
    }

    pub(crate) fn call(method: MethodRef, arguments: &[u64], frame_flags: FrameFlags) -> Self {
        let arguments = SmallVec::from_slice(arguments);
        Self(Cause::Call(Box::new(Upcall { method, arguments, frame_flags })))
    }

    pub(crate) fn with_frame_flags(mut self, added: FrameFlags) -> Self {
        match &mut self.0 {
            Cause::Call(call) => call.frame_flags |= added,
            Cause::Original(flags) => *flags |= added,
            _ => {}
        }
        self
    }
}
