//! Time to a verdict on linearizability, against Lincheck's model checker on the same scenarios.

use std::env::{join_paths, split_paths};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use test_programs::{API_SOURCES, Case};

use crate::goals::{at_least, geometric_mean};
use crate::tools::Tools;

const LINCHECK: &str = "org.jetbrains.lincheck:lincheck:3.7";
const SOURCES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/java/linearizability");

/// Each with its verdict.
const SUBJECTS: [(&str, &str); 5] = [
    ("Stack", "verified"),
    ("Queue", "verified"),
    ("LockedSet", "verified"),
    ("HastyQueue", "violation"),
    ("LoosePair", "violation"),
];
/// The threads, and the calls in each.
const BOUNDS: [&str; 2] = ["2", "2"];

pub fn figure(tools: &Tools, only: &[String]) -> Result<String, String> {
    let (classes, with_jars) = compile(tools)?;
    let (mut rows, mut ratios) = (String::new(), Vec::new());
    for (name, verdict) in SUBJECTS {
        if !only.is_empty() && !only.iter().any(|it| it == name) {
            continue;
        }
        let mut heddle =
            tools.heddle_command(&["check", "--jobs", "1"], classes.as_os_str(), "WithHeddle");
        heddle.arg(name).args(BOUNDS);
        let line = if verdict == "verified" { "verified:" } else { "property: not linearizable" };
        // The first run fills the boot cache.
        let ours =
            seconds(tools, &mut heddle, line).and_then(|_| seconds(tools, &mut heddle, line))?;
        let mut java = Command::new(&tools.java);
        java.arg("-cp").arg(&with_jars).args(["WithLincheck", name]).args(BOUNDS);
        let theirs = seconds(tools, &mut java, &format!("verdict: {verdict}"))?;
        let ratio = theirs / ours;
        rows += &format!(
            "\n  {name:<12}{verdict:<10}{ours:>7.2} s against {theirs:>6.1} s, {ratio:.0}x"
        );
        ratios.push(ratio);
    }
    let least = ratios.iter().copied().reduce(f64::min).ok_or("no subject is chosen")?;
    let (mean, goal) = (geometric_mean(&ratios), at_least(least, 10.0));
    Ok(format!("{least:.0}x as fast at worst {goal}; {mean:.0}x as a geometric mean{rows}"))
}

/// The folder of the classes, and a class path that has Lincheck too.
fn compile(tools: &Tools) -> Result<(PathBuf, OsString), String> {
    let classes = tools.scratch.join("lincheck");
    let case = Case { name: "Lincheck".into(), jars: vec![LINCHECK.into()], ..Case::default() };
    let with_jars = test_programs::class_path(&classes, &[case], &tools.scratch)?;
    let with_api = join_paths(split_paths(&with_jars).chain([API_SOURCES.into()]));
    let mut javac = Command::new(tools.java.with_file_name("javac"));
    javac.args(["-implicit:none", "-d"]).arg(&classes);
    javac.arg("-cp").arg(with_api.map_err(|error| error.to_string())?);
    let sources = ["Subject.java", "WithHeddle.java", "WithLincheck.java"];
    tools.succeed(javac.args(sources.map(|it| Path::new(SOURCES).join(it))))?;
    Ok((classes, with_jars))
}

/// The processor time of a command that must print this line.
fn seconds(tools: &Tools, command: &mut Command, line: &str) -> Result<f64, String> {
    let finished = tools.finish(command, tools.cpu_seconds)?;
    match finished.output.lines().any(|it| it.starts_with(line)) {
        true => Ok(finished.cpu_seconds),
        false => Err(format!("{command:?} did not print `{line}`: {}", finished.output.trim())),
    }
}
