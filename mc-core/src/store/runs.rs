//! Short runs of words, end to end in one arena.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use super::Column;
use super::table::{Keys, mix};

const LENGTH_BITS: u32 = 8;

/// At most 254 words, and a label of 24 bits that takes no room.
#[derive(Clone, Copy)]
pub(super) struct Run<'a> {
    pub label: u32,
    pub words: &'a [u32],
}

impl Run<'_> {
    /// Never zero.
    #[inline]
    fn header(self) -> u32 {
        debug_assert!(self.words.len() + 1 < 1 << LENGTH_BITS);
        self.label << LENGTH_BITS | (self.words.len() as u32 + 1)
    }
}

/// A run's id is the place of its header, so that reading it takes one trip to memory.
pub(super) struct Runs(Column<AtomicU32>);

impl Default for Runs {
    fn default() -> Self {
        Self(Column::dense())
    }
}

impl Runs {
    /// `id` must have been given by the table.
    #[inline]
    pub fn get(&self, id: u32) -> Run<'_> {
        self.read(id).expect("the id is of this table")
    }
}

impl Keys for Runs {
    type Key<'a> = Run<'a>;

    const BLOCK: u32 = 2048;

    #[inline]
    fn hash(run: Run<'_>) -> u64 {
        let (pairs, rest) = run.words.as_chunks();
        let first = mix(run.header().into(), u64::from(rest.first().copied().unwrap_or(0)) << 32);
        pairs.iter().fold(first, |hash, &pair: &[u32; 2]| mix(hash, bytemuck::cast(pair)))
    }

    #[inline]
    fn ids_for(run: Run<'_>) -> u32 {
        run.words.len() as u32 + 1
    }

    fn bytes(&self, ids: u32) -> usize {
        ids as usize * size_of::<u32>()
    }

    #[inline]
    fn is_at(&self, id: u32, run: Run<'_>) -> bool {
        let stored = self.get(id);
        stored.label == run.label && stored.words == run.words
    }

    #[inline]
    fn write(&self, id: u32, run: Run<'_>) {
        self.0.at(id).store(run.header(), Relaxed);
        let cells = &self.0.onward(id).expect("the header is there")[1..=run.words.len()];
        cells.iter().zip(run.words).for_each(|(cell, &word)| cell.store(word, Relaxed));
    }

    fn erase(&self, id: u32) {
        (id..id + Self::ids_for(self.get(id))).for_each(|id| self.0.at(id).store(0, Relaxed));
    }

    #[inline]
    fn read(&self, id: u32) -> Option<Run<'_>> {
        let (header, rest) = self.0.onward(id)?.split_first()?;
        let header = header.load(Relaxed);
        let cells = &rest[..(header as usize % (1 << LENGTH_BITS)).checked_sub(1)?];
        // SAFETY: an `AtomicU32` is laid out as a `u32`. Only the thread that is writing a run can
        // know its id before it is published, and from then on nobody writes it.
        let words = unsafe { std::slice::from_raw_parts(cells.as_ptr().cast(), cells.len()) };
        Some(Run { label: header >> LENGTH_BITS, words })
    }
}
