//! `heddle test`, on the cases of `test-programs/jcstress`.

#[allow(dead_code)]
mod common;
#[allow(dead_code)]
#[path = "common/suites.rs"]
mod suites;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use serde_json::{Value, json};

use common::{Finished, JDK, Sandbox, finish};
use suites::{answer, files, results};

const CASES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../test-programs/jcstress");

/// Those of jcstress and of JUnit 4.
static JARS: LazyLock<Vec<PathBuf>> = LazyLock::new(|| {
    let goals = ["dependency:copy-dependencies"];
    files(&suites::fetch_jars(CASES.as_ref(), &goals, "jcstress-jars"), "jar")
});

static CLASSES: LazyLock<PathBuf> = LazyLock::new(|| {
    let sources = [sources(), files(&Path::new(CASES).join("others"), "java")].concat();
    suites::compile("jcstress-classes", joined(&JARS), &sources)
});

fn sources() -> Vec<PathBuf> {
    files(Path::new(CASES), "java")
}

fn joined(entries: &[PathBuf]) -> OsString {
    std::env::join_paths(entries).unwrap()
}

fn core() -> PathBuf {
    let is_core = |jar: &&PathBuf| jar.to_str().unwrap().ends_with("jcstress-core-0.16.jar");
    JARS.iter().find(is_core).unwrap().clone()
}

fn test_on(sandbox: &Sandbox, class_path: &[PathBuf], words: &[&str]) -> Finished {
    let mut heddle = sandbox.heddle("test");
    finish(heddle.arg("-cp").arg(joined(class_path)).args(["--seed", "1"]).args(words))
}

/// With no other jar than jcstress's own.
fn test(sandbox: &Sandbox, words: &[&str]) -> Finished {
    test_on(sandbox, &[CLASSES.clone(), core()], words)
}

/// The answer and the outcomes of each test, as the headers have them.
fn summaries(results: &[Value]) -> BTreeMap<String, String> {
    let summary = |result: &Value| {
        let outcomes = result["outcomes"].as_array().unwrap().iter().map(|it| it.as_str().unwrap());
        let text = format!("{}: {}", answer(result), outcomes.collect::<Vec<_>>().join(" | "));
        (result["target"].as_str().unwrap().to_owned(), text.trim_end().to_owned())
    };
    results.iter().map(summary).collect()
}

fn assert_headers(options: &[&str]) -> (Sandbox, Vec<Value>) {
    let (sources, mut wanted) = (sources(), BTreeMap::new());
    let classes: Vec<&str> =
        sources.iter().map(|it| it.file_stem().unwrap().to_str().unwrap()).collect();
    for (source, class) in sources.iter().zip(&classes) {
        let text = fs::read_to_string(source).unwrap();
        let lines = text.lines().filter_map(|line| line.strip_prefix("// test: ")?.split_once(' '));
        wanted.extend(lines.map(|(test, rest)| (format!("{class}${test}"), rest.to_owned())));
    }
    let sandbox = Sandbox::new();
    let finished = test(&sandbox, &[&["--json", "-"], options, &classes].concat());
    let results = results(&finished);
    assert_eq!(summaries(&results), wanted);
    assert_eq!(finished.code, Some(1));
    (sandbox, results)
}

#[test]
fn each_case_has_its_answer_and_its_outcomes_and_each_violation_replays() {
    let (sandbox, results) = assert_headers(&[]);
    for result in &results {
        assert_eq!((&result["races"], &result["warnings"]), (&json!([]), &json!([])));
        for violation in result["violations"].as_array().unwrap() {
            sandbox.assert_replays(result, violation);
        }
    }
    let unmatched = results.iter().find(|it| it["target"] == "Counting$Unmatched").unwrap();
    assert_eq!(unmatched["violations"].as_array().unwrap().len(), 2);
}

#[test]
fn no_reduction_changes_an_outcome() {
    assert_headers(&["--no-reduction", "--strategy", "bfs"]);
}

#[test]
fn sampling_finds_outcomes_and_accepts_a_hang() {
    let options = ["--json", "-", "--strategy", "pos", "--max-time", "3s"];
    let finished = test(&Sandbox::new(), &[&options[..], &["Stopping$Accepted*"]].concat());
    let summaries = Vec::from_iter(summaries(&results(&finished)).into_values());
    assert_eq!(summaries, ["incomplete: STALE | TERMINATED"; 2]);
    assert_eq!(finished.code, Some(3));
}

#[test]
fn an_exact_id_goes_before_the_patterns_and_those_before_the_default() {
    let finished = test(&Sandbox::new(), &["--json", "-", "Declarations$Matching"]);
    let row = |outcome: Option<&str>, id: &str, expect: &str, description: &str| json!({"outcome": outcome, "id": id, "expect": expect, "description": description});
    let rows = [
        row(Some("0, 0"), "0, .*", "acceptable", "pattern"),
        row(Some("0, 1"), "0, 1", "interesting", "exact"),
        row(Some("1, 1"), "", "acceptable", "default"),
        row(None, ".*, 0", "forbidden", "later pattern"),
        row(None, "1", "forbidden", "part"),
    ];
    assert_eq!(results(&finished)[0]["expectations"], json!(rows));
    assert_eq!(finished.code, Some(0));
}

#[test]
fn the_report_of_a_source_file_lists_the_outcomes_and_no_race() {
    let finished = test_on(&Sandbox::new(), &[core()], &[&format!("{CASES}/Counting.java")]);
    let table = "2 outcomes:
  1  forbidden    A ticket is lost.
  2  acceptable   Both tickets are counted.

Declared, and not found:
  0  forbidden    Both tickets are lost.
";
    assert!(finished.stdout.contains(table), "{finished:#?}");
    assert!(!finished.stdout.contains("data race on"), "{finished:#?}");
    assert_eq!(finished.code, Some(1));
}

#[test]
fn tests_are_listed_from_a_jar() {
    let sandbox = Sandbox::new();
    let jar = sandbox.path("tests.jar");
    let mut pack = Command::new(JDK.tool("jar").unwrap());
    assert_eq!(finish(pack.arg("cf").arg(&jar).arg("-C").arg(&*CLASSES).arg(".")).code, Some(0));
    let finished = test_on(&sandbox, &[jar, core()], &["--list", "Decl*ing"]);
    let names = ["Borrowing", "Inheriting", "Matching", "Returning"];
    assert_eq!(finished.stdout, names.map(|it| format!("Declarations${it}\n")).concat());
}

#[test]
fn a_class_path_may_hold_junit_tests_too() {
    let class_path = [std::slice::from_ref(&*CLASSES), &JARS[..]].concat();
    let finished = test_on(&Sandbox::new(), &class_path, &["--json", "-", "Mixed"]);
    let results = results(&finished);
    let targets = Vec::from_iter(results.iter().map(|it| it["target"].as_str().unwrap()));
    assert_eq!(targets, ["Mixed$Stress", "Mixed#passes"]);
    assert_eq!((&results[0]["outcomes"], &results[1]["outcomes"]), (&json!(["1"]), &Value::Null));
    assert_eq!(finished.code, Some(0));
}

#[test]
fn an_invalid_test_is_bad_input() {
    for (name, complaint) in [
        ("Stateless", "is a @State"),
        ("StrayParameter", "a parameter of writer"),
        ("Unsignalled", "needs a @Signal"),
        ("BadPattern", "no regular expression"),
    ] {
        let finished = test(&Sandbox::new(), &[&format!("Invalid${name}")]);
        assert!(finished.stderr.contains(complaint), "{finished:#?}");
        assert_eq!(finished.code, Some(2));
    }
}
