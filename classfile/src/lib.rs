//! Reads class files, translates their bytecode to register code, and assembles new classes.
//!
//! A class stays loaded until the process ends, so everything here borrows `'static` bytes.

#![forbid(unsafe_code)]

pub mod access;
mod annotations;
pub mod assemble;
mod attributes;
mod class_file;
pub mod code;
pub mod descriptor;
mod error;
mod instruction;
pub mod opcode;
mod pool;
mod reader;
mod tag;
mod text;

pub use annotations::Annotation;
pub use attributes::Attributes;
pub use class_file::{BootstrapMethod, ClassFile, Member};
pub use error::FormatError;
pub use pool::{Constant, ConstantPool, DynamicRef, MemberRef};
pub use reader::Reader;
pub use text::JavaText;
