//! Interns runs of words of any length.

use super::runs::{Run, Runs};
use super::table::Table;

/// The words in a chunk. A record of up to twice as many is stored whole.
const CHUNK: usize = 32;

/// Interns runs of words. Long runs are split into chunks, so that similar ones share memory.
///
/// A split record is stored as the ids of its chunks, which may be split in turn. Its label is the
/// number of times that it was split.
#[derive(Clone, Default)]
pub struct Records {
    runs: Table<Runs>,
}

impl Records {
    /// Ids are below `u32::MAX - 16`.
    #[inline]
    pub fn intern(&mut self, words: &[u32]) -> u32 {
        if is_long(words) {
            self.split(words, 1)
        } else {
            self.runs.intern(Run { label: 0, words })
        }
    }

    fn split(&mut self, words: &[u32], times: u32) -> u32 {
        let chunks = words.chunks(CHUNK);
        let chunks: Vec<_> =
            chunks.map(|words| self.runs.intern(Run { label: 0, words })).collect();
        if is_long(&chunks) {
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

fn is_long(words: &[u32]) -> bool {
    words.len() > 2 * CHUNK
}
