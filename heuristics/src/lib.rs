//! Scores that order a search. Knows no Java.
//!
//! [`flow`] and [`suspicion`] work on the graphs and the logs that a model makes for them. The others
//! are each a [`Heuristic`], which [`mc_core::strategy::BestFirst`] makes into a strategy.

pub mod flow;
mod interleaving;
mod most_blocked;
pub mod suspicion;

pub use interleaving::Interleaving;
pub use mc_core::strategy::Heuristic;
pub use most_blocked::MostBlocked;
