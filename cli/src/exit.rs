//! The ways in which the process ends.

use std::backtrace::{Backtrace, BacktraceStatus};
use std::panic::{self, PanicHookInfo, UnwindSafe};

use report::Verdict;
use vm::Failure;

use crate::error::Error;
use crate::output;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Success,
    Violation,
    BadInput,
    Incomplete,
    Unsupported,
    /// Only for the plugins, which know whether a module may have no selected test.
    NoTests,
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
            Self::NoTests => 5,
            Self::Bug => 70,
            Self::Program(status) => status,
        }
    }
}

impl From<Verdict> for Exit {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Verified | Verdict::Accepted | Verdict::Skipped => Self::Success,
            Verdict::Violation => Self::Violation,
            Verdict::Unsupported => Self::Unsupported,
            Verdict::Incomplete => Self::Incomplete,
        }
    }
}

impl From<Error> for Exit {
    fn from(Error(failure): Error) -> Self {
        match failure {
            Failure::BadInput(_) => Self::BadInput,
            Failure::Unsupported(_) => Self::Unsupported,
            Failure::Incomplete(_) => Self::Incomplete,
        }
    }
}

/// Runs a command, prints its error if it has one, and returns the exit code.
pub fn code_of(command: impl FnOnce() -> Result<Exit, Error> + UnwindSafe) -> i32 {
    match panic::catch_unwind(command) {
        Ok(Ok(exit)) => exit.code(),
        Ok(Err(error)) => {
            output::print_error(&error);
            Exit::from(error).code()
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
