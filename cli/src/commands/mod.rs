//! One module for each subcommand.

mod check;
mod completions;
mod dap;
mod replay;
mod run;
mod test;

use std::panic;

use crate::error::Error;
use crate::exit::{self, Exit};
use crate::options::{self, Command};
use crate::{host, logging, output};

/// Does what the command line says, and ends the process.
pub fn main() -> ! {
    panic::set_hook(Box::new(exit::report_panic));
    std::process::exit(exit::code_of(execute));
}

fn execute() -> Result<Exit, Error> {
    host::spare_address_space();
    logging::start()?;
    match options::parse(std::env::args_os()) {
        Ok(Command::Check(options)) => check::check(options),
        Ok(Command::Completions { shell }) => completions::completions(shell),
        Ok(Command::Dap { trace }) => dap::dap(trace),
        Ok(Command::Replay(options)) => replay::replay(options),
        Ok(Command::Run(options)) => run::run(options),
        Ok(Command::Test(options)) => test::test(options),
        Err(mistake) if mistake.use_stderr() => {
            output::to_stderr(&mistake.to_string());
            Ok(Exit::BadInput)
        }
        Err(help) => output::to_stdout(&help.to_string()).map(|()| Exit::Success),
    }
}
