//! From what the user names to a program that the VM can launch: Maven and Gradle projects, javac,
//! the sources behind classes, and the choice of tests.
//!
//! It must not know the search, any report, or how options are parsed. It prints nothing: what the
//! user should hear is returned to the caller.

#![forbid(unsafe_code)]

pub mod argument_file;
mod boot_cache;
mod build_choice;
mod build_tool;
pub mod classes;
mod discovery;
mod encoding;
mod error;
pub mod files;
mod likeness;
mod parts;
mod private;
mod program;
mod selection;
mod setting;
mod sources;
mod stamps;
mod tags;
mod test;
mod testng;
pub mod unique_id;

pub use build_tool::{Build, Module, Project};
pub use discovery::Discovery;
pub use encoding::Encoding;
pub use error::Error;
pub use likeness::most_like;
pub use parts::{Part, Parts, has_test_framework};
pub use program::{JavaOptions, Launcher, ModuleOption, Program, unmatched_globs};
pub use selection::{Filter, Selection, Selector, Shard};
pub use setting::{RecordedJdk, Setting};
pub use sources::{SourceFile, Sources};
pub use tags::TagExpression;
pub use test::Test;
