//! Compares Heddle with HotSpot on programs that share one call of javac, and one of `java`.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use classpath::Jdk;
use serde_json::{Value, json};
use tempfile::TempDir;
use test_programs::Case;
use wait_timeout::ChildExt;

const SUPPORT: &str = include_str!("../../java/sequential/Support.java");
const REFEREE: &str = include_str!("../../java/sequential/Referee.java");

/// Only there to turn a hang into a disagreement.
const PATIENCE: Duration = Duration::from_secs(120);

/// Which of Heddle's commands a program is given to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Way {
    Run,
    Check,
}

pub struct Batch<'a> {
    heddle: &'a Path,
    jdk: &'a Jdk,
    folder: TempDir,
    classes: PathBuf,
    on_hotspot: Vec<Execution>,
}

struct Execution {
    output: String,
    /// `None` if a throwable has ended `main`.
    status: Option<i32>,
}

/// The source of a class with these members, which can be compiled alone.
pub fn alone(name: &str, members: &str) -> String {
    format!("{}\n{SUPPORT}", class(name, members))
}

fn class(name: &str, members: &str) -> String {
    format!("class {name} extends Support {{\n{members}}}\n")
}

fn name(index: usize) -> String {
    format!("Program{index}")
}

impl<'a> Batch<'a> {
    /// Compiles classes with these members, and runs them on HotSpot.
    pub fn new(heddle: &'a Path, jdk: &'a Jdk, programs: &[String]) -> Result<Self, String> {
        let folder = TempDir::new().map_err(|error| error.to_string())?;
        let names: Vec<String> = (0..programs.len()).map(name).collect();
        // A line number has 16 bits, so each program has a file of its own.
        let sources = names.iter().zip(programs).map(|(name, it)| (&name[..], class(name, it)));
        let shared = [("Support", SUPPORT.to_owned()), ("Referee", REFEREE.to_owned())];
        let cases = sources.chain(shared).map(|(name, text)| {
            let source = folder.path().join(format!("{name}.java"));
            fs::write(&source, &text).map_err(|error| error.to_string())?;
            Ok(Case { source, text, ..Case::default() })
        });
        let cases = cases.collect::<Result<Vec<_>, String>>()?;
        let classes = test_programs::compile(jdk, &cases, None, folder.path())?;
        let mut batch = Self { heddle, jdk, folder, classes, on_hotspot: Vec::new() };

        let mut java = Command::new(jdk.tool("java").map_err(|error| error.0)?);
        // The optimising compiler would leave out the messages of frequent exceptions.
        java.args(["-ea", "-XX:TieredStopAtLevel=1", "-cp"]).arg(&batch.classes);
        let (status, endings) = batch.finish(java.arg("Referee").args(&names))?;
        if status != 0 {
            return Err(format!("HotSpot fails: {}", batch.read("stderr")?));
        }
        for (name, ending) in names.iter().zip(endings.lines()) {
            let output = batch.read(&format!("{name}.out"))?;
            batch.on_hotspot.push(Execution { output, status: ending.parse().ok() });
        }
        Ok(batch)
    }

    /// An error says how Heddle differs from HotSpot.
    pub fn compare(&self, index: usize, way: Way) -> Result<(), String> {
        let Execution { output, status } = &self.on_hotspot[index];
        let (words, expected_status): (&[&str], _) = match way {
            Way::Run => (&["run"], status.unwrap_or(1)),
            Way::Check => {
                (&["check", "--no-config", "--outcomes", "--json", "-"], status.is_none().into())
            }
        };
        let mut heddle = Command::new(self.heddle);
        heddle.args(words).arg("--jdk").arg(self.jdk.home()).arg("-cp").arg(&self.classes);
        let (got_status, mut got) = self.finish(heddle.arg(name(index)))?;
        if got_status != expected_status {
            let complaints = self.read("stderr")?;
            return Err(format!("it exits with {got_status}, not {expected_status}: {complaints}"));
        }
        if way == Way::Check {
            got = sole_output(&got)?;
        }
        let lines = |text: &str| text.split('\n').map(str::to_owned).collect::<Vec<_>>();
        match lines(&got).into_iter().zip(lines(output)).find(|(ours, theirs)| ours != theirs) {
            Some((ours, theirs)) => Err(format!("it prints {ours:?}, and HotSpot {theirs:?}")),
            None => Ok(()),
        }
    }

    /// The exit status and the standard output.
    fn finish(&self, command: &mut Command) -> Result<(i32, String), String> {
        let program = command.get_program().display().to_string();
        let failed = |error| format!("cannot run {program}: {error}");
        let file = |name| File::create(self.folder.path().join(name)).map_err(failed);
        command.stdin(Stdio::null()).stdout(file("stdout")?).stderr(file("stderr")?);
        let mut child = command.current_dir(&self.folder).spawn().map_err(failed)?;
        let Some(status) = child.wait_timeout(PATIENCE).map_err(failed)? else {
            child.kill().and_then(|()| child.wait()).map_err(failed)?;
            return Err(format!("{program} does not end"));
        };
        Ok((status.code().ok_or_else(|| format!("{program}: {status}"))?, self.read("stdout")?))
    }

    fn read(&self, name: &str) -> Result<String, String> {
        let bytes = fs::read(self.folder.path().join(name));
        Ok(String::from_utf8_lossy(&bytes.map_err(|it| format!("cannot read {name}: {it}"))?)
            .into())
    }
}

/// That of the one execution of a report, whether it ends or fails.
fn sole_output(report: &str) -> Result<String, String> {
    let report: Value = serde_json::from_str(report).map_err(|error| error.to_string())?;
    let list = |key: &str| report["results"][0][key].as_array().cloned().unwrap_or_default();
    let mut outputs = list("outcomes");
    outputs.extend(list("violations").iter().map(|violation| violation["output"].clone()));
    match &outputs[..] {
        [Value::String(output)] => Ok(output.clone()),
        _ => Err(format!("it has the outputs {}", json!(outputs))),
    }
}
