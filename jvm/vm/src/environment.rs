//! The working directory and the variables that a checked program sees.

use std::collections::BTreeMap;
use std::env;
use std::ffi::{OsStr, OsString};
use std::path::PathBuf;

/// What `java` would inherit from its parent. Each launch has its own, so that programs can be
/// checked side by side in one process.
#[derive(Clone, Debug)]
pub struct Environment {
    /// What `getcwd` would return: an absolute path without links, or nothing if the folder is gone.
    pub working_directory: Option<PathBuf>,
    pub variables: BTreeMap<OsString, OsString>,
}

impl Environment {
    /// A copy of this process's own.
    pub fn inherited() -> Self {
        Self { working_directory: env::current_dir().ok(), variables: env::vars_os().collect() }
    }

    /// `None` if the variable is not set, or is not Unicode.
    pub fn variable(&self, name: &str) -> Option<&str> {
        self.variables.get(OsStr::new(name))?.to_str()
    }
}
