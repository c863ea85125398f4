//! Finds class files in a JDK image, folders and jars.
//!
//! A class stays loaded until the process ends, so its bytes are `'static`.

use std::path::{Path, PathBuf};

/// Bad input. The message names the cause and the way out.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(pub String);

/// An installed JDK whose class library can be run.
pub struct Jdk {}

/// A class of the JDK.
pub struct JdkClass {
    pub module: &'static str,
    pub bytes: &'static [u8],
}

impl Jdk {
    /// Opens `explicit`, or else `JAVA_HOME`, or else the JDK of the `java` on `PATH`.
    pub fn locate(_explicit: Option<&Path>) -> Result<Self, Error> {
        todo!()
    }

    /// Absolute, with links resolved.
    pub fn home(&self) -> &Path {
        todo!()
    }

    /// The feature release, such as 21.
    pub fn release(&self) -> u16 {
        todo!()
    }

    /// The full version, such as `21.0.10`.
    pub fn version(&self) -> &str {
        todo!()
    }

    /// Looks up a class by its internal name.
    pub fn find_class(&self, _name: &str) -> Result<Option<JdkClass>, Error> {
        todo!()
    }

    /// All of `lib/modules`.
    pub fn image_bytes(&self) -> &'static [u8] {
        todo!()
    }
}

/// The folders and jars of a program.
pub struct ClassPath {}

/// A class on the class path.
pub struct PathClass<'a> {
    pub bytes: &'static [u8],
    /// The folder or jar that holds it.
    pub entry: &'a Path,
    pub is_in_folder: bool,
}

impl ClassPath {
    /// Opens folders and jars, and those that their manifests' `Class-Path` names. A missing entry
    /// is skipped, as `java` does. `release` selects from multi-release jars.
    pub fn open(_entries: &[PathBuf], _release: u16) -> Result<Self, Error> {
        todo!()
    }

    /// The entries that it was opened with: the value of `java.class.path`.
    pub fn entries(&self) -> &[PathBuf] {
        todo!()
    }

    /// Looks up a class by its internal name.
    pub fn find_class(&self, _name: &str) -> Result<Option<PathClass<'_>>, Error> {
        todo!()
    }
}
