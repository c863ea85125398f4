//! The crate's error.

use std::io;
use std::path::Path;

use vm::Failure;

/// Why a program cannot be made ready, or its tests cannot be chosen.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The message names the cause and the way out.
    #[error("{0}")]
    BadInput(String),
    /// A class of tests was named as a program. The caller knows how its tests are asked for.
    #[error("{0} is a class of tests, and has no main method")]
    TestClass(String),
    /// With the entries of the class path, and the way out for one that the user has given.
    #[error("found no JUnit, no TestNG and no jcstress; {0}")]
    NoFramework(String),
    /// The VM that looks for tests has stopped.
    #[error(transparent)]
    Vm(#[from] Failure),
}

impl Error {
    pub(crate) fn bad_input(message: impl Into<String>) -> Self {
        Self::BadInput(message.into())
    }

    /// `action` completes "cannot ...", as in `read the trace`.
    pub fn file(action: &str, path: &Path, cause: io::Error) -> Self {
        Self::BadInput(format!("cannot {action} {}: {cause}", path.display()))
    }
}

impl From<classpath::Error> for Error {
    fn from(error: classpath::Error) -> Self {
        Self::BadInput(error.0)
    }
}
