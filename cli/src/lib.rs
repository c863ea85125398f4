//! The `heddle` command: its options, its reports and its exit codes.

mod boot_cache;
mod commands;
mod config;
mod debugger;
mod exit;
mod files;
mod host;
mod job;
mod options;
mod output;
mod plan;
mod program;
mod progress;
mod project;
#[doc(hidden)]
pub mod readers;
mod report;
mod request;
mod setting;
mod sources;
mod suite;
mod trace;

use std::panic;

use exit::{Error, Exit};
use options::Command;

/// Does what the command line says, and ends the process.
pub fn main() -> ! {
    panic::set_hook(Box::new(exit::report_panic));
    std::process::exit(exit::code_of(execute));
}

fn execute() -> Result<Exit, Error> {
    match options::parse(std::env::args_os()) {
        Ok(Command::Check(options)) => commands::check(options),
        Ok(Command::Completions { shell }) => commands::completions(shell),
        Ok(Command::Replay(options)) => commands::replay(options),
        Ok(Command::Run(options)) => commands::run(options),
        Ok(Command::Test(options)) => commands::test(options),
        Err(mistake) if mistake.use_stderr() => {
            output::to_stderr(&mistake.to_string());
            Ok(Exit::BadInput)
        }
        Err(help) => output::to_stdout(&help.to_string()).map(|()| Exit::Success),
    }
}
