//! The ways in which an instruction or a native can end other than with a value.

use smallvec::SmallVec;

use crate::class::{MethodRef, StackFrame};
use crate::failure::Failure;
use crate::frame_flags;
use crate::frame_flags::FrameFlags;
use crate::value::Ref;

/// The result of anything that runs on behalf of a Java thread.
///
/// Several traps make the interpreter run the instruction again later. So a native passes every
/// `?` that can suspend it (loading, initialising, an observed access) before it changes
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
    /// The thread cannot go on for now; `Running::blocker` says why.
    Blocked,
    Stop(Box<Stop>),
}

#[derive(Debug)]
pub(crate) struct Upcall {
    pub method: MethodRef,
    pub arguments: SmallVec<[u64; 6]>,
    pub frame_flags: FrameFlags,
}

/// Why a thread has stopped running.
#[derive(Debug)]
pub enum Suspension {
    /// Its ticks have run out.
    Tick,
    /// The runtime lets other threads go first.
    Pause,
    /// [`crate::Running::blocker`] says why.
    Blocked,
    /// Its outermost frame has returned [`crate::Running::result`].
    Returned,
    /// A throwable has left its outermost frame.
    Threw(Ref),
    Stopped(Box<Stop>),
}

/// Why the interpreter hands control back for good.
#[derive(Debug)]
pub enum Stop {
    /// The program has ended.
    Halted(i32),
    /// The program has failed, with a throwable and then its causes.
    Failed(FailureKind, Vec<ThrowableReport>),
    /// The program is about to start its second thread, to fail or to end.
    EndOfPrefix,
    /// The runtime has made an assumption that this execution breaks.
    Invalidated,
    Error(Failure),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FailureKind {
    Assertion,
    Exception,
    /// The same two, in a future that nobody has read.
    UnreadAssertion,
    UnreadException,
    /// The exit status is not zero. Its "throwable" is only a message.
    Exit,
    /// A test is long past a time limit. The same holds of its "throwable".
    Overrun {
        is_assertion: bool,
    },
    /// Something that the program has stated does not hold. Its "throwable" is only a message.
    Property,
}

#[derive(Clone, Debug)]
pub struct ThrowableReport {
    /// The class name and the text.
    pub description: String,
    pub stack: Vec<StackFrame>,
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
        Self::call(method, arguments, frame_flags::RETRY)
    }

    /// Runs the bytecode of the method that the native overrides.
    pub fn original() -> Self {
        Self(Cause::Original(0))
    }

    /// Makes a call or [`Trap::original`] an atomic region: no other thread runs until it returns, blocks
    /// or does something visible in code that is not the JDK's.
    pub fn atomically(self) -> Self {
        self.with_frame_flags(frame_flags::ATOMIC)
    }

    /// [`Trap::atomically`], for a framework. Other threads may run whenever the user's code
    /// has returned to it.
    pub fn as_framework_regions(self) -> Self {
        self.atomically().with_frame_flags(frame_flags::FRAMEWORK)
    }

    /// Takes a call or [`Trap::original`] out of the atomic region that its caller is in.
    pub fn outside_region(self) -> Self {
        self.with_frame_flags(frame_flags::APART)
    }

    /// Hides a call or [`Trap::original`] from the runtime altogether. That is sound only for code
    /// whose effects no other thread can tell apart by their order.
    pub fn unobserved(self) -> Self {
        self.with_frame_flags(frame_flags::UNOBSERVED)
    }

    /// Ends the check as `unsupported`. `what` completes "Heddle does not model ...".
    #[cold]
    pub fn unsupported(what: impl Into<String>) -> Self {
        Failure::Unsupported(what.into()).into()
    }

    /// Ends the check as `incomplete`, because a limit of Heddle was reached.
    #[cold]
    pub fn limit(reason: impl Into<String>) -> Self {
        Failure::Incomplete(reason.into()).into()
    }

    /// Lets other threads go first. The instruction runs again afterwards.
    pub fn pause() -> Self {
        Self(Cause::Pause)
    }

    pub fn stop(stop: Stop) -> Self {
        Self(Cause::Stop(Box::new(stop)))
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

impl From<Failure> for Trap {
    fn from(failure: Failure) -> Self {
        Self::stop(Stop::Error(failure))
    }
}

impl Stop {
    /// For a stop that the caller has no better use for.
    pub fn into_failure(self) -> Failure {
        match self {
            Self::Error(failure) => failure,
            other => Failure::Unsupported(format!("the JDK stopped while starting: {other:?}")),
        }
    }
}

impl Ref {
    /// Throws a `NullPointerException` for null.
    pub fn non_null(self) -> Outcome<Self> {
        if self.is_null() { Err(Trap::null_pointer()) } else { Ok(self) }
    }
}
