//! Sets the shrunk trace of a random walk against the fewest preemptions that the bug needs.

use std::path::PathBuf;

use clap::Args;

use crate::compare::Trials;

#[derive(Args)]
pub struct Options {
    /// Java files with a header as in test-programs, or folders, of which those with a bug count
    #[arg(required = true, value_name = "PROGRAM")]
    programs: Vec<PathBuf>,
    /// The seed of the walks
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u16,
    /// The time after which a run has failed
    #[arg(long, value_name = "SECONDS", default_value_t = 60)]
    limit: u32,
    /// The binary to measure [default: a release build of this workspace]
    #[arg(long, value_name = "FILE")]
    heddle: Option<PathBuf>,
}

/// Returns whether the shrunk walk does as well in nine cases of ten.
pub fn measure(options: &Options) -> Result<bool, String> {
    let trials = Trials::new(options.heddle.as_deref(), 1, u64::MAX, options.limit)?;
    println!(
        "| Program | `preemption-bound` | `random-walk` | shrunk |\n| --- | --: | --: | --: |"
    );
    let (mut solved, mut as_good) = (0, 0);
    for subject in trials.subjects(&options.programs)? {
        let preemptions = |strategy| {
            let result = trials.result(&subject, strategy, options.seed)?;
            Ok::<_, String>(result["violations"][0]["preemptions"].as_u64())
        };
        let Some(needed) = preemptions("preemption-bound --no-shrink")? else { continue };
        let Some(found) = preemptions("random-walk --no-shrink")? else { continue };
        let Some(shrunk) = preemptions("random-walk")? else { continue };
        println!("| {} | {needed} | {found} | {shrunk} |", subject.case.name);
        solved += 1;
        as_good += u32::from(shrunk <= needed);
    }
    println!(
        "\nThe shrunk walk needs no more preemptions in {as_good} of the {solved} that both solve."
    );
    Ok(solved > 0 && 10 * as_good >= 9 * solved)
}
