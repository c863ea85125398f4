//! What release 0.1.0 wrote and read still works. The fixtures are in `test-programs/released`.

#[allow(dead_code)]
#[path = "../common/mod.rs"]
mod common;
mod config;
#[allow(dead_code)]
#[path = "../common/files.rs"]
mod files;
mod fixtures;
mod results;
#[allow(dead_code)]
#[path = "../common/suites.rs"]
mod suites;
mod traces;

use std::process::ExitCode;

use libtest_mimic::Arguments;

fn main() -> ExitCode {
    let trials = [traces::trials(), results::trials(), config::trials()];
    libtest_mimic::run(&Arguments::from_args(), trials.into_iter().flatten().collect()).exit_code()
}
