//! The error of this crate.

use std::fmt::Display;

/// Why bytes are not a class file that can be run.
#[derive(Clone, Debug, thiserror::Error, PartialEq, Eq)]
pub enum FormatError {
    /// Its structure, a name or a descriptor is wrong (JVMS 4.8).
    #[error("{0}")]
    Malformed(String),
    /// The code of a method breaks a constraint (JVMS 4.9).
    #[error("{0}")]
    Unverifiable(String),
}

impl FormatError {
    /// Says where the error is.
    #[cold]
    pub(crate) fn within(mut self, place: impl Display) -> Self {
        let (Self::Malformed(message) | Self::Unverifiable(message)) = &mut self;
        *message = format!("{place}: {message}");
        self
    }
}

impl From<noak::error::DecodeError> for FormatError {
    #[cold]
    fn from(error: noak::error::DecodeError) -> Self {
        Self::Malformed(format!("damaged class file: {error}"))
    }
}

macro_rules! malformed {
    ($($message:tt)*) => { $crate::error::FormatError::Malformed(format!($($message)*)) };
}

macro_rules! unverifiable {
    ($($message:tt)*) => { $crate::error::FormatError::Unverifiable(format!($($message)*)) };
}

pub(crate) use {malformed, unverifiable};
