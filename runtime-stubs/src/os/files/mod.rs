//! The files as the program sees them: the host's, under an overlay that takes every change.
//!
//! The overlay is in the heap, so it is stored, compared and restored with the rest of a state.
//! Each function of [`calls`] and of [`OpenFile`] is one system call: atomic, and a place to
//! switch.

pub mod calls;
mod content;
mod folder;
mod mapping;
mod node;
mod open_file;
mod paths;

use std::io;

use execution::checking;
pub use node::{Attribute, Status};
pub use open_file::{OpenFile, Position, close_descriptor, descriptor_number};
pub use paths::{Links, working_directory};
use vm::{Context, Operation, Outcome, Trap};

use crate::system;
use crate::table::Model;
use crate::table::invalidation::Invalidation::Event;

pub static UNCHANGED: Model = Model::new(
    "unchanged-files",
    "No file changes during the search, so the order in which files are read does not \
     matter.",
)
.invalidated_by(&[Event("a system call that creates, changes or deletes a file")]);

pub static UNCHANGED_HOST: Model = Model::new(
    "unchanged-host-files",
    "None of the host's files, such as the jars, changes during the search, so reading \
     one needs no switch.",
)
.invalidated_by(&[Event("a system call that changes a file of the host's, other than a folder")]);

/// The result of a system call.
pub type Call<T> = Result<T, Error>;

pub enum Error {
    /// The call fails with this `errno`, which each caller reports in its own way.
    Refused(i32),
    Trap(Trap),
}

impl From<Trap> for Error {
    fn from(trap: Trap) -> Self {
        Self::Trap(trap)
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::Refused(error.raw_os_error().unwrap_or(system::EINVAL))
    }
}

/// For the natives of `java.io` and `sun.nio.ch`, which throw a plain `IOException`.
impl From<Error> for Trap {
    fn from(error: Error) -> Self {
        match error {
            Error::Refused(errno) => Self::raise("java/io/IOException", error_text(errno)),
            Error::Trap(trap) => trap,
        }
    }
}

/// Sets a trap apart from the call's own answer, which is a value or an `errno`.
pub fn answer<T>(call: Call<T>) -> Outcome<Result<T, i32>> {
    match call {
        Ok(value) => Ok(Ok(value)),
        Err(Error::Refused(errno)) => Ok(Err(errno)),
        Err(Error::Trap(trap)) => Err(trap),
    }
}

/// The text of `strerror`.
pub fn error_text(errno: i32) -> String {
    let text = io::Error::from_raw_os_error(errno).to_string();
    text.split(" (os error").next().unwrap_or(&text).to_owned()
}

fn refuse_if(is_refused: bool, errno: i32) -> Call<()> {
    if is_refused { Err(Error::Refused(errno)) } else { Ok(()) }
}

/// Announces a call that changes nothing, and whose answer is fixed while the assumption holds.
fn announce_read(cx: &mut Context, unchanged: &Model) -> Outcome<()> {
    if unchanged.holds(cx) { Ok(()) } else { announce(cx) }
}

fn announce_change(cx: &mut Context) -> Outcome<()> {
    UNCHANGED.report_event(cx)?;
    announce(cx)
}

/// Other threads may go first, even in the middle of a library operation that is otherwise atomic.
fn announce(cx: &mut Context) -> Outcome<()> {
    cx.end_region();
    cx.synchronize(Operation::Visible)?;
    checking(cx).exchange_with_outside();
    Ok(())
}
