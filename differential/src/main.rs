//! Compares the reductions on the programs of a range of seeds.

use std::fs;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use heddle_differential::{MAIN_CLASS, Tally};

/// The programs that share a call of javac.
const BATCH: u64 = 25;

/// Checks generated programs with each reduction, on the JDK of JAVA_HOME, and compares the answers
#[derive(Parser)]
struct Options {
    /// The first seed
    first: u64,
    /// How many programs
    #[arg(default_value_t = 1)]
    count: u64,
    /// Where a program with a disagreement goes, in a folder named after its seed
    #[arg(long, value_name = "DIR", default_value = "target/disagreements")]
    out: PathBuf,
    /// Keep such a program as it was generated
    #[arg(long)]
    no_shrink: bool,
}

fn main() -> ExitCode {
    match run(&Options::parse()) {
        Ok(disagreements) => ExitCode::from(u8::from(disagreements > 0)),
        Err(message) => {
            eprintln!("error: {message}");
            ExitCode::from(2)
        }
    }
}

/// Returns the number of disagreements.
fn run(options: &Options) -> Result<usize, String> {
    let (mut tally, end) = (Tally::default(), options.first.saturating_add(options.count));
    for first in (options.first..end).step_by(BATCH as usize) {
        let known = tally.disagreements.len();
        tally.add(first..end.min(first.saturating_add(BATCH)))?;
        for disagreement in &tally.disagreements[known..] {
            println!("{disagreement}");
            let folder = options.out.join(disagreement.seed.to_string());
            let file = folder.join(format!("{MAIN_CLASS}.java"));
            let source = disagreement.source(!options.no_shrink)?;
            let written = fs::create_dir_all(folder).and_then(|()| fs::write(&file, source));
            written.map_err(|error| format!("cannot write {}: {error}", file.display()))?;
            println!("    see {}", file.display());
        }
        println!("{} programs, {} disagreements", tally.programs, tally.disagreements.len());
    }
    for (name, agreements) in &tally.agreements {
        println!("{agreements:>8} agree: {name}");
    }
    Ok(tally.disagreements.len())
}
