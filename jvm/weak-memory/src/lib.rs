//! The Java memory model over plain data.
//!
//! Happens-before is told as [`Flow`]s: what one [`Holder`] knows of the past, another comes to
//! know. Three things follow those flows. [`Views`] are part of a state, and say which writes a read
//! may see. [`Clocks`] find the races of one execution, and a [`Graph`] those of all.

#![forbid(unsafe_code)]

mod audit;
mod clocks;
mod step;
mod views;

pub use audit::{Graph, LoadBuffering, Race, Transition};
pub use clocks::Clocks;
pub use step::{
    Access, Address, Flow, Global, Holder, Order, Part, Renaming, Role, Step, Variable,
};
pub use views::{Choice, Choices, MAX_WRITES, Views};
