//! `heddle test`, on the cases of `test-programs/junit`.

#[allow(dead_code)]
mod common;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use serde_json::Value;

use common::{Finished, JDK, Sandbox, finish};

const CASES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../test-programs/junit");

/// The jars of `JUNIT_CLASSPATH`, or else those that Maven fetches.
static JARS: LazyLock<String> = LazyLock::new(|| {
    std::env::var("JUNIT_CLASSPATH").unwrap_or_else(|_| {
        let list = Path::new(env!("CARGO_TARGET_TMPDIR")).join("junit-class-path");
        let fetched = Command::new("mvn")
            .args([
                "-q",
                "-B",
                "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath",
            ])
            .arg(format!("-Dmdep.outputFile={}", list.display()))
            .current_dir(CASES)
            .output()
            .expect("the JUnit tests need Maven, or JUNIT_CLASSPATH");
        assert!(fetched.status.success(), "{}", String::from_utf8_lossy(&fetched.stdout));
        fs::read_to_string(list).unwrap()
    })
});

static CLASSES: LazyLock<PathBuf> = LazyLock::new(|| {
    let classes = Path::new(env!("CARGO_TARGET_TMPDIR")).join("junit-classes");
    let _ = fs::remove_dir_all(&classes);
    let mut javac = Command::new(JDK.tool("javac").unwrap());
    let compiled = finish(javac.args(["-g", "-cp", &JARS, "-d"]).arg(&classes).args(sources()));
    assert_eq!(compiled.code, Some(0), "{}", compiled.stderr);
    classes
});

fn sources() -> Vec<PathBuf> {
    let files = fs::read_dir(CASES).unwrap().map(|entry| entry.unwrap().path());
    files.filter(|file| file.extension().is_some_and(|it| it == "java")).collect()
}

fn class_path() -> String {
    let entries = [CLASSES.clone()].into_iter().chain(std::env::split_paths(&*JARS));
    std::env::join_paths(entries).unwrap().into_string().unwrap()
}

fn test(sandbox: &Sandbox, words: &[&str]) -> Finished {
    finish(sandbox.heddle("test").args(["-cp", &class_path(), "--seed", "1"]).args(words))
}

fn results(finished: &Finished) -> Vec<Value> {
    let document: Value = serde_json::from_str(&finished.stdout).expect(&finished.stderr);
    document["results"].as_array().unwrap().clone()
}

fn answer(result: &Value) -> &str {
    let first = result["violations"].get(0);
    first.map_or(&result["verdict"], |violation| &violation["kind"]).as_str().unwrap()
}

#[test]
fn each_test_gets_the_answer_of_its_header_and_replays() {
    for source in sources() {
        let class = source.file_stem().unwrap().to_str().unwrap();
        let text = fs::read_to_string(&source).unwrap();
        let lines = text.lines().filter_map(|line| line.strip_prefix("// test: ")?.split_once(' '));
        let wanted: BTreeMap<&str, &str> = lines.collect();

        let sandbox = Sandbox::new();
        let finished = test(&sandbox, &["--json", "-", class]);
        let results = results(&finished);
        let method = |result: &Value| {
            result["target"].as_str().unwrap().split_once('#').unwrap().1.to_owned()
        };
        let names: Vec<String> = results.iter().map(method).collect();
        let got: BTreeMap<&str, &str> =
            names.iter().map(String::as_str).zip(results.iter().map(answer)).collect();
        assert_eq!(got, wanted, "{class}");
        let fails = wanted.values().any(|answer| !["verified", "skipped"].contains(answer));
        assert_eq!(finished.code, Some(fails.into()), "{class}");
        for result in &results {
            if let Some(violation) = result["violations"].get(0) {
                sandbox.assert_replays(result, violation);
            }
        }
    }
}

#[test]
fn selectors_take_methods_globs_and_nested_classes() {
    let listed = |selectors: &[&str]| {
        let finished = test(&Sandbox::new(), &[&["--list"], selectors].concat());
        let mut names: Vec<String> = finished.stdout.lines().map(str::to_owned).collect();
        names.sort();
        names
    };
    assert_eq!(listed(&["SkippedTest#disabled"]), ["SkippedTest#disabled"]);
    assert_eq!(
        listed(&["Nested*#s*"]),
        ["NestedInventoryTest#startsEmpty", "NestedInventoryTest$WithOneItem#sellsTheLastItemOnce"]
    );
    assert!(listed(&[]).contains(&"JUnit3SignalTest#testGuardedWait".to_owned()));
}

#[test]
fn a_source_file_is_compiled_and_its_trace_replays() {
    let (sandbox, source) = (Sandbox::new(), format!("{CASES}/TeardownLeakTest.java"));
    let words = ["-cp", &JARS, "--jobs", "1", "--fail-fast", "--json", "-", &source];
    let results = results(&finish(sandbox.heddle("test").args(words)));
    let last = results.last().unwrap();
    assert_eq!(last["target"], "TeardownLeakTest#queriesInParallel");
    sandbox.assert_replays(last, &last["violations"][0]);
}

#[test]
fn finding_no_test_is_never_a_pass() {
    let sandbox = Sandbox::new();
    let refusals = [
        (test(&sandbox, &["SkippedTest#missing"]), "SkippedTest#missing matches no test"),
        (test(&sandbox, &["MissingTest"]), "cannot find the class MissingTest"),
        (finish(sandbox.heddle("test").args(["-cp", &JARS])), "no tests were found"),
        (finish(sandbox.heddle("test").arg("-cp").arg(&*CLASSES)), "junit-platform-launcher"),
    ];
    for (finished, cause) in refusals {
        assert_eq!(finished.code, Some(2));
        assert!(finished.stderr.contains(cause), "{}", finished.stderr);
    }
}
