//! The ways in which threads start, end and wait for each other.
//!
//! Whether a thread can move is found out by trying: an instruction that cannot go on returns
//! "blocked", changes nothing, and is run again when the thread is next resumed.

mod lifecycle;
mod monitor;
mod waiting;
