//! Runs each case of `test-programs`, and holds Heddle to the case's header and snapshot.

#[path = "../common/mod.rs"]
mod common;
mod snapshot;

use std::collections::BTreeSet;
use std::fs;
use std::process::ExitCode;
use std::sync::Arc;

use libtest_mimic::{Arguments, Completion, Trial};
use serde_json::Value;
use test_programs::Case;

use Variant::{Bfs, NoReduction, OldBytecode, Plain, Report};
use common::{JDK, Sandbox, finish};

/// The folders to run, and the ways in which each of their cases runs.
const FOLDERS: &[(&str, &[Variant])] = &[
    ("examples", &[Plain]),
    ("language", &[Plain, OldBytecode]),
    ("library", &[Plain]),
    ("files", &[Plain]),
    ("network", &[Plain]),
    ("introspection", &[Plain]),
    ("unsupported", &[Plain]),
    ("monitors", &[Plain, NoReduction, Bfs]),
    ("outcomes", &[Plain, NoReduction, Bfs]),
    ("races", &[Plain, NoReduction, Bfs]),
    ("properties", &[Plain, NoReduction, Bfs]),
    ("reduction", &[Plain]),
    ("remembering", &[Plain]),
    ("states", &[Plain]),
    ("concurrent", &[Plain]),
    ("time", &[Plain, Bfs]),
    ("stalls", &[Plain, NoReduction, Bfs]),
    ("wakeups", &[Plain, NoReduction, Bfs]),
    ("memory", &[Plain, NoReduction, Bfs]),
    ("chance", &[Plain]),
    ("livelock", &[Plain, Bfs]),
    ("failures", &[Plain, Bfs]),
    ("user-models", &[Plain, NoReduction, Bfs]),
    ("protocols", &[Plain, NoReduction]),
    ("jpf", &[Plain, NoReduction]),
    ("linearizability", &[Plain]),
    ("state-machines", &[Plain, Bfs]),
    ("bench", &[Plain]),
    ("released/programs", &[Plain]),
];

#[derive(Clone, Copy, PartialEq)]
enum Variant {
    Plain,
    NoReduction,
    Bfs,
    /// Compiled for the lowest release that the case allows.
    OldBytecode,
    /// Held to its snapshot too. Every case that has one runs in this way.
    Report,
}

