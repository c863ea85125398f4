//! Measures how much of the user's code has run. `docs/reference/coverage.md` defines the measures.
//!
//! The marks live beside the shared code, not in the state, so they add up over all executions.
//! This crate only observes: it knows nothing of how executions are chosen.

#![forbid(unsafe_code)]

mod branches;
mod classes;
mod paths;
mod report;
mod summary;
mod tally;

pub use branches::{Branches, PathsByState};
pub use classes::{referenced_classes, used_classes, user_class};
pub use report::*;
pub use summary::reached_ops;
pub use tally::is_written;
