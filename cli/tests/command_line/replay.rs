//! A trace is all that a replay needs, and the exit code says what became of the violation.

use std::fs;

use serde_json::Value;

use crate::{Sandbox, finish, main_class};

const REPLAY_MAIN: &str = "replay heddle-out/Main.trace.json";

fn messages(result: &Value) -> Vec<&str> {
    let violations = result["violations"].as_array().unwrap();
    violations.iter().map(|violation| violation["message"].as_str().unwrap()).collect()
}

#[test]
fn a_trace_replays_from_any_folder_with_all_its_settings() {
    let sandbox = Sandbox::new();
    sandbox.write("Settings.class", crate::class_file("Settings"));
    sandbox.write("note.txt", "");
    let words = ["-Dcolour=red", "--processors", "7", "Settings", "--", "two words"];
    let (check, result) = sandbox.result("check", &words);
    check.exits(1);
    assert!(messages(&result)[0].contains("two words red 7 true"), "{result}");

    let elsewhere = Sandbox::new();
    let trace = result["violations"][0]["trace"].as_str().unwrap();
    elsewhere.write(trace, fs::read(sandbox.path(trace)).unwrap());
    elsewhere.assert_replays(&result, &result["violations"][0]);
}

#[test]
fn a_trace_keeps_the_semantics() {
    let sandbox = Sandbox::new();
    let (check, result) = sandbox.check("--races error Racy");
    check.exits(1);
    assert_eq!(result["violations"][0]["kind"], "race");
    sandbox.assert_replays(&result, &result["violations"][0]);
}

#[test]
fn a_source_is_compiled_again_so_that_a_fix_shows() {
    let sandbox = Sandbox::new();
    sandbox.write("Main.java", main_class("Main", "assert args.length == 1;"));
    sandbox.call("check Main.java").exits(1);
    sandbox.call(REPLAY_MAIN).exits(1).prints("assertion: ");
    sandbox.write("Main.java", main_class("Main", "assert args.length == 0;"));
    let (replay, result) = sandbox.result("replay", &["heddle-out/Main.trace.json"]);
    replay.exits(0).prints("passed: ");
    assert_eq!(result["replay"], true);
    assert_eq!(result["memory_model"], Value::Null);
}

#[test]
fn a_trace_that_no_longer_fits_is_bad_input() {
    let sandbox = Sandbox::new();
    let failing_thread = "new Thread(() -> { throw new Error(); }).start();";
    sandbox.write("Main.java", main_class("Main", failing_thread));
    sandbox.call("check Main.java").exits(1);
    sandbox.write("Main.java", main_class("Main", ""));
    sandbox.call(REPLAY_MAIN).exits(2).complains("no longer fits");
}

#[test]
fn a_trace_survives_a_move_to_another_machine() {
    let sandbox = Sandbox::new();
    sandbox.check("TwoFailures").0.exits(1);
    let json = fs::read(sandbox.path("heddle-out/TwoFailures.trace.json")).unwrap();
    let mut trace: Value = serde_json::from_slice(&json).unwrap();
    let gone = sandbox.path("gone");
    trace["jdk"]["home"] = gone.to_str().into();
    trace["working_directory"] = gone.to_str().into();
    trace["program"]["class_path"][0] = gone.to_str().into();
    sandbox.write("moved.json", trace.to_string());

    sandbox.call("replay moved.json").exits(2).complains("cannot find the class TwoFailures");
    finish(sandbox.heddle("replay").args(["-cp", &crate::CLASSES, "moved.json"])).exits(1);
}

#[test]
fn keep_going_gives_each_violation_its_own_trace() {
    let sandbox = Sandbox::new();
    assert_eq!(messages(&sandbox.check("TwoFailures").1).len(), 1);

    let (check, result) = sandbox.check("--keep-going TwoFailures");
    check.exits(1).prints("2 violations");
    let mut found = messages(&result);
    found.sort();
    assert!(found[0].contains("AssertionError: early"), "{found:?}");
    assert!(found[1].contains("IllegalStateException: late"), "{found:?}");
    for violation in result["violations"].as_array().unwrap() {
        sandbox.assert_replays(&result, violation);
    }
    assert_eq!(fs::read_dir(sandbox.path("heddle-out")).unwrap().count(), 2);
}

#[cfg(unix)]
#[test]
fn the_printed_command_replays_in_a_shell() {
    let sandbox = Sandbox::new();
    let words = ["-cp", &crate::CLASSES, "--trace-dir=-it's $HOME", "TwoFailures"];
    let (check, _) = sandbox.result("check", &words);
    let mut lines = check.stdout.lines().skip_while(|line| !line.starts_with("Replay it"));
    finish(sandbox.command("sh").args(["-c", lines.nth(1).unwrap()]))
        .exits(1)
        .prints("The schedule");
}

#[test]
fn a_trace_that_cannot_be_written_does_not_cost_the_report() {
    let sandbox = Sandbox::new();
    sandbox.write("heddle-out", "a file is in the way");
    sandbox.check("TwoFailures").0.exits(2).prints("The schedule").complains("--trace-dir");
}

#[test]
fn every_strategy_finds_a_deadlock_that_replays() {
    let sandbox = Sandbox::new();
    for strategy in ["auto", "dfs", "bfs", "random-dfs", "most-blocked", "interleaving"] {
        let (check, result) = sandbox.check(&format!("--strategy {strategy} --seed 1 Embrace"));
        check.exits(1);
        assert_eq!(result["strategy"], strategy);
        sandbox.assert_replays(&result, &result["violations"][0]);
    }
}

#[test]
fn a_seed_repeats_the_whole_result() {
    let sandbox = Sandbox::new();
    let [first, second] = [(); 2].map(|()| {
        let result = sandbox.check("--strategy random-dfs --seed 7 --jobs 1 Embrace").1;
        let trace = fs::read(sandbox.path("heddle-out/Embrace.trace.json")).unwrap();
        (result["stats"]["transitions"].clone(), trace)
    });
    assert_eq!(first, second);
}
