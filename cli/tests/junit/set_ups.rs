//! Set-ups that are explored with each test, and those that run once.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use serde_json::Value;

use crate::common::Sandbox;
use crate::suites::{answer, results};
use crate::{CASES, compile, jars_without, test_on};

static CLASSES: LazyLock<PathBuf> = LazyLock::new(|| {
    compile("junit-set-ups", "newest", &[Path::new(CASES).join("set-ups/SetUps.java")])
});

/// Each result's name and answer, with a star if that assumes one schedule of the set-up.
fn answers(class: &str, options: &[&str]) -> Vec<String> {
    let (sandbox, selector) = (Sandbox::new(), format!("SetUps${class}"));
    let words = [&["--json", "-", &selector], options].concat();
    let results = results(&test_on(&sandbox, &CLASSES, jars_without(&["launcher"]), &words));
    let line = |result: &Value| {
        let violation = result["violations"].get(0);
        violation.inspect(|violation| sandbox.assert_replays(result, violation));
        let is_fixed = result["assumptions"].as_array().unwrap().contains(&"set-up".into());
        let name = result["target"].as_str().unwrap().split_once('#').unwrap().1;
        format!("{name} {}{}", answer(result), if is_fixed { "*" } else { "" })
    };
    let mut lines = Vec::from_iter(results.iter().map(line));
    lines.sort();
    lines
}

#[test]
fn one_that_cannot_be_exhausted_runs_once_and_has_a_result_of_its_own() {
    let wanted = [
        "losesAnUpdateInItsPool assertion*",
        "set-up incomplete",
        "waitsForAThreadThatNobodyWakes deadlock*",
        "wakesAThreadOfTheSetUp verified*",
    ];
    assert_eq!(answers("Heavy", &["--max-states", "20000"]), wanted);
}

#[test]
fn its_idle_threads_stop_after_the_test_and_those_of_the_test_do_not() {
    let wanted = [
        "doesNothing verified*",
        "leavesAThreadThatFailsLater assertion*",
        "schedulesATaskThatFailsLater assertion*",
        "set-up verified",
    ];
    assert_eq!(answers("Housekeeping", &["--set-up", "once"]), wanted);
}

#[test]
fn a_light_one_is_explored_with_the_test_unless_an_option_says_otherwise() {
    assert_eq!(answers("Light", &[]), ["seesBothUpdates assertion"]);
    let once = ["seesBothUpdates verified*", "set-up verified"];
    assert_eq!(answers("Light", &["--set-up", "once"]), once);
}

#[test]
fn what_goes_wrong_in_one_that_runs_once_is_still_found() {
    let once = ["--set-up", "once"];
    assert_eq!(answers("Deadlocking", &once), ["doesNothing verified*", "set-up deadlock"]);
    assert_eq!(answers("Deadlocking", &["--set-up", "explore"]), ["doesNothing deadlock"]);
    assert_eq!(answers("Failing", &once), ["doesNothing assertion*", "set-up assertion"]);
}

#[test]
fn its_own_result_needs_no_whole_execution_to_be_allowed() {
    let words = ["--json", "-", "--max-states", "20000", "--allow-incomplete", "1000000"];
    let words = [&words[..], &["SetUps$Heavy#wakesAThreadOfTheSetUp"]].concat();
    let finished = test_on(&Sandbox::new(), &CLASSES, jars_without(&["launcher"]), &words);
    assert_eq!(Vec::from_iter(results(&finished).iter().map(answer)), ["incomplete", "verified"]);
    assert_eq!(finished.code, Some(0));
}
