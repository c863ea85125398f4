//! Runs generated programs on a real JVM. Whatever one does there, Heddle must have found too.

use std::collections::BTreeSet;
use std::fs;
use std::ops::Range;
use std::process::Command;

use classpath::Jdk;
use execution::{Semantics, Timeouts};
use tempfile::TempDir;
use test_programs::Case;

use crate::batch::Batch;
use crate::generate::generate;
use crate::java::{self, Waits};
use crate::syntax::{Family, Program};
use crate::variant::DEFAULT;

const SHAKER: &str = include_str!("../java/Shaker.java");

/// How often each program runs.
pub const RUNS: usize = 200;

/// A program that says any of these needs Heddle or a JVM of its own, or may never end.
const UNFIT: [&str; 17] = [
    "elapsed(",
    "(latch, 60)",
    "awaitSignal(50)",
    "(monitor0, 70)",
    "Verify.",
    "atomically(",
    "System.exit(",
    ".value",
    "getName(",
    "getId(",
    "rank(",
    "activeCount(",
    "getThreadGroup(",
    "flag0 = 1).start(",
    "setDaemon(",
    "onSpinWait(",
    "awaitRest(",
];

#[derive(Debug, Default)]
pub struct Tally {
    /// Those that have run, and of them those on executors.
    pub programs: u64,
    pub task_programs: u64,
    /// The outcomes that HotSpot has shown for them, and those that Heddle has.
    pub seen_outcomes: usize,
    pub possible_outcomes: usize,
    pub surprises: Vec<Surprise>,
}

/// What HotSpot has done, and Heddle has not.
#[derive(Debug)]
pub struct Surprise {
    pub seed: u64,
    pub complaint: String,
    pub source: String,
}

impl Tally {
    /// Runs, in one JVM, those programs of these seeds that Heddle finds free of violations and races.
    pub fn add(&mut self, seeds: Range<u64>, effort: u64) -> Result<(), String> {
        let (seeds, programs): (Vec<_>, Vec<_>) =
            seeds.filter_map(|seed| Some((seed, fit_for_hotspot(generate(seed))?))).unzip();
        let mut batch = Batch::compile(&programs, Waits::Brief, effort)?;
        let mut proved = Vec::new();
        for (index, seed) in seeds.iter().enumerate() {
            let answer = batch.check(index, &DEFAULT).map_err(|it| format!("seed {seed}: {it}"))?;
            proved.extend(answer.filter(|it| it.is_clean()).map(|it| (index, it.outcomes)));
        }
        let findings = shake(proved.iter().map(|&(index, _)| (index, &programs[index])))?;
        for (index, outcomes) in proved {
            let name = format!("Program{index} ");
            let seen: BTreeSet<_> =
                findings.lines().filter_map(|it| it.strip_prefix(&name)).collect();
            let possible: Vec<_> =
                outcomes.iter().map(|it| format!("prints {}", it.replace('\n', " "))).collect();
            self.programs += 1;
            self.task_programs += u64::from(programs[index].family == Family::Tasks);
            self.seen_outcomes += seen.len();
            self.possible_outcomes += possible.len();
            let beyond: Vec<_> =
                seen.into_iter().filter(|it| !possible.iter().any(|own| own == it)).collect();
            if !beyond.is_empty() {
                let complaint = format!("on HotSpot it {}", beyond.join("and "));
                let source = java::source(&programs[index..=index], Waits::Brief);
                let source =
                    format!("// {complaint}\n// {:?}\n{source}", programs[index].semantics);
                self.surprises.push(Surprise { seed: seeds[index], complaint, source });
            }
        }
        Ok(())
    }
}

/// The program under the rules that cover a real run of it.
fn fit_for_hotspot(program: Program) -> Option<Program> {
    let text = java::members(&program);
    // A brief wait can expire at any moment there.
    let timeouts = if text.contains("LONG") { Timeouts::Any } else { Timeouts::Last };
    let semantics = Semantics { timeouts, ..Semantics::default() };
    (!UNFIT.iter().any(|it| text.contains(it))).then_some(Program { semantics, ..program })
}

/// The output of `java/Shaker.java`.
fn shake<'a>(
    programs: impl Iterator<Item = (usize, &'a Program)> + Clone,
) -> Result<String, String> {
    let jdk = Jdk::locate(None).map_err(|error| error.0)?;
    let folder = TempDir::new().map_err(|error| error.to_string())?;
    let sources = [("World", java::shaken_source(programs.clone())), ("Shaker", SHAKER.to_owned())];
    let cases = sources.into_iter().map(|(name, text)| {
        let source = folder.path().join(format!("{name}.java"));
        fs::write(&source, &text).map_err(|error| error.to_string())?;
        Ok(Case { source, text, ..Case::default() })
    });
    let cases = cases.collect::<Result<Vec<_>, String>>()?;
    let classes = test_programs::compile(&jdk, &cases, None, folder.path())?;

    let mut java = Command::new(jdk.tool("java").map_err(|error| error.0)?);
    java.arg("-cp").arg(classes).args(["Shaker", &RUNS.to_string()]);
    java.args(programs.map(|(index, _)| format!("Program{index}")));
    let output = java.output().map_err(|error| format!("cannot run java: {error}"))?;
    if !output.status.success() {
        return Err(format!("HotSpot fails: {}", String::from_utf8_lossy(&output.stderr)));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
