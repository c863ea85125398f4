//! The interning table behind all others, which any number of threads may fill at once.
//!
//! A thread finds a key without a lock or a write. It writes a new key into a block of ids of its
//! own, and publishes it with one compare-and-swap. Meanwhile it holds its *desk*, a lock that
//! nobody else wants until the slots are full. Then one thread takes all desks, frees the slots and
//! fills larger ones from the keys, so the old and the new are never held at once.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, Mutex, Weak};

use super::slots::Slots;
use crate::sync::{Apart, lock};

const FIRST_SLOTS: usize = 2048;

/// How many keys a thread may add before it asks again.
pub(super) const QUOTA: u32 = 512;

/// The highest ids are left to mean "none" and the like.
const ID_LIMIT: u32 = u32::MAX - (1 << 16);

/// A search stops here, which leaves enough for the expansions under way.
const NEARLY_ALL_IDS: u32 = ID_LIMIT - (1 << 28);

/// Where a table keeps its keys. A key takes up one or more ids, and is known by the first.
pub(super) trait Keys: Default {
    type Key<'a>: Copy;

    /// How many ids a thread takes at a time. A power of two.
    const BLOCK: u32;

    fn hash(key: Self::Key<'_>) -> u64;
    fn ids_for(key: Self::Key<'_>) -> u32;
    /// The memory of the keys below an id.
    fn bytes(&self, ids: u32) -> usize;
    fn is_at(&self, id: u32, key: Self::Key<'_>) -> bool;
    fn write(&self, id: u32, key: Self::Key<'_>);
    /// Takes back a key that was written and never published.
    fn erase(&self, id: u32);
    /// `None` where nothing is written.
    fn read(&self, id: u32) -> Option<Self::Key<'_>>;
}

/// One thread's way into a table. A clone is another way into the same table.
pub(super) struct Table<K> {
    common: Arc<Common<K>>,
    desk: Arc<Desk>,
    /// They may have been released since. Then a key is missed, and found by [`Table::add`].
    slots: Arc<Slots>,
    free_ids: Range<u32>,
    quota: u32,
}

/// Holds the current slots.
type Desk = Apart<Mutex<Arc<Slots>>>;

struct Common<K> {
    keys: K,
    ledger: Apart<Mutex<Ledger>>,
    bytes: AtomicUsize,
    is_nearly_full: AtomicBool,
}

/// What has been handed out to the threads.
struct Ledger {
    ids: u32,
    keys: usize,
    slots: Arc<Slots>,
    desks: Vec<Weak<Desk>>,
}

impl<K: Keys> Table<K> {
    #[inline]
    pub fn keys(&self) -> &K {
        &self.common.keys
    }

    #[inline]
    pub fn intern(&mut self, key: K::Key<'_>) -> u32 {
        self.intern_hashed(key, K::hash(key))
    }

    /// Returns the hash, so that other work can be done while the slot is on its way.
    #[inline]
    pub fn prefetch(&self, key: K::Key<'_>) -> u64 {
        let hash = K::hash(key);
        self.slots.prefetch(hash);
        hash
    }

    #[inline]
    pub fn intern_hashed(&mut self, key: K::Key<'_>, hash: u64) -> u32 {
        let keys = self.keys();
        self.slots.find(hash, |id| keys.is_at(id, key)).unwrap_or_else(|| self.add(key, hash))
    }

    /// Counts a growth that is near as done, so that a budget can stop a search before it.
    pub fn memory(&self) -> usize {
        self.common.bytes.load(Relaxed)
    }

    pub fn is_nearly_full(&self) -> bool {
        self.common.is_nearly_full.load(Relaxed)
    }

    #[inline(never)]
    fn add(&mut self, key: K::Key<'_>, hash: u64) -> u32 {
        let size = K::ids_for(key);
        if self.quota == 0 || self.free_ids.len() < size as usize {
            self.restock(size);
        }
        let (keys, id) = (&self.common.keys, self.free_ids.start);
        let current = lock(&self.desk);
        if !Arc::ptr_eq(&current, &self.slots) {
            self.slots = Arc::clone(&current);
        }
        keys.write(id, key);
        if let Some(earlier) = self.slots.claim(hash, id, |id| keys.is_at(id, key)) {
            keys.erase(id);
            return earlier;
        }
        self.free_ids.start += size;
        self.quota -= 1;
        id
    }

    #[cold]
    fn restock(&mut self, size: u32) {
        let common = &*self.common;
        let mut ledger = lock(&common.ledger);
        if self.quota == 0 {
            self.quota = QUOTA;
            ledger.keys += QUOTA as usize;
        }
        if self.free_ids.len() < size as usize {
            assert!(ledger.ids < ID_LIMIT - K::BLOCK, "a table of the state store ran out of ids");
            self.free_ids = ledger.ids..ledger.ids + K::BLOCK;
            ledger.ids += K::BLOCK;
        }
        let (len, capacity) = (ledger.slots.len(), ledger.slots.capacity());
        let larger = ledger.slots.larger_len();
        if ledger.keys > capacity {
            ledger.rebuild(&common.keys, larger);
        } else if u64::from(ledger.ids) > ledger.slots.id_limit() {
            ledger.rebuild(&common.keys, len);
        }
        let slots = if ledger.keys > capacity - capacity / 64 { larger } else { len };
        common.bytes.store(common.keys.bytes(ledger.ids) + slots * 4, Relaxed);
        common.is_nearly_full.store(ledger.ids > NEARLY_ALL_IDS, Relaxed);
    }

    fn open(common: Arc<Common<K>>) -> Self {
        let mut ledger = lock(&common.ledger);
        let slots = Arc::clone(&ledger.slots);
        let desk = Arc::new(Apart(Mutex::new(Arc::clone(&slots))));
        ledger.desks.retain(|desk| desk.strong_count() > 0);
        ledger.desks.push(Arc::downgrade(&desk));
        drop(ledger);
        Self { common, desk, slots, free_ids: 0..0, quota: 0 }
    }
}

impl Ledger {
    fn rebuild<K: Keys>(&mut self, keys: &K, len: usize) {
        /// So many slots are fetched from memory at once.
        const BATCH: usize = 32;

        let desks: Vec<_> = self.desks.iter().filter_map(Weak::upgrade).collect();
        let desks: Vec<_> = desks.iter().map(|desk| lock(desk)).collect();
        self.slots.release();
        let mut slots = Slots::new(len, self.ids.into());
        let (mut id, mut batch) = (0, Vec::with_capacity(BATCH));
        while id < self.ids {
            while id < self.ids && batch.len() < BATCH {
                let key = keys.read(id);
                batch.extend(key.map(K::hash).inspect(|&it| slots.prefetch(it)).zip(Some(id)));
                id += key.map_or(1, K::ids_for);
            }
            batch.drain(..).for_each(|(hash, id)| slots.put(hash, id));
        }
        self.slots = Arc::new(slots);
        for mut desk in desks {
            *desk = Arc::clone(&self.slots);
        }
    }
}

impl<K: Keys> Default for Table<K> {
    fn default() -> Self {
        let slots = Arc::new(Slots::new(FIRST_SLOTS, (4 * K::BLOCK).into()));
        let ledger = Apart(Mutex::new(Ledger { ids: 0, keys: 0, slots, desks: Vec::new() }));
        let (keys, bytes, is_nearly_full) = Default::default();
        Self::open(Arc::new(Common { keys, ledger, bytes, is_nearly_full }))
    }
}

impl<K: Keys> Clone for Table<K> {
    fn clone(&self) -> Self {
        Self::open(Arc::clone(&self.common))
    }
}

/// Stirs a word into a hash.
#[inline]
pub(super) fn mix(hash: u64, word: u64) -> u64 {
    let product = u128::from(hash ^ word ^ 0x243f_6a88_85a3_08d3) * 0x9e37_79b9_7f4a_7c15;
    product as u64 ^ (product >> 64) as u64
}

#[cfg(test)]
mod tests {
    use super::super::pairs::Pairs;
    use super::*;

    #[test]
    fn growth_is_counted_before_it_happens() {
        let mut table = Table::<Pairs>::default();
        for key in 0..300_000 {
            let announced = table.memory();
            table.intern([key, 0]);
            assert!(key < 50_000 || table.slots.len() * 4 + key as usize * 5 <= announced);
        }
    }
}
