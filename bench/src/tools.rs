//! How each tool is started, and how its answer is read.

use std::ffi::OsStr;
use std::path::PathBuf;
use std::process::Command;
use std::{env, fmt, fs};

use classpath::Jdk;
use serde_json::Value;
use test_programs::Case;

use crate::compare::Subject;
use crate::process::{self, Finished};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Tool {
    /// `heddle check`, to the verdict `verified`.
    Check,
    /// The same with `--strategy dfs`.
    Dfs,
    /// The same without these reductions, up to a limit of states.
    Without(&'static str),
    /// The same as `Check` with two jobs, on any cores.
    TwoJobs,
    /// `heddle check`, breadth first and without reduction, up to so many states.
    Store(u64),
    Run,
    Jpf,
    Java,
    /// `java -Xint`.
    Interpreter,
}

impl fmt::Display for Tool {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(match self {
            Self::Check => "heddle",
            Self::Dfs => "heddle dfs",
            Self::Without(reductions) => return write!(out, "without {reductions}"),
            Self::TwoJobs => "heddle x2",
            Self::Store(_) => "heddle bfs",
            Self::Run => "heddle run",
            Self::Jpf => "JPF",
            Self::Java => "java",
            Self::Interpreter => "java -Xint",
        })
    }
}

/// A main class, then its arguments.
pub type Program = Vec<String>;

#[derive(Clone, Copy, Debug)]
pub struct Measurement {
    pub seconds: f64,
    pub peak_bytes: u64,
    pub search: Option<Search>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Search {
    /// Over all passes.
    pub states: u64,
    /// In the last pass.
    pub stored_states: u64,
    pub transitions: u64,
    /// Without set-up, where the tool tells the two apart.
    pub seconds: f64,
}

impl Search {
    pub fn rate(&self) -> f64 {
        self.transitions as f64 / self.seconds
    }
}

pub struct Tools {
    pub heddle: PathBuf,
    pub jdk: Jdk,
    pub java: PathBuf,
    pub jpf: Option<Jpf>,
    pub classes: PathBuf,
    pub scratch: PathBuf,
    pub cpu_seconds: u32,
}

pub struct Jpf {
    java: PathBuf,
    jar: PathBuf,
}

impl Jpf {
    pub fn from_environment() -> Result<Option<Self>, String> {
        let file = |variable: &str, place: &str| {
            let home = env::var_os(variable).filter(|home| !home.is_empty())?;
            let file = PathBuf::from(home).join(place).canonicalize();
            Some(file.map_err(|error| format!("{variable} has no {place}: {error}")))
        };
        match (file("JPF_JAVA_HOME", "bin/java"), file("JPF_HOME", "build/RunJPF.jar")) {
            (Some(java), Some(jar)) => Ok(Some(Self { java: java?, jar: jar? })),
            (None, None) => Ok(None),
            _ => {
                Err("JPF needs both JPF_HOME and JPF_JAVA_HOME; --no-jpf leaves it out".to_owned())
            }
        }
    }
}

/// A search without a reduction is stopped here.
pub const MAX_UNREDUCED_STATES: u64 = 1_000_000;

const REPORT: &str = "report.json";

impl Tools {
    pub fn measure(&self, tool: Tool, program: &Program) -> Result<Measurement, String> {
        let mut command = self.command(tool, program)?;
        let mut run = || self.finish(&mut command, self.cpu_seconds);
        let finished = match tool {
            Tool::TwoJobs => process::unpinned(|| Ok(run()))
                .map_err(|error| format!("cannot give it every core: {error}"))?,
            _ => run(),
        };
        let Finished { status, ref output, seconds, peak_bytes, .. } = finished?;
        let reached_budget =
            matches!(tool, Tool::Store(_) | Tool::Without(_)) && status.code() == Some(3);
        if !status.success() && !reached_budget {
            return Err(format!("{status}: {}", output.lines().next().unwrap_or_default()));
        }
        let search = match tool {
            Tool::Check | Tool::Dfs | Tool::Without(_) | Tool::TwoJobs | Tool::Store(_) => {
                let json = fs::read(self.scratch.join(REPORT)).unwrap_or_default();
                Some(read_heddle(&json).ok_or("its JSON has no statistics")?)
            }
            Tool::Jpf => Some(read_jpf(output, seconds)?),
            Tool::Run | Tool::Java | Tool::Interpreter => None,
        };
        Ok(Measurement { seconds, peak_bytes, search })
    }

    /// Compiles the cases of one folder that `only` names, or all if it names none.
    pub fn subjects(&self, mut cases: Vec<Case>, only: &[String]) -> Result<Vec<Subject>, String> {
        cases.retain(|case| only.is_empty() || only.contains(&case.name));
        if cases.is_empty() {
            return Err("no program of its folder is chosen".to_owned());
        }
        Subject::compile(&self.jdk, &cases, &self.scratch)
    }

    /// Checks `subject` with one job. Returns the process, and the result in its JSON report.
    pub fn check(
        &self,
        subject: &Subject,
        options: &[&str],
        cpu_seconds: u32,
    ) -> Result<(Finished, Value), String> {
        let Subject { case, class_path } = subject;
        let words = [&["check", "--jobs", "1", "--json", REPORT], options].concat();
        let mut command = self.heddle_command(&words, class_path, &case.name);
        // An earlier report must not pass for this run's.
        let report = self.scratch.join(REPORT);
        let _ = fs::remove_file(&report);
        let finished = self.finish(command.args(&case.arguments), cpu_seconds)?;
        let document: Value = serde_json::from_slice(&fs::read(report).unwrap_or_default())
            .map_err(|_| format!("{}: {}", finished.status, finished.output.trim()))?;
        Ok((finished, document["results"][0].clone()))
    }

