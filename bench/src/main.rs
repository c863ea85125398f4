//! Measures Heddle on `test-programs`, beside Java PathFinder, Fray and HotSpot's interpreter.

#![forbid(unsafe_code)]

mod binary;
mod compare;
mod cost;
mod figures;
mod fray;
mod goals;
mod heuristics;
mod lincheck;
mod process;
mod proofs;
mod rows;
mod sampling;
mod savings;
mod scale;
mod scaling;
mod session;
mod shrinking;
mod spin;
mod suite;
mod tools;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand, ValueEnum};
use classpath::Jdk;

use binary::find_heddle;
use figures::Figure;
use session::Session;
use tools::{Jpf, Tool, Tools};

/// Measures Heddle on one core.
///
/// JPF runs beside it when JPF_HOME names a built jpf-core and JPF_JAVA_HOME a JDK 11,
/// and Fray when FRAY names its launcher.
/// With neither --program nor --figure, everything is measured.
#[derive(Parser)]
#[command(args_conflicts_with_subcommands = true)]
struct Options {
    #[command(subcommand)]
    task: Option<Task>,
    /// Measure this program of test-programs/bench; 'FilterLock 4' also sets its arguments
    #[arg(long = "program", value_name = "NAME", value_delimiter = ',')]
    programs: Vec<String>,
    /// Compute this figure
    #[arg(long = "figure", value_name = "NAME", value_delimiter = ',')]
    figures: Vec<Figure>,
    /// Leave JPF out
    #[arg(long)]
    no_jpf: bool,
    /// The binary to measure [default: a release build of this workspace]
    #[arg(long, value_name = "FILE")]
    heddle: Option<PathBuf>,
    /// How often to repeat a short run; the median counts
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(u16).range(1..))]
    runs: u16,
    /// The processor time after which a run is stopped
    #[arg(long, value_name = "SECONDS", default_value_t = 600)]
    limit: u32,
    #[command(flatten)]
    for_figures: figures::Options,
}

#[derive(Subcommand)]
enum Task {
    /// Compare strategies on programs with a bug
    Compare(compare::Options),
    /// Count the preemptions of shrunk traces
    Shrinking(shrinking::Options),
}

fn main() -> ExitCode {
    let mut options = Options::parse();
    let succeeded = match options.task.take() {
        Some(Task::Compare(options)) => compare::compare(&options).map(|()| true),
        Some(Task::Shrinking(options)) => shrinking::measure(&options),
        None => benchmark(options),
    };
    match succeeded {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(message) => {
            eprintln!("error: {message}");
            ExitCode::from(2)
        }
    }
}

/// Returns whether every run of Heddle gave its answer.
fn benchmark(mut options: Options) -> Result<bool, String> {
    let cases = test_programs::cases("bench")?;
    if options.programs.is_empty() && options.figures.is_empty() {
        options.programs = cases.iter().map(|case| case.name.clone()).collect();
        options.figures = Figure::value_variants().to_vec();
        // It takes minutes, and is run only by name.
        options.figures.retain(|it| !matches!(it, Figure::Lincheck));
    }
    let jdk = Jdk::locate(None).map_err(|error| error.0)?;
    let scratch = tempfile::tempdir().map_err(|error| format!("no temporary folder: {error}"))?;
    let tools = Tools {
        jpf: if options.no_jpf { None } else { Jpf::from_environment()? },
        heddle: find_heddle(options.heddle.as_deref())?,
        java: jdk.tool("java").map_err(|error| error.0)?,
        // Every tool gets the same class files, and JPF reads none newer than Java 11's.
        classes: test_programs::compile(&jdk, &cases, Some(8), scratch.path())?,
        scratch: scratch.path().to_owned(),
        cpu_seconds: options.limit,
        jdk,
    };
    let version = tools.jdk.version().to_owned();
    let mut session = Session::new(tools, cases, options.runs.into());
    let programs: Vec<_> =
        options.programs.iter().map(|words| session.program(words)).collect::<Result<_, _>>()?;

    // This run fills the cache. If it fails, so will those that count.
    let _ = session.tools.measure(Tool::Check, &session.program("EmptyMain")?);

    match process::pin_to_one_core() {
        Some(core) => println!("JDK {version}, pinned to core {core}\n"),
        None => println!("JDK {version}, on any core: this system cannot pin a process\n"),
    }
    session::print_heading();
    for program in &programs {
        // A failure shows in its row.
        let _ = session.measure(Tool::Check, program);
        if session.has_jpf() {
            let _ = session.measure(Tool::Jpf, program);
        }
    }
    let lines: Vec<_> = options
        .figures
        .iter()
        .map(|figure| figure.compute(&mut session, &options.for_figures))
        .collect();
    if !lines.is_empty() {
        println!("\n{}", lines.join("\n"));
    }
    Ok(!session.heddle_failed())
}
