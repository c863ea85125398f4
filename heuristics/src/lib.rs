//! Scores that order a search. Knows no Java.
//!
//! Each is a [`Heuristic`], which [`mc_core::strategy::BestFirst`] makes into a strategy.

mod interleaving;
mod most_blocked;

pub use interleaving::Interleaving;
pub use mc_core::strategy::Heuristic;
pub use most_blocked::MostBlocked;
