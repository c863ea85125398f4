//! Reads class files, translates their bytecode to register code, and assembles new classes.
//!
//! A class stays loaded until the process ends, so everything here borrows `'static` bytes.

pub mod access;
pub mod assemble;
mod class_file;
pub mod code;
pub mod descriptor;
pub mod opcode;
mod tag;

pub use class_file::*;