    /// The program's arguments can follow.
    pub fn heddle_command(&self, words: &[&str], class_path: &OsStr, main: &str) -> Command {
        let mut command = Command::new(&self.heddle);
        command.env("HEDDLE_CACHE_DIR", self.scratch.join("cache"));
        command.args(words).arg("--jdk").arg(self.jdk.home());
        command.arg("-cp").arg(class_path).args([main, "--"]);
        command
    }

    pub fn succeed(&self, command: &mut Command) -> Result<Finished, String> {
        let finished = self.finish(command, self.cpu_seconds)?;
        if !finished.status.success() {
            return Err(format!("{command:?} failed: {}", finished.output.trim()));
        }
        Ok(finished)
    }

    pub fn finish(&self, command: &mut Command, cpu_seconds: u32) -> Result<Finished, String> {
        let finished =
            process::run(command.current_dir(&self.scratch), cpu_seconds).map_err(|error| {
                format!("cannot start {}: {error}", command.get_program().display())
            })?;
        if finished.was_killed() {
            return Err(format!("killed after {:.0} s", finished.seconds));
        }
        Ok(finished)
    }

    fn command(&self, tool: Tool, program: &Program) -> Result<Command, String> {
        let heddle = |words: &str| {
            let words: Vec<_> = words.split(' ').collect();
            let mut command = self.heddle_command(&words, self.classes.as_os_str(), &program[0]);
            command.args(&program[1..]);
            command
        };
        let java = |options: &[&str]| {
            let mut command = Command::new(&self.java);
            command.args(options).args(["-ea", "-cp"]).arg(&self.classes).args(program);
            command
        };
        let check = format!("check --jobs 1 --seed 1 --json {REPORT}");
        Ok(match tool {
            Tool::Check => heddle(&check),
            Tool::Dfs => heddle(&format!("{check} --strategy dfs")),
            Tool::Without(reductions) => heddle(&format!(
                "{check} --strategy dfs --without {reductions} --max-states {MAX_UNREDUCED_STATES}"
            )),
            Tool::TwoJobs => heddle(&check.replace("--jobs 1", "--jobs 2")),
            Tool::Store(states) => {
                heddle(&format!("{check} --strategy bfs --no-reduction --max-states {states}"))
            }
            Tool::Run => heddle("run"),
            Tool::Jpf => {
                let jpf = self.jpf.as_ref().ok_or("JPF is not set up")?;
                let mut command = Command::new(&jpf.java);
                command.arg("-jar").arg(&jpf.jar);
                command.arg(format!("+classpath={}", self.classes.display())).args(program);
                command
            }
            Tool::Java => java(&[]),
            Tool::Interpreter => java(&["-Xint"]),
        })
    }
}

fn read_heddle(json: &[u8]) -> Option<Search> {
    let document: Value = serde_json::from_slice(json).ok()?;
    let stats = &document["results"][0]["stats"];
    Some(Search {
        states: stats["states"].as_u64()?,
        stored_states: stats["last_pass_states"].as_u64()?,
        transitions: stats["transitions"].as_u64()?,
        seconds: stats["search_seconds"].as_f64()?,
    })
}

/// JPF exits with 0 whatever it finds, so its text has to show that it proved the program.
fn read_jpf(output: &str, seconds: f64) -> Result<Search, String> {
    let statistic = |line: &str, key: &str| -> Option<u64> {
        let values = output.lines().find_map(|text| text.strip_prefix(line))?;
        values.trim().split(',').find_map(|value| value.strip_prefix(key))?.parse().ok()
    };
    if !output.contains("no errors detected") {
        let error =
            output.lines().find(|line| line.starts_with("error #") || line.contains("SEVERE"));
        return Err(error.unwrap_or("no verdict").to_owned());
    }
    match (statistic("states:", "new="), statistic("states:", "visited=")) {
        _ if statistic("search:", "constraints=") != Some(0) => {
            Err("a limit cut its search short".to_owned())
        }
        // Each transition leads to a new state or to a visited one.
        (Some(states), Some(visited)) => {
            Ok(Search { states, stored_states: states, transitions: states + visited, seconds })
        }
        _ => Err("it printed no statistics".to_owned()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PROOF: &str = "no errors detected\n\
        states:             new=129,visited=122,backtracked=251,end=3\n\
        search:             maxDepth=17,constraints=0\n";

    #[test]
    fn reads_the_statistics_of_jpf() {
        let search = Search { states: 129, stored_states: 129, transitions: 251, seconds: 2.0 };
        assert_eq!(read_jpf(PROOF, 2.0), Ok(search));
    }

    #[test]
    fn only_a_whole_search_of_jpf_counts() {
        assert!(read_jpf(&PROOF.replace("constraints=0", "constraints=1"), 2.0).is_err());
        let failed = PROOF.replace("no errors detected", "error #1: deadlock");
        assert_eq!(read_jpf(&failed, 2.0), Err("error #1: deadlock".to_owned()));
    }
}
