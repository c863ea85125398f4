//! `heddle completions`: a script that lets a shell complete commands and options.

use clap_complete::Shell;

use crate::error::Error;
use crate::exit::Exit;
use crate::{options, output};

pub fn completions(shell: Shell) -> Result<Exit, Error> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut options::grammar(), "heddle", &mut script);
    output::to_stdout(&String::from_utf8_lossy(&script)).map(|()| Exit::Success)
}