impl Variant {
    fn name_and_options(self) -> (&'static str, &'static [&'static str]) {
        match self {
            Plain => ("plain", &[]),
            NoReduction => ("no_reduction", &["--no-reduction"]),
            Bfs => ("bfs", &["--strategy", "bfs"]),
            OldBytecode => ("old_bytecode", &[]),
            Report => ("report", &["--strategy", "preemption-bound", "--jobs", "1"]),
        }
    }
}

fn main() -> ExitCode {
    let mut trials = Vec::new();
    for &(folder, variants) in FOLDERS {
        let cases: Arc<[Case]> = test_programs::cases(folder).unwrap().into();
        for (index, case) in cases.iter().enumerate() {
            let report = snapshot::file(case).exists().then_some(Report);
            for variant in variants.iter().copied().chain(report) {
                let name = format!("{folder}::{}::{}", case.name, variant.name_and_options().0);
                let cases = Arc::clone(&cases);
                trials.push(Trial::ignorable_test(name, move || {
                    Ok(run(&cases[index], &cases, variant))
                }));
            }
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn run(case: &Case, folder: &[Case], variant: Variant) -> Completion {
    if case.release > JDK.release() {
        return Completion::ignored_with(format!("needs JDK {} or newer", case.release));
    }
    if let Some(last) = case.until.filter(|&last| last < JDK.release()) {
        return Completion::ignored_with(format!("needs JDK {last} or older"));
    }
    let release = (variant == OldBytecode).then_some(case.release);
    let compiles_with_it = |other: &&Case| match release {
        Some(release) => other.release == release,
        None => other.release <= JDK.release(),
    };
    let batch: Vec<Case> = folder.iter().filter(compiles_with_it).cloned().collect();
    let classes = common::classes(&batch, release);
    if case.expect == "same-as-java" {
        compare_with_java(case, &classes);
    } else {
        check(case, &classes, variant);
    }
    Completion::Completed
}

fn compare_with_java(case: &Case, classes: &str) {
    let sandbox = Sandbox::new();
    let mut java = sandbox.command(JDK.tool("java").unwrap());
    let java = finish(java.args(["-ea", "-cp", classes, &case.name]).args(&case.arguments));
    let mut ours = sandbox.heddle("run");
    let ours = finish(ours.args(["-cp", classes, &case.name, "--"]).args(&case.arguments));

    assert_eq!(ours.code, java.code, "the exit code, after:\n{}", ours.stderr);
    for (index, (got, wanted)) in ours.stdout.lines().zip(java.stdout.lines()).enumerate() {
        assert_eq!(got, wanted, "line {} of the output", index + 1);
    }
    assert_eq!(ours.stdout, java.stdout);
}

fn check(case: &Case, classes: &str, variant: Variant) {
    let mut words = vec!["-cp", classes, "--seed", "1"];
    words.extend(case.options.iter().map(String::as_str));
    words.extend(variant.name_and_options().1);
    words.extend([&case.name, "--"]);
    words.extend(case.arguments.iter().map(String::as_str));
    let sandbox = Sandbox::new();
    if variant == Report {
        // A report quotes the source, which Heddle finds in the current folder.
        fs::write(sandbox.path(&format!("{}.java", case.name)), &case.text).unwrap();
    }
    let (check, result) = sandbox.result("check", &words);

    let (answer, message) = match result["violations"].get(0) {
        Some(violation) => (&violation["kind"], &violation["message"]),
        None => (&result["verdict"], &result["reason"]),
    };
    assert_eq!(answer, &case.expect, "the answer, in:\n{}", check.stdout);
    let (verdict, code) = match case.expect.as_str() {
        verdict @ "verified" => (verdict, 0),
        verdict @ "incomplete" => (verdict, 3),
        verdict @ "unsupported" => (verdict, 4),
        _ => ("violation", 1),
    };
    assert_eq!((text(&result["verdict"]), check.code), (verdict, Some(code)));
    if let Some(part) = &case.message {
        let whole = [text(message), result["model_skeleton"].as_str().unwrap_or("")].concat();
        assert!(whole.contains(part), "the message {whole} lacks {part:?}");
    }
    if !case.outcomes.is_empty() {
        let outputs = list(&result["outcomes"]).map(text);
        let mut outputs: Vec<_> =
            outputs.map(|all| all.strip_suffix('\n').unwrap_or(all)).collect();
        outputs.sort();
        assert_eq!(outputs, case.outcomes, "the outcomes");
    }
    if let Some(races) = &case.races {
        let found: BTreeSet<_> =
            list(&result["races"]).map(|race| text(&race["location"])).collect();
        assert_eq!(found, races.iter().map(String::as_str).collect(), "the races");
    }
    if let Some(needs) = &case.needs {
        assert_eq!(&Vec::from_iter(list(&result["violations"][0]["needs"]).map(text)), needs);
    }
    if let Some(covered) = &case.covered {
        assert_eq!(&Vec::from_iter(list(&result["covered"]).map(text)), covered);
    }
    // What is never reached has no trace.
    for violation in list(&result["violations"]).filter(|it| !it["trace"].is_null()) {
        sandbox.assert_replays(&result, violation);
    }
    if variant == Report {
        snapshot::assert_matches(case, &check.stdout);
        snapshot::assert_replay_tells_the_same(&sandbox, &result, &check.stdout);
    }
}

fn text(value: &Value) -> &str {
    value.as_str().expect("the JSON has text here")
}

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().expect("the JSON has a list here").iter()
}
