//! Replays a schedule line by line, for the debugger and the page.

use classpath::Jdk;
use execution::Semantics;
use explain::inspect::Recording;
use explain::{Replayed, inspect};
use project::{Launcher, Setting};
use report::{MAX_STEPS_IN_HTML, Outcome};
use trace::Schedule;
use vm::Failure;

use crate::error::Error;

/// See [`inspect::record`].
pub fn record(
    launcher: &Launcher,
    semantics: Semantics,
    schedule: &Schedule,
    max_steps: u64,
) -> Result<(Recording, Result<Replayed, Failure>), Error> {
    let launch = || Ok(launcher.launch_again()?);
    inspect::record(&launch, runtime_stubs::library(), semantics, schedule, max_steps)
}

/// Replays each violation of a search for the page. One that fails costs only its schedule.
pub fn record_violations(outcome: &mut Outcome, setting: &Setting) {
    if outcome.violations.is_empty() {
        return;
    }
    let mut record_all = || {
        let (_, launcher) = setting.launch(Jdk::locate(Some(&setting.jdk.home))?)?;
        for found in outcome.violations.iter().filter(|it| it.violation.has_trace()) {
            let schedule = &found.violation.schedule;
            let (recording, _) = record(&launcher, setting.options, schedule, MAX_STEPS_IN_HTML)?;
            outcome.recordings.push(recording);
        }
        Ok::<_, Error>(())
    };
    if let Err(error) = record_all() {
        outcome.notes.push(format!("the HTML report lacks a schedule: {error}"));
    }
}
