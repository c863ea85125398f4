//! Runs one strategy on one program, with one seed after another.

use std::path::{Path, PathBuf};
use std::process::Command;

use classpath::Jdk;
use serde_json::Value;
use tempfile::TempDir;

use super::{Measure, Subject};

/// The seed changes nothing for these, unless `--random-ties` is given.
const UNSEEDED: &str = "dfs bfs preemption-bound upor most-blocked interleaving coverage \
    structural goal fsm efsm user";

pub struct Trials {
    heddle: PathBuf,
    jdk: Jdk,
    scratch: TempDir,
    seeds: u16,
    states: u64,
    seconds: u32,
}

/// For each [`Measure`]. `None` stands for runs that did not find the bug.
#[derive(Clone, Copy, Debug, Default)]
pub struct Medians(pub [Option<u64>; 4]);

impl Medians {
    pub fn get(self, measure: Measure) -> Option<u64> {
        self.0[measure as usize]
    }
}

impl Trials {
    /// Builds Heddle unless a binary is given. A run that reaches `states` or `seconds` has failed.
    pub fn new(
        heddle: Option<&Path>,
        seeds: u16,
        states: u64,
        seconds: u32,
    ) -> Result<Self, String> {
        let jdk = Jdk::locate(None).map_err(|error| error.0)?;
        let heddle = crate::binary::find_heddle(heddle)?;
        let scratch =
            tempfile::tempdir().map_err(|error| format!("no temporary folder: {error}"))?;
        Ok(Self { heddle, jdk, scratch, seeds, states, seconds })
    }

    /// Compiles the programs that these files and folders name.
    pub fn subjects(&self, paths: &[PathBuf]) -> Result<Vec<Subject>, String> {
        super::programs::subjects(paths, &self.jdk, self.scratch.path())
    }

    pub fn medians(&self, subject: &Subject, strategy: &str) -> Result<Medians, String> {
        let mut words = strategy.split_whitespace();
        let is_unseeded = words.next().is_some_and(|name| UNSEEDED.split(' ').any(|it| it == name))
            && words.all(|word| word != "--random-ties");
        let seeds = if is_unseeded { 1 } else { self.seeds };
        let mut runs = Vec::new();
        for seed in 1..=seeds {
            runs.push(self.run(subject, strategy, seed)?);
            // Once most seeds have failed, the median has too.
            let failures = runs.iter().filter(|run| run.get(Measure::States).is_none()).count();
            if 2 * failures >= seeds.into() {
                break;
            }
        }
        Ok(Medians(std::array::from_fn(|index| median(runs.iter().map(|run| run.0[index])))))
    }

    /// The result in the JSON report of one run.
    pub fn result(&self, subject: &Subject, strategy: &str, seed: u16) -> Result<Value, String> {
        let Subject { case, class_path } = subject;
        let limits =
            format!("--seed {seed} --max-states {} --max-time {}", self.states, self.seconds);
        let mut command = Command::new(&self.heddle);
        // With --lcov, the result of a violation has coverage too.
        command.args(["check", "--jobs", "1", "--json", "-", "--lcov", "lcov.info", "--jdk"]);
        command.arg(self.jdk.home()).arg("-cp").arg(class_path).args(&case.options);
        command.args(limits.split(' ')).arg("--strategy").args(strategy.split_whitespace());
        command.arg(&case.name).arg("--").args(&case.arguments).current_dir(&self.scratch);
        let output = command.output().map_err(|error| format!("cannot start heddle: {error}"))?;
        let document: Value = serde_json::from_slice(&output.stdout).map_err(|_| {
            let complaint = String::from_utf8_lossy(&output.stderr);
            format!("{strategy} failed on {} with seed {seed}:\n{complaint}", case.name)
        })?;
        Ok(document["results"][0].clone())
    }

    fn run(&self, subject: &Subject, strategy: &str, seed: u16) -> Result<Medians, String> {
        // The length of the trace is to tell of the strategy.
        let result = self.result(subject, &format!("{strategy} --no-shrink"), seed)?;
        let steps = result["violations"][0]["steps"].as_u64();
        let branches = |key: &str| result["coverage"]["branches"][key].as_u64();
        Ok(Medians([
            steps.and(result["stats"]["states"].as_u64()),
            steps.and(result["stats"]["transitions"].as_u64()),
            steps,
            branches("total").zip(branches("covered")).map(|(total, covered)| total - covered),
        ]))
    }
}

/// A failure counts as worse than any number.
fn median(values: impl Iterator<Item = Option<u64>>) -> Option<u64> {
    let mut values: Vec<_> = values.collect();
    values.sort_by_key(|value| (value.is_none(), *value));
    values[values.len() / 2]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn failures_count_in_the_median() {
        assert_eq!(median([None, Some(9), Some(1)].into_iter()), Some(9));
        assert_eq!(median([None, Some(1), None].into_iter()), None);
    }
}
