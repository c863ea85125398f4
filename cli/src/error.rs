//! The crate's error.

use std::io;
use std::path::Path;

use vm::Failure;

/// Why a command ends with a message on standard error in place of a result.
#[derive(Debug)]
pub struct Error(pub Failure);

impl Error {
    /// The message names the cause and the way out.
    pub fn bad_input(message: impl Into<String>) -> Self {
        Self(Failure::BadInput(message.into()))
    }

    /// `action` completes "cannot ...", as in `read the trace`.
    pub fn file(action: &str, path: &Path, cause: io::Error) -> Self {
        project::Error::file(action, path, cause).into()
    }

    /// What its message starts with.
    pub fn label(&self) -> &'static str {
        match self.0 {
            Failure::BadInput(_) => "error",
            Failure::Unsupported(_) => "unsupported",
            Failure::Incomplete(_) => "incomplete",
        }
    }
}

impl std::fmt::Display for Error {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(out)
    }
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        Self(failure)
    }
}

impl From<classpath::Error> for Error {
    fn from(error: classpath::Error) -> Self {
        Self::bad_input(error.0)
    }
}

impl From<project::Error> for Error {
    fn from(error: project::Error) -> Self {
        match error {
            project::Error::Vm(failure) => Self(failure),
            refusal => Self::bad_input(refusal.to_string()),
        }
    }
}
