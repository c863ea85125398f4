//! Pairs of words, one for each id.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::Column;
use super::table::{Keys, QUOTA, mix};

/// Each is stored inverted, so that zero is no pair. Two words of all ones are none either.
pub(super) struct Pairs(Column<AtomicU64>);

impl Default for Pairs {
    fn default() -> Self {
        Self(Column::dense())
    }
}

impl Keys for Pairs {
    type Key<'a> = [u32; 2];

    const BLOCK: u32 = QUOTA;
    const BYTES_PER_ID: usize = 8;

    #[inline]
    fn hash(pair: [u32; 2]) -> u64 {
        mix(mix(0, bytemuck::cast(pair)), 0)
    }

    fn ids_for(_: [u32; 2]) -> u32 {
        1
    }

    #[inline]
    fn is_at(&self, id: u32, pair: [u32; 2]) -> bool {
        self.read(id) == Some(pair)
    }

    fn write(&self, id: u32, pair: [u32; 2]) {
        self.0.at(id).store(!bytemuck::cast::<_, u64>(pair), Relaxed);
    }

    fn erase(&self, id: u32) {
        self.0.at(id).store(0, Relaxed);
    }

    #[inline]
    fn read(&self, id: u32) -> Option<[u32; 2]> {
        let bits = self.0.get(id)?.load(Relaxed);
        (bits != 0).then(|| bytemuck::cast(!bits))
    }
}
