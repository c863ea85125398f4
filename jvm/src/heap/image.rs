//! A heap that is not frozen, as plain data.

use serde::{Deserialize, Serialize};

use super::{Heap, Slot};
use crate::Ref;

#[derive(Serialize, Deserialize)]
pub(crate) struct HeapImage {
    words: Vec<u32>,
    slots: Vec<Slot>,
    free: Vec<Ref>,
    allocated: Vec<Ref>,
    constants: usize,
}

impl Heap {
    pub fn image(&self) -> HeapImage {
        assert!(!self.is_frozen());
        let Self {
            words,
            slots,
            free,
            allocated,
            constants,
            program: _,
            // Unused before the freeze, and while nothing records.
            mark: _,
            saved: _,
            saved_words: _,
            touched: _,
            most_words: _,
        } = self.clone();
        HeapImage { words, slots, free, allocated, constants }
    }

    pub fn restore(&mut self, HeapImage { words, slots, free, allocated, constants }: HeapImage) {
        *self = Self { words, slots, free, allocated, constants, ..Self::new(self.program) };
    }
}
