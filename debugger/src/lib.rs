//! Goes through a recorded execution in either direction. `docs/reference/debugging.md` describes it.
//!
//! It must not know the search, the command line or the exit codes, and it runs no Java. A
//! [`Session`] turns commands into pages of text, and must not know where either comes from or goes.

#![forbid(unsafe_code)]

mod command;
pub mod dap;
mod session;
pub mod terminal;

pub use command::{Command, Direction, Motion, Refusal, Stride};
pub use session::{MAX_STEPS, Session};
