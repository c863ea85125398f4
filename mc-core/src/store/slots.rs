//! A hash table of one size: four bytes a slot, with the keys kept elsewhere.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};

use super::pages::{Pages, prefetch};

const MANY: usize = 1 << 20;

/// From so many slots on, each lookup waits for memory anyway, and a longer probe hardly counts.
const VAST: usize = 1 << 23;

/// Probes linearly. The low bits of a slot hold `id + 1`, and the others hold bits of the hash,
/// which spare most comparisons with keys that are not in cache.
pub(super) struct Slots {
    slots: Pages<AtomicU32>,
    id_mask: u32,
}

impl Slots {
    /// Has room for ids below `id_limit`, at least.
    pub fn new(len: usize, id_limit: u64) -> Self {
        let id_mask = (id_limit.next_power_of_two() * 2 - 1).try_into().unwrap_or(u32::MAX);
        Self { slots: Pages::dense(len), id_mask }
    }

    pub fn len(&self) -> usize {
        self.slots.len()
    }

    /// How many keys it may hold.
    pub fn capacity(&self) -> usize {
        if self.len() < VAST { self.len() / 4 * 3 } else { self.len() / 8 * 7 }
    }

    /// The length to grow to. Small steps waste less memory, and take more time.
    pub fn larger_len(&self) -> usize {
        match self.len() {
            len @ ..MANY => len * 2,
            len @ ..VAST => len + len / 2,
            len => len + len / 4,
        }
    }

    pub fn id_limit(&self) -> u64 {
        self.id_mask.into()
    }

    #[inline]
    pub fn prefetch(&self, hash: u64) {
        prefetch(&self.slots[self.home(hash)]);
    }

    /// The id for which `is_key` holds, among those that may have this hash.
    #[inline]
    pub fn find(&self, hash: u64, is_key: impl Fn(u32) -> bool) -> Option<u32> {
        self.probe(hash, is_key, |slot| slot.load(Acquire))
    }

    /// Enters `id`, unless some thread has entered the same key before. Then it returns that id.
    #[inline]
    pub fn claim(&self, hash: u64, id: u32, is_key: impl Fn(u32) -> bool) -> Option<u32> {
        let entry = self.tag(hash) | (id + 1);
        self.probe(hash, is_key, |slot| match slot.load(Acquire) {
            0 => slot.compare_exchange(0, entry, AcqRel, Acquire).unwrap_or_else(|other| other),
            other => other,
        })
    }

    /// Enters a new key, while no other thread has the table.
    #[inline]
    pub fn put(&mut self, hash: u64, id: u32) {
        let mut position = self.home(hash);
        while self.slots[position].load(Relaxed) != 0 {
            position = self.after(position);
        }
        self.slots[position].store(self.tag(hash) | (id + 1), Relaxed);
    }

    /// Frees the memory. From now on [`Slots::find`] may miss any key.
    pub fn release(&self) {
        self.slots.release();
    }

    /// Goes on until `read` gives zero or the key's entry.
    #[inline]
    fn probe(
        &self,
        hash: u64,
        is_key: impl Fn(u32) -> bool,
        read: impl Fn(&AtomicU32) -> u32,
    ) -> Option<u32> {
        let (mut position, tag) = (self.home(hash), self.tag(hash));
        loop {
            let entry = read(&self.slots[position]);
            let id = (entry & self.id_mask).checked_sub(1)?;
            if entry & !self.id_mask == tag && is_key(id) {
                return Some(id);
            }
            position = self.after(position);
        }
    }

    #[inline]
    fn home(&self, hash: u64) -> usize {
        ((u128::from(hash) * self.len() as u128) >> 64) as usize
    }

    #[inline]
    fn after(&self, position: usize) -> usize {
        if position + 1 == self.len() { 0 } else { position + 1 }
    }

    #[inline]
    fn tag(&self, hash: u64) -> u32 {
        hash as u32 & !self.id_mask
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_with_one_hash_stay_apart() {
        let slots = Slots::new(1024, 500);
        assert!((0..500).all(|key| slots.claim(u64::MAX, key, |id| id == key).is_none()));
        assert!((0..500).all(|key| slots.find(u64::MAX, |id| id == key) == Some(key)));
        assert_eq!(slots.claim(u64::MAX, 500, |id| id == 7), Some(7));
    }
}
