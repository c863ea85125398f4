//! Small tools for what threads share.

use std::ops::Deref;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// A panic ends the whole search and is reported on its own, so poison is ignored.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A value on cache lines of its own, so that writing it does not slow the readers of another.
#[derive(Default)]
#[repr(align(128))]
pub(crate) struct Apart<T>(pub T);

impl<T> Deref for Apart<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}
