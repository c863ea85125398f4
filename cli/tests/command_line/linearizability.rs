//! `heddle.Linearizability`. The test `programs` has the verdicts of `test-programs/linearizability`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::sync::LazyLock;

use serde_json::Value;

use crate::{CLASSES, JDK, Sandbox, common, finish};

static CASES: LazyLock<String> =
    LazyLock::new(|| common::classes(&test_programs::cases("linearizability").unwrap(), None));

fn message(result: &Value) -> &str {
    assert_eq!(result["violations"].as_array().unwrap().len(), 1);
    result["violations"][0]["message"].as_str().unwrap()
}

#[test]
fn every_search_shows_the_same_smallest_history() {
    let smallest = "not linearizable: no order of these 3 calls gives their results
thread 1   [==]      offer(1) -> true
thread 1       [==]  poll() -> 1
thread 2       [==]  poll() -> 1
The closest sequential run: offer(1) -> true, poll() -> 1, poll() -> null";
    let sandbox = Sandbox::new();
    for options in [
        "--strategy dfs --jobs 1 --keep-going --memory-model sc",
        "--strategy random-walk --seed 3",
        "--strategy pct --seed 4",
        "--strategy random-dfs --seed 5 --jobs 3",
        "--no-reduction",
        "--strategy dfs --jobs 1 --no-reduction",
    ] {
        let (_, result) = sandbox.check(&format!("-cp {} {options} UnguardedDeque", *CASES));
        assert_eq!(message(&result), smallest, "with {options}");
        sandbox.assert_replays(&result, &result["violations"][0]);
    }
}

#[test]
fn a_history_that_may_not_be_the_smallest_says_so() {
    let check = |options: &str| {
        Sandbox::new().check(&format!("-cp {} --strategy dfs --jobs 1 {options} WrongEnd", *CASES))
    };
    let just_enough = format!("--max-states {}", check("--no-shrink").1["stats"]["states"]);
    check(&just_enough).0.exits(1).prints("A smaller history may fail too");
}

#[test]
fn the_history_of_a_later_check_replays() {
    let sandbox = Sandbox::new();
    let (_, result) = sandbox.check("Harnessed -- two-checks");
    assert!(message(&result).contains("get() -> 1"), "{result}");
    sandbox.assert_replays(&result, &result["violations"][0]);
}

#[test]
fn each_scenario_is_run_in_one_arrangement_of_its_threads() {
    let (_, result) = Sandbox::new().check("--outcomes Harnessed -- scenarios");
    let scenario = |output: &Value| {
        let mut threads = BTreeMap::<&str, String>::new();
        for (thread, call) in output.as_str().unwrap().lines().filter_map(|it| it.split_once(':')) {
            *threads.entry(thread).or_default() += call;
        }
        threads.into_values().collect::<Vec<_>>()
    };
    let run: BTreeSet<_> = result["outcomes"].as_array().unwrap().iter().map(scenario).collect();
    let sorted = run.iter().cloned().map(|mut threads| {
        threads.sort();
        threads
    });
    // No thread, one with any of six sequences, and two with any pair of those.
    let expected = 1 + 6 + 6 * 7 / 2;
    assert_eq!((run.len(), sorted.collect::<BTreeSet<_>>().len()), (expected, expected));
}

#[test]
fn the_class_under_test_runs_without_its_model() {
    let sandbox = Sandbox::new();
    let (check, result) = sandbox.check("Harnessed -- queue");
    check.exits(1).prints("offerIfEmpty() -> true");
    let trace =
        fs::read_to_string(sandbox.path(result["violations"][0]["trace"].as_str().unwrap()));
    let trace = trace.unwrap();
    assert!(trace.contains("unobserved-thread-ends"), "a trace names its assumptions: {trace}");
    assert!(!trace.contains("concurrent-linked-queue"), "{trace}");
}

#[test]
fn a_plain_run_makes_no_call() {
    let sandbox = Sandbox::new();
    let ours =
        finish(sandbox.heddle("run").args(["-cp", &CLASSES, "Harnessed", "--", "scenarios"]));
    assert_eq!(ours.exits(0).stdout, "");

    sandbox.write_api();
    let mut java = sandbox.command(JDK.tool("java").unwrap());
    java.args(["-cp", &format!("api:{}", *CLASSES), "Harnessed", "scenarios"]);
    assert_eq!(finish(&mut java).exits(0).stdout, "");
}

#[test]
fn a_check_that_cannot_be_judged_is_bad_input() {
    let sandbox = Sandbox::new();
    for (misuse, cause) in [
        ("no-operation", "has no operation"),
        ("no-thread", "threads(0) must be at least 1"),
        ("too-many", "allow 4294967296 calls"),
        ("same-name", "two operations are called get()"),
        ("null-operation", "the operation clear() is null"),
        ("one-object", "a new object each time"),
        ("view", "all() gives different results"),
        ("identity", "token() gives different results"),
        ("always-waits", "every operation waits"),
    ] {
        let line = format!("check -cp {} Harnessed -- {misuse}", *CLASSES);
        sandbox.call(&line).exits(2).complains(cause).complains("Harnessed.main");
    }
}
