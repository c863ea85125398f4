//! Interns runs of words of any length.

use super::runs::Runs;

/// The low bit of an id. A split record is stored as the ids of its chunks, which may be split in
/// turn, followed by the number of times that it was split.
const SPLIT: u32 = 1;

const MAX_RUNS: u32 = u32::MAX / 2 - 16;

/// Interns runs of words. Long runs are split into chunks, so that similar ones share memory.
pub struct Records {
    runs: Runs,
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
        Self { runs: Runs::default(), chunk }
    }

    /// Ids are below `u32::MAX - 16`.
    #[inline]
    pub fn intern(&mut self, words: &[u32]) -> u32 {
        let is_split = words.len() > 2 * self.chunk;
        let run = if is_split { self.split(words, 1) } else { self.runs.intern(words) };
        assert!(run < MAX_RUNS, "the table of records ran out of ids");
        run << 1 | if is_split { SPLIT } else { 0 }
    }

    fn split(&mut self, words: &[u32], times: u32) -> u32 {
        let mut chunks = Vec::with_capacity(words.len().div_ceil(self.chunk) + 1);
        chunks.extend(words.chunks(self.chunk).map(|chunk| self.runs.intern(chunk)));
        if chunks.len() > 2 * self.chunk {
            return self.split(&chunks, times + 1);
        }
        chunks.push(times);
        self.runs.intern(&chunks)
    }

    /// The words of a record. A long one is put together in `scratch`.
    #[inline]
    pub fn get<'a>(&'a self, id: u32, scratch: &'a mut Vec<u32>) -> &'a [u32] {
        if id & SPLIT == 0 {
            return self.runs.get(id >> 1);
        }
        scratch.clear();
        self.append(id, scratch);
        scratch
    }

    /// Adds the words of a record to the end of `words`.
    #[inline]
    pub fn append(&self, id: u32, words: &mut Vec<u32>) {
        match self.runs.get(id >> 1) {
            [chunks @ .., times] if id & SPLIT != 0 => self.join(chunks, *times, words),
            whole => words.extend_from_slice(whole),
        }
    }

    fn join(&self, chunks: &[u32], times: u32, words: &mut Vec<u32>) {
        for &chunk in chunks {
            match times {
                1 => words.extend_from_slice(self.runs.get(chunk)),
                _ => self.join(self.runs.get(chunk), times - 1, words),
            }
        }
    }

    pub fn memory(&self) -> usize {
        self.runs.memory()
    }
}
