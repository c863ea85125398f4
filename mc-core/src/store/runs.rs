//! Interns short runs of words, end to end in one arena.

use super::index::{Index, hash};

pub(super) struct Runs {
    words: Vec<u32>,
    /// Run `id` is `words[bounds[id]..bounds[id + 1]]`.
    bounds: Vec<usize>,
    index: Index,
}

impl Default for Runs {
    fn default() -> Self {
        Self { words: Vec::new(), bounds: vec![0], index: Index::default() }
    }
}

impl Runs {
    /// Ids are dense from 0.
    #[inline]
    pub fn intern(&mut self, run: &[u32]) -> u32 {
        self.index.find(hash(run), |id| self.get(id) == run).unwrap_or_else(|vacancy| {
            self.words.extend_from_slice(run);
            self.bounds.push(self.words.len());
            self.index.insert(vacancy, |id| hash(run_at(&self.words, &self.bounds, id)))
        })
    }

    #[inline]
    pub fn get(&self, id: u32) -> &[u32] {
        run_at(&self.words, &self.bounds, id)
    }

    pub fn memory(&self) -> usize {
        size_of_val(self.words.as_slice())
            + size_of_val(self.bounds.as_slice())
            + self.index.memory()
    }
}

#[inline]
fn run_at<'a>(words: &'a [u32], bounds: &[usize], id: u32) -> &'a [u32] {
    &words[bounds[id as usize]..bounds[id as usize + 1]]
}
