//! A budget gives `incomplete`, and never hides a violation that was found.

use serde_json::Value;

use crate::Sandbox;

#[track_caller]
fn assert_incomplete(option: &str, value: &str) -> Value {
    let (check, result) = Sandbox::new().check(&format!("{option} {value} Endless"));
    check.exits(3).prints("incomplete: ");
    assert_eq!(result["verdict"], "incomplete");
    assert!(result["reason"].as_str().unwrap().contains(option), "{result}");
    result
}

#[test]
fn states() {
    assert_eq!(assert_incomplete("--max-states", "50")["stats"]["states"], 50);
}

#[test]
fn depth() {
    assert_incomplete("--max-depth", "10");
}

#[test]
fn time() {
    assert_incomplete("--max-time", "200ms");
}

#[test]
fn memory() {
    assert_incomplete("--max-memory", "1k");
}

#[test]
fn a_budget_that_is_not_reached_changes_nothing() {
    let budgets = "--max-time 1h --max-states 100000 --max-depth 1000 --max-memory 4GB";
    Sandbox::new().check(&format!("{budgets} --jobs 2 Racy")).0.exits(0);
}

#[test]
fn a_violation_wins_over_a_budget() {
    let (check, result) = Sandbox::new().check("--keep-going --max-depth 30 Endless -- fail");
    check.exits(1).prints("There may be more violations");
    assert_eq!(result["verdict"], "violation");
}
