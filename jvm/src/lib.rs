//! A Java virtual machine whose states can be stored, compared and restored.

mod launch;
pub mod report;
pub mod schedule;

pub use launch::*;
