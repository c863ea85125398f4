//! `heddle dap`: a trace in an editor.

use std::io;
use std::path::PathBuf;

use debugger::dap::{self, Launch, Loaded};

use super::replay;
use crate::error::Error;
use crate::exit::Exit;
use crate::options::Replay;

/// `trace` serves a launch configuration that names none.
pub fn dap(trace: Option<PathBuf>) -> Result<Exit, Error> {
    let load = &mut |launch: &Launch| load(launch, trace.as_ref()).map_err(|it| it.to_string());
    dap::serve(io::stdin().lock(), io::stdout().lock(), load).map_err(|error| {
        Error::bad_input(format!(
            "the Debug Adapter Protocol broke off: {error}; `heddle dap` is for an editor to start, \
             and `heddle replay --step` for a terminal"
        ))
    })?;
    Ok(Exit::Success)
}

fn load(launch: &Launch, default: Option<&PathBuf>) -> Result<Loaded, Error> {
    let missing =
        || Error::bad_input("the launch configuration needs `trace`, a file in heddle-out");
    let options = Replay {
        trace: launch.trace.as_ref().or(default).ok_or_else(missing)?.clone(),
        class_path: launch.class_path.clone(),
        source_path: launch.source_path.clone(),
        encoding: None,
        jdk: launch.jdk.clone(),
        json: None,
        html: None,
        step: true,
    };
    let replay::Finished { mut outcome, concluded, .. } = replay::run(&options)?;
    let report = match concluded {
        Ok(()) => report::text::render(&outcome).to_string(),
        Err(error) => format!("{error}\n"),
    };
    let headline = report.lines().next().unwrap_or_default().to_owned();
    Ok(Loaded {
        recording: outcome.recordings.remove(0),
        sources: outcome.sources,
        report,
        headline,
    })
}
