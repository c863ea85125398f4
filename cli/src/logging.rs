//! The log of Heddle's own work, which `HEDDLE_LOG` switches on.

use std::{env, io};

use tracing_subscriber::filter::{LevelFilter, Targets};
use tracing_subscriber::fmt::{self, time};
use tracing_subscriber::prelude::*;

use crate::error::Error;
use crate::output;

/// Without the variable there is no subscriber, and an event costs one comparison.
pub fn start() -> Result<(), Error> {
    let Some(text) = env::var_os("HEDDLE_LOG").filter(|text| !text.is_empty()) else {
        return Ok(());
    };
    let text = text.to_string_lossy();
    let filter = parse_filter(&text).ok_or_else(|| {
        Error::bad_input(format!(
            "HEDDLE_LOG is `{text}`, which is no filter; give a level (off, error, warn, info, \
             debug or trace), or levels by module, as in `info,project=debug`"
        ))
    })?;
    let lines = fmt::layer().with_timer(time::uptime()).with_writer(|| Stderr);
    tracing_subscriber::registry().with(filter).with(lines).init();
    Ok(())
}

/// The parser of `Targets` takes any word for a module, so that a mistyped level would give an empty log.
fn parse_filter(text: &str) -> Option<Targets> {
    let is_module = |name: &str| {
        !name.is_empty() && name.chars().all(|it| it.is_ascii_alphanumeric() || "_:".contains(it))
    };
    let level =
        |name: &str| Some(name.trim()).filter(|it| !it.is_empty())?.parse::<LevelFilter>().ok();
    text.split(',').try_fold(Targets::new(), |filter, directive| match directive.split_once('=') {
        None => Some(filter.with_default(level(directive)?)),
        Some((module, name)) if is_module(module.trim()) => {
            Some(filter.with_target(module.trim(), level(name)?))
        }
        Some(_) => None,
    })
}

/// An event may hold the program's text, so it passes through `output`. Each comes in one write.
struct Stderr;

impl io::Write for Stderr {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        output::to_stderr(&String::from_utf8_lossy(line));
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
