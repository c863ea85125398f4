//! The state store and search loop of an explicit-state model checker. Knows no Java.

mod cycles;
mod model;
pub mod pruning;
mod search;
pub mod shrink;
pub mod store;
pub mod strategy;
mod sync;
mod traps;

pub use cycles::{Breach, Sequel, Watch, meets_fair_cycle};
pub use model::*;
pub use search::{
    Budget, Conclusion, Explorer, Gauge, Member, Meter, Options, Reading, Report, Stats, Stop,
    Team, search, search_forking_after, search_in_parallel,
};
pub use strategy::Strategy;
pub use traps::{Edge, Trapped, Traps};
