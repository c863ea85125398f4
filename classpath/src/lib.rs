//! Finds class files in a JDK image, folders and jars.
//!
//! A class stays loaded until the process ends, so its bytes are `'static`.

mod class_path;
mod expand;
mod folder;
mod image;
mod jar;
mod jdk;
mod manifest;

pub use class_path::{ClassPath, ListedClass, PathClass};
pub use expand::expand;
pub use jar::{Jar, main_class_of_jar};
pub use jdk::{Jdk, JdkClass};

/// Bad input. The message names the cause and the way out.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(pub String);

/// Refuses a class file, a manifest or a source that is far larger than any real one, before it is
/// read. A small jar can hold gigabytes.
pub fn check_size(bytes: u64, name: impl FnOnce() -> String) -> Result<(), Error> {
    const MAX_MEBIBYTES: u64 = 64;
    if bytes <= MAX_MEBIBYTES << 20 {
        return Ok(());
    }
    Err(Error(format!("{} has {bytes} bytes, and Heddle's limit is {MAX_MEBIBYTES} MiB", name())))
}
