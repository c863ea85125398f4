//! Finds class files in a JDK image, folders and jars.
//!
//! A class stays loaded until the process ends, so its bytes are `'static`.

#![deny(unsafe_code)]

mod class_path;
mod error;
mod expand;
mod folder;
mod image;
mod jar;
mod jdk;
mod lazy_file;
mod manifest;
mod slips;

pub use class_path::{ClassPath, ListedClass, PathClass};
pub use error::{Error, check_size};
pub use expand::expand;
pub use image::JdkClass;
pub use jar::{Jar, LAUNCHER_FOLDERS, main_class_of_jar};
pub use jdk::Jdk;
pub use slips::{Mended, mend};
