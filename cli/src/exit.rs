//! The ways in which the process ends.

use std::backtrace::{Backtrace, BacktraceStatus};
use std::io;
use std::panic::{self, PanicHookInfo, UnwindSafe};
use std::path::Path;

use jvm::Failure;

use crate::output;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Success,
    Violation,
    BadInput,
    Incomplete,
    Unsupported,
    Bug,
    /// The status of a program under `heddle run`.
    Program(i32),
}

impl Exit {
    fn code(self) -> i32 {
        match self {
            Self::Success => 0,
            Self::Violation => 1,
            Self::BadInput => 2,
            Self::Incomplete => 3,
            Self::Unsupported => 4,
            Self::Bug => 70,
            Self::Program(status) => status,
        }
    }
}

/// Why a command ends with a message on standard error in place of a result.
#[derive(Debug)]
pub struct Error(Failure);

impl Error {
    /// The message names the cause and the way out.
    pub fn bad_input(message: impl Into<String>) -> Self {
        Self(Failure::BadInput(message.into()))
    }

    /// `action` completes "cannot ...", as in `read the trace`.
    pub fn file(action: &str, path: &Path, cause: io::Error) -> Self {
        Self::bad_input(format!("cannot {action} {}: {cause}", path.display()))
    }

    pub fn print(&self) {
        output::to_stderr(&format!("{}: {}\n", self.label_and_exit().0, self.0));
    }

    fn label_and_exit(&self) -> (&'static str, Exit) {
        match self.0 {
            Failure::BadInput(_) => ("error", Exit::BadInput),
            Failure::Unsupported(_) => ("unsupported", Exit::Unsupported),
            Failure::Incomplete(_) => ("incomplete", Exit::Incomplete),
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

/// Runs a command, prints its error if it has one, and returns the exit code.
pub fn code_of(command: impl FnOnce() -> Result<Exit, Error> + UnwindSafe) -> i32 {
    match panic::catch_unwind(command) {
        Ok(Ok(exit)) => exit.code(),
        Ok(Err(error)) => {
            error.print();
            error.label_and_exit().1.code()
        }
        Err(_) => Exit::Bug.code(),
    }
}

pub fn report_panic(panic: &PanicHookInfo<'_>) {
    let backtrace = Backtrace::capture();
    let details = match backtrace.status() {
        BacktraceStatus::Captured => backtrace.to_string(),
        _ => "RUST_BACKTRACE=1 shows where it came from.\n".to_owned(),
    };
    output::to_stderr(&format!(
        "internal error: {panic}\n\
         This is a bug in Heddle {}, and says nothing about your program. \
         Please report it, with the command and the program.\n{details}",
        env!("CARGO_PKG_VERSION"),
    ));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_is_our_bug() {
        assert_eq!(code_of(|| panic!("an invariant broke")), 70);
    }

    #[test]
    fn each_failure_has_its_code() {
        let code = |failure: Failure| code_of(|| Err(failure.into()));
        assert_eq!(code(Failure::BadInput(String::new())), 2);
        assert_eq!(code(Failure::Incomplete(String::new())), 3);
        assert_eq!(code(Failure::Unsupported(String::new())), 4);
    }
}
