//! How soon the default strategy reports the bugs of programs of the size of real tests.

use std::path::Path;

use crate::compare::{Subject, has_bug};
use crate::goals::at_most;
use crate::rows::rows;
use crate::tools::Tools;

const SEEDS: u16 = 5;
const GOAL_SECONDS: u32 = 10;

pub fn figure(tools: &Tools, folder: Option<&Path>, only: &[String]) -> Result<String, String> {
    let mut cases = match folder {
        Some(folder) => test_programs::cases_in(folder)?,
        None => test_programs::cases("scale")?,
    };
    cases.retain(has_bug);
    let subjects = tools.subjects(cases, only)?;
    let heading = format!("seconds to find, shrink and explain the bug, with seeds 1 to {SEEDS}");
    Ok(rows(&heading, &subjects, |subject| {
        let (mut row, mut worst) = (String::new(), 0.0);
        for seed in 1..=SEEDS {
            match seconds_to_report(tools, subject, seed) {
                Ok(seconds) => {
                    row += &format!("{seconds:>6.2} ");
                    worst = seconds.max(worst);
                }
                Err(cause) => {
                    row += &format!("seed {seed}: {cause} ");
                    worst = f64::INFINITY;
                    break;
                }
            }
        }
        Ok(row + &at_most(worst, GOAL_SECONDS.into()))
    }))
}

/// The run has no `--max-time`, under which Heddle could save time by explaining less.
fn seconds_to_report(tools: &Tools, subject: &Subject, seed: u16) -> Result<f64, String> {
    let seed = format!("--seed={seed}");
    let options: Vec<_> = subject.case.options.iter().chain([&seed]).map(String::as_str).collect();
    let (finished, result) =
        tools.check(subject, &options, tools.cpu_seconds.min(2 * GOAL_SECONDS))?;
    match result["violations"][0]["kind"].as_str() {
        Some(kind) if kind == subject.case.expect => Ok(finished.seconds),
        Some(kind) => Err(format!("the violation is \"{kind}\"")),
        None => Err(format!("the verdict is {}", result["verdict"])),
    }
}
