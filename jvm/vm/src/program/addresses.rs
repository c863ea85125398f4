//! Hands out addresses. A heap's table of slots reaches to the highest that it uses, so the copies
//! of a VM that come one after another use the same ones again.

use std::ops::Range;

/// How many addresses are set aside for constants at a time.
const CONSTANT_BLOCK: u32 = 4096;

#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub(crate) struct Addresses {
    next: u32,
    /// In rising order. These are never handed out again.
    constant_blocks: Vec<Range<u32>>,
    spare_for_constants: Range<u32>,
}

/// How far the handing out had got.
#[derive(Clone, Copy)]
pub struct AddressMark(u32);

impl Default for Addresses {
    fn default() -> Self {
        // Zero is null.
        Self { next: 1, constant_blocks: Vec::new(), spare_for_constants: 0..0 }
    }
}

impl Addresses {
    /// The first of `count` addresses that nobody else uses.
    pub fn reserve(&mut self, count: u32) -> u32 {
        let mut first = self.next;
        for block in &self.constant_blocks {
            if first < block.end && block.start < first + count {
                first = block.end;
            }
        }
        self.next = first + count;
        first
    }

    pub fn reserve_for_constant(&mut self) -> u32 {
        if self.spare_for_constants.is_empty() {
            let first = self.reserve(CONSTANT_BLOCK);
            self.spare_for_constants = first..first + CONSTANT_BLOCK;
            let position = self.constant_blocks.partition_point(|block| block.start < first);
            self.constant_blocks.insert(position, self.spare_for_constants.clone());
        }
        self.spare_for_constants.next().expect("a block is not empty")
    }

    pub fn mark(&self) -> AddressMark {
        AddressMark(self.next)
    }

    /// Takes back all but the constants' since the mark. Whoever had them must be gone.
    pub fn reclaim(&mut self, mark: AddressMark) {
        self.next = mark.0;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_addresses_of_constants_are_kept() {
        let mut addresses = Addresses::default();
        let mark = addresses.mark();
        let (first, constant) = (addresses.reserve(10), addresses.reserve_for_constant());
        addresses.reclaim(mark);
        assert_eq!(addresses.reserve(8), first);
        assert_eq!(addresses.reserve(8), constant + CONSTANT_BLOCK);
        assert_eq!(addresses.reserve_for_constant(), constant + 1);
    }
}
