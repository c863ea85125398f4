//! Interns runs of words of any length.

use super::runs::{Run, Runs};
use super::table::Table;

/// Interns runs of words. Long runs are split into chunks, so that similar ones share memory.
///
/// A split record is stored as the ids of its chunks, which may be split in turn. Its label is the
/// number of times that it was split.
#[derive(Clone)]
pub struct Records {
    runs: Table<Runs>,
    /// The words in a chunk. A record of up to twice as many is stored whole.
    chunk: usize,
}

impl Default for Records {
    fn default() -> Self {
        Self::with_chunks_of(32)
    }
}

impl Records {
    pub(super) fn with_chunks_of(chunk: usize) -> Self {
        Self { runs: Table::default(), chunk }
    }

    /// Ids are below `u32::MAX - 16`.
    #[inline]
    pub fn intern(&mut self, words: &[u32]) -> u32 {
        if self.is_long(words) {
            self.split(words, 1)
        } else {
            self.runs.intern(Run { label: 0, words })
        }
    }

    /// Like two calls of [`Records::intern`], but waits for memory only once.
    #[inline]
    pub(super) fn intern_both(&mut self, [first, second]: [&[u32]; 2]) -> [u32; 2] {
        if self.is_long(second) {
            return [self.intern(first), self.intern(second)];
        }
        let second = Run { label: 0, words: second };
        let hash = self.runs.prefetch(second);
        [self.intern(first), self.runs.intern_hashed(second, hash)]
    }

    fn is_long(&self, words: &[u32]) -> bool {
        words.len() > 2 * self.chunk
    }

    fn split(&mut self, words: &[u32], times: u32) -> u32 {
        let chunks = words.chunks(self.chunk);
        let chunks: Vec<_> =
            chunks.map(|words| self.runs.intern(Run { label: 0, words })).collect();
        if self.is_long(&chunks) {
            return self.split(&chunks, times + 1);
        }
        self.runs.intern(Run { label: times, words: &chunks })
    }

    /// The words of a record. A long one is put together in `scratch`.
    #[inline]
    pub fn get<'a>(&'a self, id: u32, scratch: &'a mut Vec<u32>) -> &'a [u32] {
        let run = self.runs.keys().get(id);
        if run.label == 0 {
            return run.words;
        }
        scratch.clear();
        self.join(run, scratch);
        scratch
    }

    /// Adds the words of a record to the end of `words`.
    #[inline]
    pub fn append(&self, id: u32, words: &mut Vec<u32>) {
        self.join(self.runs.keys().get(id), words);
    }

    #[inline]
    fn join(&self, run: Run<'_>, words: &mut Vec<u32>) {
        let Some(label) = run.label.checked_sub(1) else {
            return words.extend_from_slice(run.words);
        };
        for &chunk in run.words {
            self.join(Run { label, ..self.runs.keys().get(chunk) }, words);
        }
    }

    pub fn memory(&self) -> usize {
        self.runs.memory()
    }

    pub fn is_nearly_full(&self) -> bool {
        self.runs.is_nearly_full()
    }
}
