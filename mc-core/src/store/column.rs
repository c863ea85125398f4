//! An array that several threads can use while it grows, since nothing in it ever moves.

use std::sync::Mutex;
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::{Acquire, Release};

use bytemuck::Zeroable;

use super::pages::{HUGE_PAGE, Pages};
use crate::sync::lock;

/// An atomic for each 32-bit index, zero at first. Memory is taken as the indices are used.
pub struct Column<T> {
    /// The first item of each segment, or null.
    directory: Pages<AtomicPtr<T>>,
    segments: Mutex<Vec<Pages<T>>>,
    is_dense: bool,
}

impl<T: Zeroable + Sync> Column<T> {
    /// The fewest items that fill whole huge pages.
    const SEGMENT: usize = HUGE_PAGE >> size_of::<T>().trailing_zeros();

    /// For indices that are all used, from 0 up.
    pub fn dense() -> Self {
        Self { is_dense: true, ..Self::sparse() }
    }

    /// For indices that come in runs, with gaps between them.
    pub fn sparse() -> Self {
        let directory = Pages::sparse(u32::MAX as usize / Self::SEGMENT + 1);
        Self { directory, segments: Mutex::default(), is_dense: false }
    }

    /// `None` stands for a zero that takes no memory yet.
    #[inline]
    pub fn get(&self, index: u32) -> Option<&T> {
        self.onward(index)?.first()
    }

    #[inline]
    pub fn at(&self, index: u32) -> &T {
        self.get(index).unwrap_or_else(|| self.add_segment(index))
    }

    /// The items from `index` to the end of its segment, whose length is a large power of two.
    #[inline]
    pub(super) fn onward(&self, index: u32) -> Option<&[T]> {
        let first = self.directory[index as usize / Self::SEGMENT].load(Acquire);
        // SAFETY: a pointer in the directory is to a whole segment, which lives as long as `self`.
        let segment = || unsafe { std::slice::from_raw_parts(first, Self::SEGMENT) };
        (!first.is_null()).then(|| &segment()[index as usize % Self::SEGMENT..])
    }

    #[cold]
    fn add_segment(&self, index: u32) -> &T {
        let mut segments = lock(&self.segments);
        if self.get(index).is_none() {
            let number = index as usize / Self::SEGMENT;
            // A small search must not pay for clearing a huge page.
            let new = if self.is_dense && number > 0 { Pages::<T>::dense } else { Pages::sparse };
            let segment = new(Self::SEGMENT);
            self.directory[number].store(segment.as_ptr().cast_mut(), Release);
            segments.push(segment);
        }
        self.get(index).expect("the segment is there now")
    }
}
