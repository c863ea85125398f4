//! Lossless tables that give equal values equal small ids. No hash stands in for a value.
//!
//! Each `memory` gives resident bytes: the spare capacity of a large vector is never touched.

mod index;
mod maps;
mod records;
mod runs;
mod states;

pub use maps::Maps;
pub use records::Records;
pub use states::States;
