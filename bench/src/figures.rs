//! The figures that Heddle is held to.

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use crate::goals::{at_least, at_most, geometric_mean};
use crate::session::{Session, measure, search_of};
use crate::tools::Tool;
use crate::{proofs, sampling, savings, scale, scaling};

#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum Figure {
    /// Time to `verified` against JPF, as a geometric mean over six programs
    Proofs,
    /// The same over five programs that look like real code
    Realistic,
    /// The philosophers proved in the time that JPF needs for five
    Size,
    /// Transitions a second without reduction against JPF's
    Rate,
    /// The same against SPIN's
    Spin,
    /// What each reduction saves on each program
    Savings,
    /// A check of an empty main, with the cache warm, against java
    StartUp,
    /// A check of one thread against java -Xint
    Interpreter,
    /// Bytes for each stored state
    Memory,
    /// Transitions a second over many states against a tenth as many
    ManyStates,
    /// A long proof with two jobs against one
    TwoJobs,
    /// Transitions a second beside a large heap against a small one
    LargeHeap,
    /// States with ReentrantLocks against those with monitors
    Locks,
    /// Time to `verified` of auto against dfs, on the program where auto does worst
    Auto,
    /// States to a bug with each heuristic against dfs and bfs
    Heuristics,
    /// 100 tests that start no thread against JUnit's console launcher under java -Xint
    Suite,
    /// Whole executions for each CPU second against Fray's
    Sampling,
    /// A sampled execution against the same under heddle run
    SampledRun,
    /// Peak memory after a minute of sampling against that after five seconds
    SamplingMemory,
    /// Time to report each bug of test-programs/scale
    Scale,
    /// Time to a verdict on linearizability against Lincheck's model checker
    Lincheck,
}

#[derive(Args)]
#[group(skip)]
pub struct Options {
    /// How many states to store for the memory and many-states figures
    #[arg(long, value_name = "N", default_value_t = 20_000_000)]
    states: u64,
    /// Keep the sampling, sampled-run, sampling-memory, scale and lincheck figures to these programs
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    only: Vec<String>,
    /// The folder of programs for the scale figure [default: test-programs/scale]
    #[arg(long, value_name = "DIR")]
    cases: Option<PathBuf>,
    /// How long Fray runs before its executions count
    #[arg(long, value_name = "SECONDS", default_value_t = 40, value_parser = clap::value_parser!(u16).range(1..))]
    fray_warm_up: u16,
}

/// The rate of a shorter search is mostly noise.
const STEADY_SEARCH_SECONDS: f64 = 0.3;
/// Each thread of `LargeHeap` reads three entries, and the small catalogue has 100.
const MOST_SHOPPERS: u32 = 33;

impl Figure {
    /// Takes the measurements that the figure needs, and returns its line.
    pub fn compute(self, session: &mut Session, options: &Options) -> String {
        let Options { states, ref only, ref cases, fray_warm_up } = *options;
        let line = match self {
            Self::Proofs => proofs::toys(session),
            Self::Realistic => proofs::realistic(session),
            Self::Size => proofs::size(session),
            Self::Rate => proofs::rate(session),
            Self::Spin => crate::spin::figure(session),
            Self::Savings => savings::table(session),
            Self::StartUp => start_up(session),
            Self::Interpreter => interpreter(session),
            Self::Memory => scaling::memory(session, states),
            Self::ManyStates => scaling::many_states(session, states),
            Self::TwoJobs => scaling::two_jobs(session),
            Self::LargeHeap => large_heap(session),
            Self::Locks => locks(session),
            Self::Auto => auto(session),
            Self::Suite => crate::suite::figure(&session.tools),
            Self::Heuristics => crate::heuristics::figure(&session.tools),
            Self::Sampling => sampling::rate(session, only, fray_warm_up),
            Self::SampledRun => sampling::against_run(session, only),
            Self::SamplingMemory => sampling::memory(&session.tools, only),
            Self::Lincheck => crate::lincheck::figure(&session.tools, only),
            Self::Scale => scale::figure(&session.tools, cases.as_deref(), only),
        };
        let name = self.to_possible_value().expect("no figure is hidden");
        let line = line.unwrap_or_else(|cause| format!("not measured: {cause}"));
        format!("{:<12} {line}", name.get_name())
    }
}

fn start_up(session: &mut Session) -> Result<String, String> {
    let java = measure(session, Tool::Java, "EmptyMain")?.seconds;
    let ours = measure(session, Tool::Check, "EmptyMain")?.seconds;
    let ratio = ours / java;
    Ok(format!("{ours:.3} s, {ratio:.2}x the {java:.3} s of java {}", at_most(ratio, 1.0)))
}

fn interpreter(session: &mut Session) -> Result<String, String> {
    let hotspot = measure(session, Tool::Interpreter, "Interpreter")?.seconds;
    let check = measure(session, Tool::Check, "Interpreter")?.seconds / hotspot;
    let run = measure(session, Tool::Run, "Interpreter")?.seconds / hotspot;
    let goal = at_most(check, 1.5);
    Ok(format!("{check:.2}x the {hotspot:.3} s of java -Xint {goal}; `heddle run` takes {run:.2}x"))
}

fn large_heap(session: &mut Session) -> Result<String, String> {
    let mut search = |threads: u32, entries: u32| {
        measure(session, Tool::Dfs, &format!("LargeHeap {threads} {entries}")).map(search_of)
    };
    let mut threads = 3;
    while search(threads, 100)?.seconds < STEADY_SEARCH_SECONDS && threads < MOST_SHOPPERS {
        threads += 1;
    }
    let ratio = search(threads, 100_000)?.rate() / search(threads, 100)?.rate();
    let goal = at_least(ratio, 0.5);
    Ok(format!(
        "{ratio:.2}x the rate with 100,000 entries as with 100, on {threads} threads {goal}"
    ))
}

fn locks(session: &mut Session) -> Result<String, String> {
    let mut states = |name| measure(session, Tool::Dfs, name).map(|run| search_of(run).states);
    let (locks, monitors) = (states("LockedLedger")?, states("SynchronizedLedger")?);
    let ratio = locks as f64 / monitors as f64;
    Ok(format!(
        "{ratio:.2}x the states with ReentrantLocks ({locks}) as with monitors ({monitors})"
    ))
}

fn auto(session: &mut Session) -> Result<String, String> {
    let mut ratios = Vec::new();
    for name in session.program_names() {
        let dfs = measure(session, Tool::Dfs, &name)?.seconds;
        ratios.push((measure(session, Tool::Check, &name)?.seconds / dfs, name));
    }
    let mean = geometric_mean(&Vec::from_iter(ratios.iter().map(|it| it.0)));
    let (worst, name) = ratios.iter().max_by(|a, b| a.0.total_cmp(&b.0)).ok_or("no programs")?;
    let goal = at_most(*worst, 2.0);
    Ok(format!("{worst:.2}x the time of dfs on {name} {goal}; {mean:.2}x as a geometric mean"))
}
