//! The hash table behind every interner: four bytes a slot, with the keys kept by its owner.

const INITIAL_SLOTS: usize = 64;

/// Gives dense ids to keys, by linear probing.
///
/// A table of 2^k slots holds fewer than 2^k ids. So the low k bits of a slot hold `id + 1`, and
/// the others hold bits of the hash, which spare most comparisons with keys that are not in cache.
pub(super) struct Index {
    slots: Vec<u32>,
    len: u32,
}

/// Where a key that was not found belongs.
pub(super) struct Vacancy {
    position: usize,
    tag: u32,
}

pub(super) fn hash(words: &[u32]) -> u64 {
    xxhash_rust::xxh3::xxh3_64(bytemuck::cast_slice(words))
}

impl Default for Index {
    fn default() -> Self {
        Self { slots: vec![0; INITIAL_SLOTS], len: 0 }
    }
}

impl Index {
    /// The id for which `is_key` holds, among those that may have this hash.
    #[inline]
    pub fn find(&self, hash: u64, is_key: impl Fn(u32) -> bool) -> Result<u32, Vacancy> {
        let mask = self.slots.len() - 1;
        let id_mask = mask as u32;
        let tag = (hash >> 32) as u32 & !id_mask;
        let mut position = hash as usize & mask;
        loop {
            let slot = self.slots[position];
            if slot == 0 {
                return Err(Vacancy { position, tag });
            }
            if slot & !id_mask == tag && is_key((slot & id_mask) - 1) {
                return Ok((slot & id_mask) - 1);
            }
            position = (position + 1) & mask;
        }
    }

    /// Gives the next id to a key. `hash_of` must know that id already.
    #[inline]
    pub fn insert(&mut self, vacancy: Vacancy, hash_of: impl Fn(u32) -> u64) -> u32 {
        self.len += 1;
        self.slots[vacancy.position] = vacancy.tag | self.len;
        if self.len as usize > self.capacity() {
            self.grow(hash_of);
        }
        self.len - 1
    }

    #[cold]
    fn grow(&mut self, hash_of: impl Fn(u32) -> u64) {
        let size = self.slots.len() * 2;
        assert!(u32::try_from(size - 1).is_ok(), "a table of the state store ran out of ids");
        // The keys are enough to fill the new table, so the two are never held at once.
        self.slots = Vec::new();
        self.slots = vec![0; size];
        for id in 0..self.len {
            if let Err(Vacancy { position, tag }) = self.find(hash_of(id), |_| false) {
                self.slots[position] = tag | (id + 1);
            }
        }
    }

    fn capacity(&self) -> usize {
        self.slots.len() / 4 * 3
    }

    /// Counts a doubling that is near as done, so that a budget can stop a search before it.
    pub fn memory(&self) -> usize {
        let is_nearly_full = self.len as usize > self.capacity() - self.capacity() / 64;
        size_of_val(self.slots.as_slice()) << u32::from(is_nearly_full)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_with_one_hash_stay_apart() {
        let mut index = Index::default();
        for key in 0..500 {
            let vacancy = index.find(u64::MAX, |id| id == key).unwrap_err();
            assert_eq!(index.insert(vacancy, |_| u64::MAX), key);
        }
        assert!((0..500).all(|key| index.find(u64::MAX, |id| id == key).ok() == Some(key)));
    }

    #[test]
    fn a_doubling_is_counted_before_it_happens() {
        let mut index = Index::default();
        for key in 0..100_000 {
            let announced = index.memory();
            let vacancy = index.find(hash(&[key]), |id| id == key).unwrap_err();
            index.insert(vacancy, |id| hash(&[id]));
            assert!(key < 100 || size_of_val(index.slots.as_slice()) <= announced);
        }
    }
}
