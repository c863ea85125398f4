//! The program's standard output and error.

use std::io::{self, Write};

use vm::{Mode, Outcome, Trap};

use super::Checking;
use crate::footprint::Global;
use crate::semantics::Purpose;

/// What a check keeps of the standard output of one execution.
const MAX_MEBIBYTES: usize = 16;
const MAX_BYTES: usize = MAX_MEBIBYTES << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    Output,
    Error,
}

impl Checking<'_> {
    /// Writes to the program's standard output or error.
    pub fn write_output(&mut self, stream: Stream, bytes: &[u8]) -> Outcome<()> {
        match (self.rules.purpose, stream) {
            // Like Java's own `PrintStream`, go on if nobody reads any more.
            (Purpose::Run, Stream::Output) => drop(io::stdout().write_all(bytes)),
            (Purpose::Run, Stream::Error) => {
                let _ = io::stdout().flush();
                let _ = io::stderr().write_all(bytes);
            }
            (Purpose::Check { keeps_output }, Stream::Output) => {
                self.ordered_unlogged(keeps_output)?;
                if keeps_output {
                    self.rules.footprint.log_global(self.vm, Global::Output, Mode::Write);
                    self.add_to_outcome(bytes)?;
                } else if !self.vm.state.heap.is_frozen() || self.rules.is_reported() {
                    self.add_to_report(bytes);
                }
            }
            (Purpose::Check { .. }, Stream::Error) | (Purpose::Listing, _) => {}
        }
        Ok(())
    }

    /// Two outcomes that were cut short could pass for one.
    fn add_to_outcome(&mut self, bytes: &[u8]) -> Outcome<()> {
        if self.vm.state.output.len() + bytes.len() > MAX_BYTES {
            return Err(Trap::limit(format!(
                "an execution prints more than the {MAX_MEBIBYTES} MiB that --outcomes can list"
            )));
        }
        self.vm.state.output.extend_from_slice(bytes);
        Ok(())
    }

    fn add_to_report(&mut self, bytes: &[u8]) {
        let Some(room) = MAX_BYTES.checked_sub(self.vm.state.output.len()) else { return };
        self.vm.state.output.extend_from_slice(&bytes[..bytes.len().min(room)]);
        if bytes.len() > room {
            let note = format!("\n[the output after {MAX_MEBIBYTES} MiB is left out]\n");
            self.vm.state.output.extend_from_slice(note.as_bytes());
        }
    }
}
