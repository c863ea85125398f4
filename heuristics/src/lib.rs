//! The algorithms that order a search. Knows no Java.
//!
//! [`flow`] and [`suspicion`] work on graphs and logs that a model makes for them. [`Interleaving`]
//! needs nothing from the model, and [`mc_core::strategy::BestFirst`] makes it into a strategy.

#![forbid(unsafe_code)]

pub mod flow;
mod interleaving;
pub mod suspicion;

pub use interleaving::Interleaving;
