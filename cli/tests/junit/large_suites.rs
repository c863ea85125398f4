//! Many tests, a set time for all of them, and listings that do not end.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use serde_json::Value;

use crate::common::{Sandbox, finish};
use crate::suites::{answer, files, results};
use crate::{CASES, CLASSES, compile, jars, joined, test_on};

static BUDGET_CASES: LazyLock<PathBuf> = LazyLock::new(|| {
    compile("junit-budgets", "newest", &files(&Path::new(CASES).join("budgets"), "java"))
});

/// The exit code, and the results.
fn check(sandbox: &Sandbox, classes: &Path, words: &str) -> (Option<i32>, Vec<Value>) {
    let words: Vec<_> =
        ["--jobs", "1", "--json", "-"].into_iter().chain(words.split(' ')).collect();
    let finished = test_on(sandbox, classes, jars("newest"), &words);
    (finished.code, results(&finished))
}

/// Each target with its answer, or with the option that its reason names.
fn answers(results: &[Value]) -> Vec<String> {
    let lines = results.iter().map(|it| {
        let option = it["reason"].as_str().and_then(|reason| reason.rsplit_once('('));
        let answer = option.map_or(answer(it), |it| it.1.trim_end_matches(')'));
        format!("{} {answer}", it["target"].as_str().unwrap())
    });
    lines.collect()
}

#[test]
fn a_test_costs_the_same_wherever_it_stands_in_a_class_of_any_size() {
    let sandbox = Sandbox::new();
    let class = |name: &str, size: usize| {
        let (package, order) = match name {
            "Jupiter" => {
                ("org.junit.jupiter.api", "@TestMethodOrder(MethodOrderer.MethodName.class)")
            }
            _ => ("org.junit", "@FixMethodOrder(org.junit.runners.MethodSorters.NAME_ASCENDING)"),
        };
        let test = |it| format!("@Test public void t{it:03}() {{ assert done++ == {it}; }}\n");
        let tests: String = (0..size).map(test).collect();
        let file = sandbox.path(&format!("{name}{size}.java"));
        let head = format!("import {package}.*;\n{order} public class {name}{size}");
        fs::write(&file, format!("{head} {{ static int done;\n{tests}}}")).unwrap();
        file
    };
    let sources = [("Jupiter", 4), ("Jupiter", 60), ("Vintage", 4), ("Vintage", 60)];
    let classes = compile("junit-large", "newest", &sources.map(|(name, size)| class(name, size)));
    for name in ["Jupiter", "Vintage"] {
        let [small, large] = [4, 60].map(|size| {
            let (code, results) = check(&sandbox, &classes, &format!("{name}{size}"));
            assert_eq!((code, results.len()), (Some(0), size));
            results[size - 1]["stats"]["instructions"].as_u64().unwrap()
        });
        assert!(large < 2 * small, "{name}: {small} instructions, and then {large}");
    }
}

#[test]
fn distances_are_worked_out_once() {
    let sandbox = Sandbox::new();
    let class_path = joined([CLASSES.clone()].into_iter().chain(jars("newest")));
    let mut heddle = sandbox.heddle("test");
    heddle.env("HEDDLE_LOG", "debug").args([
        "-cp",
        &class_path,
        "--jobs",
        "1",
        "--strategy",
        "efsm",
    ]);
    let log = finish(heddle.args(["ParameterizedCounterTest", "TeardownLeakTest"])).stderr;
    assert_eq!(log.matches("analysed the code").count(), 1, "{log}");
}

#[test]
fn a_listing_meets_each_budget_and_stops_no_other_class() {
    let answers = |words| {
        let (code, results) = check(&Sandbox::new(), &BUDGET_CASES, words);
        assert_eq!(code, Some(3));
        answers(&results).join(", ").replace("Listings$", "")
    };
    assert_eq!(
        answers("--max-memory 200m Listings$HogTest Listings$TrivialTest"),
        "HogTest --max-memory, TrivialTest#runs verified"
    );
    assert_eq!(answers("--max-time 1s Listings$SlowTest"), "SlowTest --max-time");
    assert_eq!(answers("--max-total-time 1s Listings$SlowTest"), "SlowTest --max-total-time");
}

#[test]
fn a_test_that_outlasts_its_first_slice_is_taken_up_again() {
    let sandbox = Sandbox::new();
    let (code, results) = check(&sandbox, &BUDGET_CASES, "--max-total-time 1h LongTest");
    let mut got = answers(&results);
    got.sort();
    let wanted =
        ["counts[1] verified", "counts[2] verified", "counts[3] verified", "failsLate assertion"];
    assert_eq!(got, wanted.map(|it| format!("LongTest#{it}")));
    assert_eq!(code, Some(1));
}

#[test]
fn a_suite_without_time_is_never_a_pass() {
    let (code, results) = check(&Sandbox::new(), &CLASSES, "--max-total-time 0s TaggedTest");
    assert_eq!(answers(&results), ["TaggedTest --max-total-time"]);
    assert_eq!(results[0]["incomplete"]["no_execution_finished"], true);
    assert_eq!(code, Some(3));
}
