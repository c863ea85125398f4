//! Lossless tables that give equal values equal small ids. No hash stands in for a value.
//!
//! A clone of a table is the same table, for another thread: all clones give a value one id.
//! Each `memory` gives the resident bytes of the whole table. Once `is_nearly_full` holds, a search
//! must stop soon, or the table runs out of ids.

mod allocator;
mod column;
mod halves;
mod maps;
mod names;
mod pages;
mod pairs;
mod records;
mod runs;
mod slots;
mod states;
mod table;

pub use allocator::limit_allocator_reserves;
pub use column::Column;
pub use maps::Maps;
pub use names::Names;
pub use records::Records;
pub use states::States;
