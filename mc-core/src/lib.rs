//! The state store and search loop of an explicit-state model checker. Knows no Java.

mod model;
pub mod store;

pub use model::*;
