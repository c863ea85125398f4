//! A map from pairs to numbers that its users choose.

use std::sync::Arc;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{AcqRel, Acquire};

use super::Column;
use super::pairs::Pairs;
use super::table::Table;

/// Gives each pair the first name that any clone proposes for it.
#[derive(Clone)]
pub struct Names {
    pairs: Table<Pairs>,
    /// By the id of the pair.
    names: Arc<Column<AtomicU32>>,
}

impl Default for Names {
    fn default() -> Self {
        Self { pairs: Table::default(), names: Arc::new(Column::dense()) }
    }
}

impl Names {
    /// `propose` must not give zero, and the words of the pair must not both be `u32::MAX`.
    #[inline]
    pub fn name(&mut self, pair: [u32; 2], propose: impl FnOnce() -> u32) -> u32 {
        let name = self.names.at(self.pairs.intern(pair));
        if name.load(Acquire) == 0 {
            let _ = name.compare_exchange(0, propose(), AcqRel, Acquire);
        }
        name.load(Acquire)
    }

    pub fn memory(&self) -> usize {
        // A pair and its slots take at least 9 bytes, and its name 4.
        self.pairs.memory() / 2 * 3
    }
}
