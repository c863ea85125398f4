//! The state store and search loop of an explicit-state model checker. Knows no Java.

#![deny(unsafe_code)]

mod bottom_components;
mod budget;
mod explorer;
mod liveness;
mod model;
pub mod pruning;
pub mod scheduler;
mod search;
pub mod shrink;
#[expect(unsafe_code, reason = "its tables live in memory that it maps itself")]
pub mod store;
pub mod strategy;
mod sync;
mod tarjan;
mod walked_graph;

pub use bottom_components::{BottomComponents, Edge, InBottom};
pub use budget::{Budget, Meter, Phase, ProgressMonitor, Usage};
pub use explorer::{Conclusion, Explorer, Node, Options, Report, Stats, Stop};
pub use liveness::meets_fair_cycle;
pub use model::*;
pub use search::{Member, Portfolio, search, search_forking_after, search_in_parallel};
pub use strategy::Strategy;
pub use walked_graph::{Suspects, WalkedGraph};
