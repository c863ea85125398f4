//! A heap that is not frozen, as plain data.

use serde::{Deserialize, Serialize};

use super::{Heap, Slot};
use crate::program::Program;
use crate::value::Ref;

#[derive(Serialize, Deserialize)]
pub(crate) struct HeapImage {
    words: Vec<u32>,
    slots: Vec<Slot>,
    free: Vec<Ref>,
    allocated: Vec<Ref>,
    constants: usize,
}

impl Heap {
    pub(crate) fn image(&self) -> HeapImage {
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

    pub(crate) fn restored(program: &'static Program, image: HeapImage) -> Self {
        let HeapImage { words, slots, free, allocated, constants } = image;
        Self { words, slots, free, allocated, constants, ..Self::new(program) }
    }
}
