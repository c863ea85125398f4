//! Pairs of words, one for each id: five bytes while the words are small, and eight from then on.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicU32};

use super::Column;
use super::table::{Keys, QUOTA, mix};

/// The bits of each word that the low bytes hold.
const LOW_BITS: u32 = 20;
const LOW_BYTES: usize = 5;
const HIGH_BYTES: usize = 3;

/// Each is stored as a number from 1 up, so that zero is no pair. Two words of all ones are none
/// either.
pub(super) struct Pairs {
    low: Column<[AtomicU8; LOW_BYTES]>,
    high: Column<[AtomicU8; HIGH_BYTES]>,
    /// No id below this has high bytes.
    first_wide: AtomicU32,
}

impl Default for Pairs {
    fn default() -> Self {
        Self { low: Column::dense(), high: Column::dense(), first_wide: u32::MAX.into() }
    }
}

impl Pairs {
    #[inline]
    fn load(&self, id: u32) -> u64 {
        let high = if id < self.first_wide.load(Relaxed) { None } else { self.high.get(id) };
        self.low.get(id).map_or(0, load_bytes) | high.map_or(0, load_bytes) << (2 * LOW_BITS)
    }

    #[inline]
    fn store(&self, id: u32, number: u64) {
        store_bytes(self.low.at(id), number);
        let high = number >> (2 * LOW_BITS);
        if high != 0 && id < self.first_wide.load(Relaxed) {
            self.first_wide.fetch_min(id, Relaxed);
        }
        if id >= self.first_wide.load(Relaxed) {
            store_bytes(self.high.at(id), high);
        }
    }
}

impl Keys for Pairs {
    type Key<'a> = [u32; 2];

    const BLOCK: u32 = QUOTA;

    #[inline]
    fn hash(pair: [u32; 2]) -> u64 {
        mix(mix(0, bytemuck::cast(pair)), 0)
    }

    fn ids_for(_: [u32; 2]) -> u32 {
        1
    }

    fn bytes(&self, ids: u32) -> usize {
        let wide = ids.saturating_sub(self.first_wide.load(Relaxed));
        ids as usize * LOW_BYTES + wide as usize * HIGH_BYTES
    }

    #[inline]
    fn is_at(&self, id: u32, pair: [u32; 2]) -> bool {
        self.load(id) == pack(pair) + 1
    }

    fn write(&self, id: u32, pair: [u32; 2]) {
        self.store(id, pack(pair) + 1);
    }

    fn erase(&self, id: u32) {
        self.store(id, 0);
    }

    #[inline]
    fn read(&self, id: u32) -> Option<[u32; 2]> {
        self.load(id).checked_sub(1).map(unpack)
    }
}

const LOW_MASK: u64 = (1 << LOW_BITS) - 1;

/// Puts the second word between the low and the high bits of the first.
#[inline]
fn pack(pair: [u32; 2]) -> u64 {
    let [first, second] = pair.map(u64::from);
    first & LOW_MASK | second << LOW_BITS | first >> LOW_BITS << (LOW_BITS + u32::BITS)
}

#[inline]
fn unpack(bits: u64) -> [u32; 2] {
    let first = bits & LOW_MASK | bits >> (LOW_BITS + u32::BITS) << LOW_BITS;
    [first as u32, (bits >> LOW_BITS) as u32]
}

#[inline]
fn load_bytes<const N: usize>(cells: &[AtomicU8; N]) -> u64 {
    cells.iter().rfold(0, |bits, cell| bits << 8 | u64::from(cell.load(Relaxed)))
}

#[inline]
fn store_bytes(cells: &[AtomicU8], bits: u64) {
    cells.iter().zip(bits.to_le_bytes()).for_each(|(cell, byte)| cell.store(byte, Relaxed));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn small_and_large_pairs_come_back_in_any_order() {
        let words = [0, 1, (1 << 20) - 1, 1 << 20, 0x8765_4321, u32::MAX - 1];
        let mut all = Vec::from_iter(words.iter().flat_map(|&a| words.map(|b| [a, b])));
        for seed in 0..20 {
            let (pairs, mut rng) = (Pairs::default(), fastrand::Rng::with_seed(seed));
            rng.shuffle(&mut all);
            let mut entries = Vec::from_iter((0..).zip(all.clone()));
            rng.shuffle(&mut entries);
            for &(id, pair) in &entries {
                pairs.write(id, all[0]);
                pairs.erase(id);
                assert_eq!(pairs.read(id), None);
                pairs.write(id, pair);
            }
            for (id, pair) in entries {
                assert_eq!(pairs.read(id), Some(pair));
                assert!(all.iter().all(|&other| pairs.is_at(id, other) == (other == pair)));
            }
        }
    }
}
