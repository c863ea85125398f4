//! `heddle replay`: one recorded schedule.

use std::io::{self, BufRead, IsTerminal};
use std::path::Path;
use std::time::Instant;

use checker::Booted;
use classpath::Jdk;
use debugger::terminal::{self, Terminal};
use explain::Replayed;
use explain::inspect::Room;
use project::{RecordedJdk, Setting};
use report::{Ending, Found, MAX_STEPS_IN_HTML, Outcome, Styled};
use trace::Divergence;
use vm::Failure;

use crate::destination::Destination;
use crate::error::Error;
use crate::exit::Exit;
use crate::options::{Replay, ReportOptions, paths, warn_if_new};
use crate::trace::{Finding, Trace};
use crate::{host, output};

pub(super) struct Finished {
    pub outcome: Outcome,
    /// An error if the trace no longer fits. The outcome has the recording up to there.
    pub concluded: Result<(), Error>,
    destination: Destination,
}

pub fn replay(options: Replay) -> Result<Exit, Error> {
    let Finished { mut outcome, concluded, destination } = run(&options)?;
    let exit = concluded.and_then(|()| destination.publish(&mut outcome));
    if !options.step {
        return exit;
    }
    // The way up to where a trace no longer fits is worth stepping through too.
    let exit = exit.inspect_err(output::print_error).unwrap_or(Exit::BadInput);
    let has_mistake =
        terminal::run(&outcome.recordings[0], &outcome.sources, &mut StandardStreams)?;
    Ok(if has_mistake { Exit::BadInput } else { exit })
}

/// Replays, and prints nothing.
pub(super) fn run(options: &Replay) -> Result<Finished, Error> {
    let started = Instant::now();
    let mut trace = Trace::read(&options.trace)?;
    let moved = trace.follow_move(&options.trace);
    let Trace { violation: recorded, mut setting, schedule, .. } = trace;
    let semantics = setting.options;
    if let Some(class_path) = &options.class_path {
        paths::check_class_path(class_path)?;
        setting.program.class_path = classpath::expand(class_path);
    }
    if let Some(source_path) = &options.source_path {
        paths::check_source_path(source_path);
        setting.program.source_path = classpath::expand(source_path);
    }
    if let Some(encoding) = &options.encoding {
        setting.program.encoding = encoding.clone();
    }
    let Setting { jdk: recorded_jdk, test, .. } = &setting;
    let jdk = warn_if_new(locate_jdk(options.jdk.as_deref(), recorded_jdk)?);
    let reports = ReportOptions {
        json: options.json.clone(),
        html: options.html.clone(),
        ..Default::default()
    };
    let destination =
        Destination::prepare(&reports, &[options.trace.clone(), jdk.home().to_owned()])?;
    let (launch, _launcher) = setting.launch(jdk)?;

    let mut outcome =
        Outcome::new(test.as_ref().unwrap_or(&launch.main_class), launch.jdk.version(), semantics);
    outcome.sources = setting.sources();
    if let Some(moved) = moved {
        let (from, to) = (moved.from.display(), moved.to.display());
        outcome.notes.push(format!("the trace was recorded in {from}, and is replayed in {to}"));
    }
    if launch.jdk.version() != recorded_jdk.version {
        let (then, now) = (&recorded_jdk.version, launch.jdk.version());
        outcome.notes.push(format!("the trace was recorded on JDK {then}, and this is JDK {now}"));
    }
    if let Some(directory) = &setting.working_directory
        && let Err(error) = setting.real_working_directory()
    {
        let directory = directory.display();
        outcome.notes.push(format!("cannot enter {directory}, where the check ran: {error}"));
    }

    tracing::info!(trace = ?options.trace, steps = schedule.step_count(), "replaying");
    let replayed = if options.step || options.html.is_some() {
        let steps = if options.html.is_some() { MAX_STEPS_IN_HTML } else { debugger::MAX_STEPS };
        let bytes = host::memory_budget(None).try_into().unwrap_or(usize::MAX) / 2;
        let mut booted = Booted::new(launch, runtime_stubs::library())?;
        let (recording, replayed) =
            booted.record(semantics, &schedule, Room { steps, bytes }, None)?;
        outcome.recordings.push(recording);
        replayed
    } else {
        explain::replay(launch, runtime_stubs::library(), semantics, &schedule)
    };
    let concluded =
        conclude(&mut outcome, replayed, &options.trace, recorded, schedule.step_count());
    outcome.seconds = started.elapsed().as_secs_f64();
    Ok(Finished { outcome, concluded, destination })
}

fn conclude(
    outcome: &mut Outcome,
    replayed: Result<Replayed, Failure>,
    trace: &Path,
    recorded: Option<Finding>,
    steps: usize,
) -> Result<(), Error> {
    match replayed {
        Ok(Replayed::Passed) => {}
        Ok(Replayed::Violation(violation)) => {
            if let Some(Finding { kind, message }) =
                recorded.filter(|it| *it != Finding::from(&*violation))
            {
                outcome
                    .notes
                    .push(format!("the trace recorded another violation: {kind}: {message}"));
            }
            let trace = Some(trace.to_owned());
            outcome.violations.push(Found { violation: *violation, strategy: None, trace });
        }
        Ok(Replayed::Diverged(Divergence { step, reason })) => {
            let notes: String =
                outcome.notes.iter().map(|note| format!("\nnote: {note}")).collect();
            return Err(Error::bad_input(format!(
                "{} no longer fits the program: at step {step} of {steps}, {reason}{notes}\n\
                 `heddle check` searches the program as it is now.",
                trace.display()
            )));
        }
        Err(Failure::Unsupported(reason)) => outcome.ending = Ending::Unsupported(reason),
        Err(Failure::Incomplete(reason)) => outcome.ending = Ending::Incomplete(reason),
        Err(bad_input) => return Err(bad_input.into()),
    }
    Ok(())
}

/// A trace may come from another machine, so the default JDK stands in for one that is gone.
fn locate_jdk(explicit: Option<&Path>, recorded: &RecordedJdk) -> Result<Jdk, Error> {
    if explicit.is_some() {
        return Ok(Jdk::locate(explicit)?);
    }
    Jdk::locate(Some(&recorded.home)).or_else(|_| Jdk::locate(None)).map_err(|error| {
        let (version, home) = (&recorded.version, recorded.home.display());
        Error::bad_input(format!("the trace's JDK {version} is no longer at {home}, and {error}"))
    })
}

struct StandardStreams;

impl Terminal for StandardStreams {
    type Error = Error;

    fn is_script(&self) -> bool {
        !io::stdin().is_terminal()
    }

    fn read_line(&mut self) -> Result<Option<Vec<u8>>, Error> {
        let line = io::stdin().lock().split(b'\n').next().transpose();
        line.map_err(|error| Error::bad_input(format!("cannot read a command: {error}")))
    }

    fn show(&mut self, text: impl Into<Styled>) -> Result<(), Error> {
        output::to_stdout(text)
    }

    fn complain(&mut self, mistake: &str) {
        output::print_error(&Error::bad_input(mistake));
    }
}
