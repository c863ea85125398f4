//! The halves of states, which all have one size so that their ids are dense.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use super::Column;
use super::table::{Keys, QUOTA, mix};

pub(super) const WORDS: usize = 6;

/// Its first word is not zero.
pub(super) type Half = [u32; WORDS];

pub(super) struct Halves(Column<[AtomicU32; WORDS]>);

impl Default for Halves {
    fn default() -> Self {
        Self(Column::dense())
    }
}

impl Keys for Halves {
    type Key<'a> = Half;

    const BLOCK: u32 = QUOTA;

    #[inline]
    fn hash(half: Half) -> u64 {
        bytemuck::cast::<_, [u64; WORDS / 2]>(half).into_iter().fold(0, mix)
    }

    fn ids_for(_: Half) -> u32 {
        1
    }

    fn bytes(&self, ids: u32) -> usize {
        ids as usize * size_of::<Half>()
    }

    #[inline]
    fn is_at(&self, id: u32, half: Half) -> bool {
        let cells = self.0.at(id).iter().zip(half);
        cells.fold(0, |difference, (cell, word)| difference | cell.load(Relaxed) ^ word) == 0
    }

    fn write(&self, id: u32, half: Half) {
        self.0.at(id).iter().zip(half).for_each(|(cell, word)| cell.store(word, Relaxed));
    }

    fn erase(&self, id: u32) {
        self.0.at(id)[0].store(0, Relaxed);
    }

    #[inline]
    fn read(&self, id: u32) -> Option<Half> {
        Some(self.0.get(id)?.each_ref().map(|cell| cell.load(Relaxed))).filter(|half| half[0] != 0)
    }
}
