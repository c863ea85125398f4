//! A Java virtual machine whose states can be stored, compared and restored.
//!
//! [`run`], [`Checker`], [`replay`] and [`analyze`] are the entry points. The rest of the interface
//! serves the natives of a [`Library`], which act through a [`Vm`].

mod boot;
mod check;
mod class;
mod counters;
mod coverage;
mod environment;
mod guide;
mod heap;
pub mod inspect;
mod interpreter;
mod launch;
mod library;
mod link;
mod objects;
mod output;
mod program;
mod protocols;
pub mod report;
mod run;
pub mod schedule;
mod snapshot;
mod state;
mod thread;
mod trap;
mod value;
mod vm;
mod vocabulary;

pub use check::FailingHistory;
#[doc(hidden)]
pub use check::{Audit, Booted, audit};
pub use check::{
    Checker, FoundTest, Predicate, Shortcut, Suite, TestNote, TestRun, analyze, replay,
};
pub use class::{Class, ClassRef, Field, FieldRef, LoaderId, Method, MethodRef, Origin};
pub use environment::Environment;
pub use launch::*;
pub use library::{
    ANY_DESCRIPTOR, ClassNatives, Library, Linked, Native, Natives, Role, Roles, TypedNative,
};
pub use link::Hidden;
pub use objects::{ARRAY_BASE_OFFSET, Mode, Order};
pub use output::Stream;
pub use protocols::ProtocolScope;
pub use run::run;
pub use snapshot::BootCache;
pub use thread::{Blocker, CodePlace, Wakeup};
pub use trap::{Outcome, Trap};
pub use value::{Ref, Value, widen};
pub use vm::Vm;
pub use vocabulary::{Receiving, StarvedPool, Vocabulary, Wait};
