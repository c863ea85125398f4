//! What a program states through `heddle.Verify`.
//!
//! Properties are part of the state, and their predicates are evaluated once in each state. A
//! transition ends after each write that a predicate can see, so no truth is missed. Which writes
//! those are is a refinement, made from the predicates' reads.

mod formulas;
mod statements;

pub(crate) use formulas::{Translated, translate};
pub use statements::{Predicate, Statement};
