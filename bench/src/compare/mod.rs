//! Compares strategies on programs with a bug, and prints tables in Markdown.

mod programs;
mod table;
mod trial;

use std::path::PathBuf;
use std::sync::{Mutex, OnceLock};
use std::thread;

use clap::{Args, ValueEnum, value_parser};

pub use programs::{Subject, has_bug};
use table::Table;
pub use trial::{Medians, Trials};

#[derive(Args)]
pub struct Options {
    /// Java files with a header as in test-programs, or folders, of which those with a bug count
    #[arg(required = true, value_name = "PROGRAM")]
    programs: Vec<PathBuf>,
    /// A strategy with any options, such as 'efsm --beam 50' [default: all but auto]
    #[arg(long = "strategy", value_name = "NAME", value_delimiter = ',')]
    strategies: Vec<String>,
    /// What to print a table of
    #[arg(
        long = "measure",
        value_name = "NAME",
        value_delimiter = ',',
        default_value = "states,trace,coverage"
    )]
    measures: Vec<Measure>,
    /// How many seeds to try; the median counts
    #[arg(long, value_name = "N", default_value_t = 21, value_parser = value_parser!(u16).range(1..))]
    seeds: u16,
    /// The states after which a run has failed
    #[arg(long, value_name = "N", default_value_t = 100_000)]
    states: u64,
    /// The time after which a run has failed
    #[arg(long, value_name = "SECONDS", default_value_t = 60)]
    limit: u32,
    /// How many programs to work on at once
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..))]
    jobs: u16,
    /// The binary to measure [default: a release build of this workspace]
    #[arg(long, value_name = "FILE")]
    heddle: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Measure {
    /// States to the first error
    States,
    /// Transitions to the first error, which is nearer to the time
    Transitions,
    /// The steps of the trace
    Trace,
    /// The branches not covered when the search ends
    Coverage,
}

/// Every strategy on its own, and the two variants that `auto` runs.
const STRATEGIES: &str = "dfs,bfs,random-dfs,random-walk,enhanced-walk,bitstate,pct,pos,surw,sampling,\
    preemption-bound,upor,most-blocked,interleaving,interleaving --discrepancies,coverage,\
    coverage --discrepancies,structural,goal,fsm,efsm,race-guided,user";

pub fn compare(options: &Options) -> Result<(), String> {
    let strategies: Vec<&str> = match &options.strategies[..] {
        [] => STRATEGIES.split(',').collect(),
        chosen => chosen.iter().map(String::as_str).collect(),
    };
    let trials =
        Trials::new(options.heddle.as_deref(), options.seeds, options.states, options.limit)?;
    let subjects = trials.subjects(&options.programs)?;
    let rows = map_in_parallel(&subjects, options.jobs, |subject| {
        eprintln!("{}", subject.case.name);
        let cells = strategies.iter().map(|strategy| trials.medians(subject, strategy));
        Ok((subject.case.name.clone(), cells.collect::<Result<_, String>>()?))
    });
    let rows = rows.into_iter().collect::<Result<Vec<_>, String>>()?;
    let table = Table { strategies: &strategies, rows: &rows };
    println!("{}", table.summary(&options.measures));
    options.measures.iter().for_each(|&measure| println!("{}", table.of(measure)));
    Ok(())
}

fn map_in_parallel<T: Sync, U: Send + Sync>(
    items: &[T],
    jobs: u16,
    map: impl Fn(&T) -> U + Sync,
) -> Vec<U> {
    let results: Vec<_> = items.iter().map(|_| OnceLock::new()).collect();
    let queue = Mutex::new(items.iter().zip(&results));
    let next = || queue.lock().ok()?.next();
    thread::scope(|scope| {
        for _ in 0..jobs {
            scope.spawn(|| {
                while let Some((item, result)) = next() {
                    result.get_or_init(|| map(item));
                }
            });
        }
    });
    results.into_iter().filter_map(OnceLock::into_inner).collect()
}
