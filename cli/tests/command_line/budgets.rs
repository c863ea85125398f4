//! A budget gives `incomplete`, and never hides a violation that was found.

use serde_json::Value;

use crate::{CLASSES, Sandbox};

#[track_caller]
fn assert_incomplete(option: &str, value: &str) -> Value {
    assert_ends_at(option, value, "Endless")
}

#[track_caller]
fn assert_ends_at(option: &str, value: &str, rest: &str) -> Value {
    let (check, result) = Sandbox::new().check(&format!("{option} {value} {rest}"));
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
fn an_incomplete_passes_with_as_many_executions_as_are_asked_for() {
    for (least, code) in [(0, 0), (1_000_000, 3)] {
        let words = format!("--max-states 50 --allow-incomplete {least} Endless");
        let (check, result) = Sandbox::new().check(&words);
        check.exits(code).prints("under --allow-incomplete");
        assert_eq!(result["verdict"], "incomplete");
        assert_eq!(result["incomplete"]["allowed"], code == 0);
    }
    Sandbox::new().check("--allow-incomplete 0 --max-depth 30 Endless -- fail").0.exits(1);
}

#[test]
fn a_violation_wins_over_a_budget() {
    let (check, result) = Sandbox::new().check("--keep-going --max-depth 30 Endless -- fail");
    check.exits(1).prints("There may be more violations");
    assert_eq!(result["verdict"], "violation");
}

#[track_caller]
fn assert_took_at_most(mebibytes: u64, result: &Value) {
    let peak = result["stats"]["peak_memory_bytes"].as_u64();
    assert!(peak.is_none_or(|bytes| bytes <= mebibytes << 20), "{peak:?}");
}

/// One time slice of these copies would take many minutes.
#[test]
fn time_holds_among_natives_in_the_prefix_and_in_a_transition() {
    for thread in ["", " beside"] {
        assert_ends_at("--max-time", "500ms", &format!("Costly -- copy 100000000{thread}"));
    }
}

#[test]
fn memory_holds_among_clones() {
    for thread in ["", " beside"] {
        let line = format!("Costly -- clone 2000000{thread}");
        assert_took_at_most(120, &assert_ends_at("--max-memory", "100m", &line));
    }
}

#[test]
fn outcomes_count_as_memory_and_the_text_lists_only_some() {
    let (check, result) =
        Sandbox::new().check("--max-memory 100m --outcomes Costly -- outcomes 60000");
    check.exits(3).prints("--max-memory").prints("more, which --json lists");
    assert!(check.stdout.len() < 2 << 20 && result["outcomes"].as_array().unwrap().len() > 200);
    assert_took_at_most(120, &result);
}

#[test]
fn the_faults_of_one_state_are_explained_only_while_there_is_room() {
    let line = "--max-memory 64m --max-time 2s --keep-going Costly -- failures 10000";
    let (check, result) = Sandbox::new().check(line);
    check.exits(1).prints("There may be more violations");
    assert_took_at_most(80, &result);
}

#[test]
fn a_page_of_many_violations_stays_within_the_memory() {
    let line = "--max-memory 200m --keep-going --html page.html Costly -- failures 40";
    let (check, result) = Sandbox::new().check(line);
    assert!(!check.exits(1).stdout.contains("lacks a schedule"));
    assert_eq!(result["violations"].as_array().unwrap().len(), 40);
    assert_took_at_most(200, &result);
}

#[test]
fn a_page_keeps_the_last_steps_that_it_has_room_for() {
    let sandbox = Sandbox::new();
    let line = "--jobs 1 --max-memory 100m --html page.html Costly -- update 100000";
    sandbox.check(line).0.exits(1);
    assert!(
        std::fs::read_to_string(sandbox.path("page.html")).unwrap().contains(r#""is_cut":true"#)
    );
}

#[test]
fn a_schedule_of_many_steps_is_explained_in_little_memory() {
    let sandbox = Sandbox::new();
    let (check, result) = sandbox.check("--jobs 1 --max-memory 100m Costly -- steps 40000");
    check.exits(1).prints("main throws it");
    assert_took_at_most(120, &result);
    sandbox.assert_replays(&result, &result["violations"][0]);
}

#[test]
fn a_long_computation_hides_no_lost_update_before_it() {
    let (check, _) = Sandbox::new().check("--jobs 1 Costly -- update 2000000");
    check.exits(1).prints("changed it after").prints("(computes for long)");
}

/// The search goes on for good after its violation, until it is killed.
#[test]
fn the_trace_is_written_before_it_is_explained() {
    let sandbox = Sandbox::new();
    let source = "public class Endless {
        static volatile long count;
        public static void main(String[] args) {
            new Thread(() -> { assert count > 0; }).start();
            while (true) count++;
        }
    }";
    sandbox.write("Endless.java", source);
    let words = "--jobs 1 --keep-going --max-time 60s --max-memory 1g --trace-dir . Endless.java";
    let mut check = sandbox.heddle("check");
    let mut check =
        check.args(words.split(' ')).stdout(std::process::Stdio::null()).spawn().unwrap();
    let path = sandbox.path("Endless.trace.json");
    while !path.exists() && check.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    check.kill().unwrap();
    check.wait().unwrap();

    let early: Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    assert!(early["violation"].is_null());
    assert!(
        !sandbox
            .call("replay Endless.trace.json")
            .exits(1)
            .prints("AssertionError")
            .stdout
            .contains("warning")
    );
}

#[cfg(target_os = "linux")]
#[test]
fn a_limit_on_address_space_ends_a_search_as_a_budget_does() {
    for (kibibytes, options) in [(400_000, "--jobs 1"), (700_000, "--jobs 64 --max-memory 8g")] {
        let script = format!(
            "ulimit -v {kibibytes}; exec \"$@\" --strategy dfs {options} Excess -- count beside"
        );
        let sandbox = Sandbox::new();
        let mut shell = sandbox.command("sh");
        shell.args(["-c", &script, "sh", &crate::common::HEDDLE, "check", "-cp", &CLASSES]);
        crate::finish(&mut shell).exits(3).prints("incomplete: ");
    }
}
