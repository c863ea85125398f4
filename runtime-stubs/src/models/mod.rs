//! The models of `java.util.concurrent`, and the assumptions about a program as a whole.
//!
//! Each file begins with its entries of the table. A model works on the real object's fields, so
//! the real code can take over at any restart.

pub mod attempts;
mod callbacks;
pub mod classes;
pub mod collections;
pub mod completable;
pub mod condition;
pub mod counters;
pub mod fork_join;
pub mod future_task;
pub mod hash_table;
pub mod inner_locks;
pub mod interrupts;
pub mod latch;
mod lingering;
pub mod ownership;
pub mod parking;
pub mod permits;
pub mod program;
pub mod queued;
pub mod reentrant_lock;
pub mod shutdown;
pub mod spinning;
pub mod swallowed;
pub mod synchronizer;
pub mod thread_pool;
pub mod withdrawal;

use vm::Natives;

/// Adds the natives that belong to no one entry.
pub fn register(natives: &mut Natives) {
    condition::register(natives);
    lingering::register(natives);
    reentrant_lock::register(natives);
    spinning::register(natives);
    swallowed::register(natives);
    thread_pool::register(natives);
    withdrawal::register(natives);
}
