//! Stores and restores the states of a frozen VM, without loss.
//!
//! A state is a vector of a heap and the threads. The heap is a map from address to content that
//! holds only the base objects which differ from their frozen content, and the live *young*
//! objects, those allocated since. A young object's address comes from the path by which a walk
//! first reaches it, so allocation order and garbage leave no mark.
//!
//! The store remembers which state the VM was last restored to. Encoding and restoring both work
//! from the difference to that state, and encoding leaves the VM as it is.
//!
//! This crate knows nothing of transitions or of any library.

#![forbid(unsafe_code)]

mod store;

pub use store::{Parts, Store};
