//! Compares the reductions, or Heddle and HotSpot, on the programs of a range of seeds.

use std::io::Write;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{fmt, fs, io};

use clap::Parser;
use heddle_differential::sequential::Comparison;
use heddle_differential::{MAIN_CLASS, Tally, hotspot, litmus};

/// The programs that share a call of javac.
const BATCH: u64 = 100;
const HOTSPOT_BATCH: u64 = 400;
const LITMUS_BATCH: u64 = 500;
const SEQUENTIAL_BATCH: u64 = 200;

/// Checks generated programs with each reduction, on the JDK of JAVA_HOME, and compares the answers
#[derive(Parser)]
struct Options {
    /// The first seed
    first: u64,
    /// How many programs
    #[arg(default_value_t = 1)]
    count: u64,
    /// Generate programs with one thread instead, and compare this build of Heddle with java
    #[arg(long, value_name = "HEDDLE")]
    sequential: Option<PathBuf>,
    /// Run each program many times on java instead, and look for its outcomes among Heddle's
    #[arg(long, conflicts_with = "sequential")]
    hotspot: bool,
    /// Generate litmus programs instead, and compare their outcomes with an axiomatic memory model
    #[arg(long, conflicts_with_all = ["sequential", "hotspot", "against", "effort"])]
    litmus: bool,
    /// Compare only the way to check that has this name in the summary; may be repeated
    #[arg(long, value_name = "NAME", conflicts_with_all = ["sequential", "hotspot"])]
    against: Vec<String>,
    /// Give a check up only after N times as many states, so that larger programs are compared too
    #[arg(long, value_name = "N", default_value_t = 1, conflicts_with = "sequential")]
    effort: u64,
    /// Where a program with a disagreement goes, in a folder named after its seed
    #[arg(long, value_name = "DIR", default_value = "target/disagreements")]
    out: PathBuf,
    /// Keep such a program as it was generated
    #[arg(long)]
    no_shrink: bool,
}

fn main() -> ExitCode {
    let options = Options::parse();
    let disagreements = match &options.sequential {
        Some(heddle) => compare_with_java(&options, heddle),
        None if options.hotspot => run_on_hotspot(&options),
        None if options.litmus => compare_with_axioms(&options),
        None => compare_reductions(&options),
    };
    match disagreements {
        Ok(count) => ExitCode::from(u8::from(count > 0)),
        Err(message) => {
            eprintln!("error: {message}");
            ExitCode::from(2)
        }
    }
}

/// Returns the number of disagreements.
fn compare_reductions(options: &Options) -> Result<usize, String> {
    let mut tally = Tally::new(options.effort).against(&options.against)?;
    for seeds in options.batches(BATCH) {
        let known = tally.disagreements.len();
        tally.add(seeds)?;
        for disagreement in &tally.disagreements[known..] {
            say(format_args!("{disagreement}"))?;
            options.keep(disagreement.seed, &disagreement.source(!options.no_shrink)?)?;
        }
        say(format_args!(
            "{} programs, {} disagreements",
            tally.programs,
            tally.disagreements.len()
        ))?;
    }
    for (name, agreements) in &tally.agreements {
        say(format_args!("{agreements:>8} agree: {name}"))?;
    }
    say(format_args!("{:>8} of those compared are on executors", tally.task_programs))?;
    for (name, programs) in &tally.uses {
        say(format_args!("{programs:>8} rely on {name}"))?;
    }
    Ok(tally.disagreements.len())
}

/// Returns the number of disagreements.
fn run_on_hotspot(options: &Options) -> Result<usize, String> {
    let mut tally = hotspot::Tally::default();
    for seeds in options.batches(HOTSPOT_BATCH) {
        let known = tally.surprises.len();
        tally.add(seeds, options.effort)?;
        for surprise in &tally.surprises[known..] {
            say(format_args!("seed {}: {}", surprise.seed, surprise.complaint))?;
            options.keep(surprise.seed, &surprise.source)?;
        }
        say(format_args!(
            "{} programs ({} on executors) have run {} times each, and shown {} of their {} outcomes; \
             {} disagreements",
            tally.programs,
            tally.task_programs,
            hotspot::RUNS,
            tally.seen_outcomes,
            tally.possible_outcomes,
            tally.surprises.len()
        ))?;
    }
    Ok(tally.surprises.len())
}

/// Returns the number of disagreements.
fn compare_with_axioms(options: &Options) -> Result<usize, String> {
    let mut tally = litmus::Tally::default();
    for seeds in options.batches(LITMUS_BATCH) {
        let known = tally.disagreements.len();
        tally.add(seeds)?;
        for disagreement in &tally.disagreements[known..] {
            say(format_args!("seed {}: {}", disagreement.seed, disagreement.complaint))?;
            options.keep(disagreement.seed, &disagreement.source)?;
        }
        let (programs, count) = (tally.programs, tally.disagreements.len());
        say(format_args!("{programs} programs, {count} disagreements"))?;
    }
    for (way, agreements) in &tally.agreements {
        say(format_args!("{agreements:>8} agree: {way}"))?;
    }
    say(format_args!("{:>8} have only one right set of outcomes", tally.exact))?;
    say(format_args!("{:>8} have a further outcome with load buffering", tally.load_buffering))?;
    say(format_args!(
        "{:>8} are incomplete although no outcome is missing",
        tally.needlessly_incomplete
    ))?;
    Ok(tally.disagreements.len())
}

/// Returns the number of disagreements.
fn compare_with_java(options: &Options, heddle: &Path) -> Result<usize, String> {
    let (mut comparison, mut count) = (Comparison::new(heddle)?, 0);
    for seeds in options.batches(SEQUENTIAL_BATCH) {
        for disagreement in comparison.add(seeds.clone())? {
            say(format_args!("{disagreement}"))?;
            let source = comparison.source(&disagreement, !options.no_shrink)?;
            options.keep(disagreement.seed, &source)?;
            count += 1;
        }
        say(format_args!("{} programs, {count} disagreements", seeds.end - options.first))?;
    }
    for (way, agreements) in &comparison.agreements {
        say(format_args!("{agreements:>8} agree: {way}"))?;
    }
    Ok(count)
}

fn say(line: fmt::Arguments<'_>) -> Result<(), String> {
    writeln!(io::stdout(), "{line}").map_err(|error| format!("cannot write the output: {error}"))
}

impl Options {
    fn batches(&self, size: u64) -> impl Iterator<Item = Range<u64>> {
        let end = self.first.saturating_add(self.count);
        let firsts = (self.first..end).step_by(size as usize);
        firsts.map(move |first| first..end.min(first.saturating_add(size)))
    }

    fn keep(&self, seed: u64, source: &str) -> Result<(), String> {
        let folder = self.out.join(seed.to_string());
        let file = folder.join(format!("{MAIN_CLASS}.java"));
        let written = fs::create_dir_all(folder).and_then(|()| fs::write(&file, source));
        written.map_err(|error| format!("cannot write {}: {error}", file.display()))?;
        say(format_args!("    see {}", file.display()))?;
        Ok(())
    }
}
