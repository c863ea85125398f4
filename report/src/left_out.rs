//! The tests of a project that a run has not checked.

use std::fmt;

use serde::Serialize;

#[derive(Serialize)]
pub struct LeftOut {
    pub module: String,
    /// Which they are, and why.
    pub tests: String,
}

impl fmt::Display for LeftOut {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}: {}", self.module, self.tests)
    }
}
