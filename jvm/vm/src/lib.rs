//! A Java virtual machine whose state is plain data.
//!
//! It knows no search and no library. A [`Runtime`] decides all that the JVM leaves open, and a
//! [`Library`] gives the natives, which act through a [`Context`].

mod access;
mod boot;
mod class;
mod context;
mod environment;
mod event;
mod failure;
pub mod frame_flags;
pub mod header;
mod heap;
mod interpreter;
mod launch;
mod link;
mod memory;
mod program;
mod runtime;
mod support;
mod sync;
mod thread;
mod trap;
mod value;
mod vm;

pub use access::Variable;
pub use class::{
    Body, Class, ClassRef, CodePlace, Field, FieldRef, LoaderId, Location, LocationId, Method,
    MethodRef, Origin, SiteName, StackFrame, describe_frames, outline, simplify,
};
pub use context::{
    ANY_DESCRIPTOR, ClassNatives, Context, Library, Linked, Native, Natives, TypedNative,
};
pub use environment::Environment;
pub use event::{Event, Observer, Woken};
pub use failure::{BEFORE_SKELETON, Failure};
pub use header::{Initialization, identity_hash};
pub use heap::{Heap, References};
pub use interpreter::{Memory, Reach, Remembering, Touches};
pub use launch::{BootCache, ClockSetting, Launch};
pub use link::{Hidden, method_declaration, method_reference, source_type};
pub use memory::{Access, Fence, Lock, Mode, Order, Updated};
pub use program::{AddressMark, CoreClasses, LoadError, Program, Shared};
pub use runtime::{Operation, Runtime};
pub use support::{Role, Roles, Support};
pub use thread::{
    Blocker, Clock, END_OF_TIME, Frame, Lapse, MICROSECOND, MILLISECOND, MonitorWait, SECOND,
    Stack, Status, Thread, Timer, WaitProgress, Wakeup, describe_nanos, jvmti,
};
pub use trap::{FailureKind, Outcome, Stop, Suspension, ThrowableReport, Trap};
pub use value::{Ref, Value, widen};
pub use vm::{
    ARRAY_BASE_OFFSET, Base, Hashing, HeldMonitor, Phase, Running, State, Vm, Watch, WatchedReads,
    element_offset,
};
