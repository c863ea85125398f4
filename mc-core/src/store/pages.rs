//! Zeroed memory straight from the system, which takes room only where it is touched.

use std::alloc::{Layout, handle_alloc_error};
use std::ops::Deref;
use std::ptr::NonNull;

use bytemuck::Zeroable;
use memmap2::{MmapMut, MmapRaw};

pub(super) const HUGE_PAGE: usize = 2 << 20;

/// A slice of atomics that are zero at first.
pub(super) struct Pages<T> {
    items: NonNull<[T]>,
    map: MmapRaw,
}

// SAFETY: it owns its items, and gives out only shared references to them.
unsafe impl<T: Sync> Send for Pages<T> {}
// SAFETY: the same.
unsafe impl<T: Sync> Sync for Pages<T> {}

impl<T: Zeroable> Pages<T> {
    /// For items of which few may be touched.
    pub fn sparse(len: usize) -> Self {
        Self::aligned(len, align_of::<T>())
    }

    /// For items that will all be touched, in any order. Huge pages spare most misses of the TLB.
    pub fn dense(len: usize) -> Self {
        if len * size_of::<T>() < HUGE_PAGE {
            return Self::sparse(len);
        }
        let pages = Self::aligned(len, HUGE_PAGE);
        #[cfg(target_os = "linux")]
        {
            let offset = pages.items.addr().get() - pages.map.as_ptr().addr();
            // A system without huge pages is only slower.
            let _ = pages.map.advise_range(memmap2::Advice::HugePage, offset, size_of_val(&*pages));
        }
        pages
    }

    fn aligned(len: usize, alignment: usize) -> Self {
        let layout = Layout::array::<T>(len).expect("a table fits the address space");
        let map = MmapMut::map_anon(layout.size() + alignment - align_of::<T>());
        let map = MmapRaw::from(map.unwrap_or_else(|_| handle_alloc_error(layout)));
        let start = map.as_mut_ptr().map_addr(|address| address.next_multiple_of(alignment));
        let start = NonNull::new(start.cast()).expect("nothing is mapped at null");
        Self { items: NonNull::slice_from_raw_parts(start, len), map }
    }

    /// Gives the memory back while others may still read it. They see each item as it was, or zero.
    pub fn release(&self) {
        // SAFETY: the items are atomics, for which this is like a store of zero.
        #[cfg(unix)]
        let _ = unsafe { self.map.unchecked_advise(memmap2::UncheckedAdvice::DontNeed) };
    }
}

impl<T> Deref for Pages<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        // SAFETY: the items lie in `map`, are aligned, and began as zeroes, which `T` allows.
        unsafe { self.items.as_ref() }
    }
}

/// Starts to bring an item into the cache.
#[inline]
pub(super) fn prefetch<T>(item: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 has SSE, and a prefetch changes nothing.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch(std::ptr::from_ref(item).cast(), _MM_HINT_T0);
    }
    let _ = item;
}
