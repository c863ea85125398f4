//! Writes to the terminal. All of Heddle's own output passes here, so that no text of the checked
//! program can act as a control sequence, and a failed write is an error like any other.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write as _};
use std::sync::{Mutex, MutexGuard, PoisonError};

use report::{Styled, escape_controls};

use crate::error::Error;

/// Whether the last line of the terminal is a status, which must go before anything is written.
static IS_STATUS_SHOWN: Mutex<bool> = Mutex::new(false);

const ERASE_LINE: &str = "\r\x1b[K";

pub fn to_stdout(text: impl Into<Styled>) -> Result<(), Error> {
    let (_status, mut stdout) = (erase_status(), io::stdout().lock());
    let text = text.into().for_terminal(has_colour(&stdout));
    (stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()))
        .map_err(|error| Error::bad_input(format!("cannot write to standard output: {error}")))
}

pub fn to_stderr(text: impl Into<Styled>) {
    let _status = erase_status();
    write_to_stderr(&text.into().for_terminal(has_colour(&io::stderr())));
}

pub fn print_error(error: &Error) {
    to_stderr(&format!("{}: {error}\n", error.label()));
}

pub fn warn(warning: impl Display) {
    to_stderr(&format!("warning: {warning}\n"));
}

pub fn has_status_line() -> bool {
    obeys_escapes(&io::stderr())
}

/// Replaces the status line, or removes it for an empty text.
pub fn show_status(text: &str) {
    let mut is_shown = erase_status();
    if !text.is_empty() {
        // A line that wraps cannot be erased. Any character beyond ASCII may take two columns.
        let mut room = crate::host::terminal_columns().unwrap_or(80);
        let fits = |character: &char| {
            room = room.saturating_sub(if character.is_ascii() { 1 } else { 2 });
            room > 0
        };
        let line = escape_controls(text).replace(['\n', '\t'], " ");
        write_to_stderr(&line.chars().take_while(fits).collect::<String>());
        *is_shown = true;
    }
}

fn erase_status() -> MutexGuard<'static, bool> {
    let mut is_shown = IS_STATUS_SHOWN.lock().unwrap_or_else(PoisonError::into_inner);
    if std::mem::take(&mut *is_shown) {
        write_to_stderr(ERASE_LINE);
    }
    is_shown
}

fn write_to_stderr(text: &str) {
    // There is nowhere left to report this failure.
    let _ = io::stderr().write_all(text.as_bytes());
}

fn has_colour(stream: &impl IsTerminal) -> bool {
    let setting = |name| std::env::var_os(name).filter(|value| !value.is_empty());
    let is_forced = setting("CLICOLOR_FORCE").is_some_and(|value| value != "0");
    setting("NO_COLOR").is_none() && (is_forced || obeys_escapes(stream))
}

fn obeys_escapes(stream: &impl IsTerminal) -> bool {
    stream.is_terminal() && std::env::var_os("TERM").is_some_and(|term| term != "dumb")
}
