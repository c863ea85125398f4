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
