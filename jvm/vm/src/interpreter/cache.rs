//! Keeps references to lasting data in the inline caches of ops.

use std::sync::atomic::{AtomicU64, Ordering};

use classfile::code::Call;

use crate::class::{ClassRef, FieldRef, Target};
use crate::context::Context;
use crate::header::identity_hash;

/// Once VMs may run side by side, a cache that holds something else is replaced at about one miss in so many.
const MISSES_PER_REPLACEMENT: u32 = 32;

impl Context<'_> {
    /// Whether to store what a cache has missed, which is about the constant at `index`. A write
    /// takes the code from the processor caches of all other workers.
    #[inline]
    pub(super) fn may_fill_cache(&mut self, is_full: bool, owner: ClassRef, index: u16) -> bool {
        if !is_full {
            return self.is_settled(owner, index);
        }
        !(self.has_branched() && self.state.heap.is_frozen())
            || identity_hash(self.running.instructions as u32)
                .is_multiple_of(MISSES_PER_REPLACEMENT)
    }
}

#[inline(always)]
pub(super) fn target(call: &Call) -> Option<&'static Target> {
    // SAFETY: only `set_target` writes the cache of a call, and it stores a `&'static Target`.
    unsafe { load(&call.cache) }
}

pub(super) fn set_target(call: &Call, target: &'static Target) {
    store(&call.cache, target);
}

/// The cache of a `GetStatic` or a `PutStatic`.
#[derive(Clone, Copy)]
pub(super) struct StaticCache<'a>(&'a AtomicU64);

impl<'a> StaticCache<'a> {
    /// # Safety
    ///
    /// The word must be zero at first, and be used through this type only.
    #[inline(always)]
    pub unsafe fn new(word: &'a AtomicU64) -> Self {
        Self(word)
    }

    #[inline(always)]
    pub fn get(self) -> Option<FieldRef> {
        // SAFETY: by the promise made to `new`, only `set` has written the word.
        unsafe { load(self.0) }
    }

    pub fn set(self, field: FieldRef) {
        store(self.0, field);
    }
}

fn store<T: Sync>(word: &AtomicU64, value: &'static T) {
    word.store(std::ptr::from_ref(value).expose_provenance() as u64, Ordering::Release);
}

/// # Safety
///
/// The word must be zero, or have been written by `store::<T>`.
#[inline(always)]
unsafe fn load<T>(word: &AtomicU64) -> Option<&'static T> {
    let address = word.load(Ordering::Acquire) as usize;
    // SAFETY: the address is null or that of a `&'static T`, as the caller promises.
    unsafe { std::ptr::with_exposed_provenance::<T>(address).as_ref() }
}
