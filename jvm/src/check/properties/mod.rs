//! What a program states through `heddle.Verify`: choices, assumptions and properties.
//!
//! Properties are part of the state (`statements`), and their predicates are evaluated once in each
//! state (`looking`). A turn ends after each write that a predicate can see, so no truth is missed.
//! Which writes those are is learnt from the predicates' reads, like any other lesson.

mod choices;
mod formulas;
mod looking;
mod monitor;
mod search;
mod statements;

pub(crate) use looking::Look;
pub(crate) use monitor::{Broken, Monitor};
pub use statements::Predicate;
