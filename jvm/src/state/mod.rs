//! Stores and restores states.
