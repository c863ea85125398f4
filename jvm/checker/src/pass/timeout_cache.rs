//! Remembers which timed wait each thread is about to begin, in the states where that was asked.

use std::sync::Arc;

use mc_core::{Actor, StateId};
use rustc_hash::FxHashMap;
use vm::Shared;

const SHARDS: usize = 32;

/// About what an entry takes, with the spare room of its table.
const BYTES_OF_ENTRY: usize = 50;

type Shard = Shared<FxHashMap<(StateId, Actor), Option<u64>>>;

/// An answer can depend on those before it, so all workers share one memory, where the first stands.
#[derive(Default)]
pub(super) struct TimeoutCache {
    shards: Arc<[Shard; SHARDS]>,
    /// The entries that count as this worker's.
    entries: usize,
}

impl TimeoutCache {
    pub fn get(&self, state: StateId, thread: Actor) -> Option<Option<u64>> {
        self.shard(state).lock().get(&(state, thread)).copied()
    }

    /// Returns the answer that stands.
    pub fn settle(&mut self, state: StateId, thread: Actor, timeout: Option<u64>) -> Option<u64> {
        self.entries += 1;
        *self.shard(state).lock().entry((state, thread)).or_insert(timeout)
    }

    pub fn fork(&self) -> Self {
        Self { shards: Arc::clone(&self.shards), entries: 0 }
    }

    pub fn memory(&self) -> usize {
        self.entries * BYTES_OF_ENTRY
    }

    /// A worker takes ids in runs, so it tends to keep a shard to itself.
    fn shard(&self, state: StateId) -> &Shard {
        &self.shards[(state.0 >> 9) as usize % SHARDS]
    }
}
