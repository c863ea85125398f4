//! A Java program as a model for the search of `mc_core`.
//!
//! It finds what can happen in each state, and leaves the rules of an execution to `execution`, and
//! all words to `explain`. It knows no library.

#![forbid(unsafe_code)]

mod audit;
mod booted;
mod checker;
mod guide;
mod machines;
mod options;
mod pass;
mod sampler;
mod suite;
mod suspicions;

pub use audit::{Audit, audit};
pub use booted::Booted;
pub use checker::{Checker, analyze};
pub use options::{CheckOptions, OnViolation, Reductions, Shrinking, SourceLine};
pub use pass::Fault;
pub use suite::Suite;
