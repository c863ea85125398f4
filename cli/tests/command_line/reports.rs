//! What the text and the JSON say.

use std::process::Stdio;

use serde_json::{Value, json};

use crate::{CLASSES, Sandbox, finish};

#[test]
fn the_json_of_a_proof() {
    let (check, result) = Sandbox::new().check("--seed 5 Echo");
    check.exits(0).prints("verified: ").prints("under the Java memory model");
    for (key, value) in [
        ("target", json!("Echo")),
        ("verdict", json!("verified")),
        ("violations", json!([])),
        ("races", json!([])),
        ("memory_model", json!("java")),
        ("seed", json!(5)),
        ("reason", Value::Null),
        ("outcomes", Value::Null),
    ] {
        assert_eq!(result[key], value, "{key}");
    }
    for key in ["states", "transitions", "instructions", "last_pass_states", "restarts"] {
        assert!(result["stats"][key].is_u64(), "{key}");
    }
    assert!(result["stats"]["seconds"].is_f64() && result["stats"]["search_seconds"].is_f64());
}

#[test]
fn json_on_standard_output_stands_alone() {
    let words = ["-cp", &CLASSES, "--json", "-", "Echo", "--", "noise"];
    let check = finish(Sandbox::new().heddle("check").args(words));
    check.exits(0).complains("verified: ");
    let document: Value = serde_json::from_str(&check.stdout).unwrap();
    assert_eq!(document["results"][0]["verdict"], "verified");
}

#[test]
fn a_race_is_a_warning_that_narrows_the_proof() {
    let (check, result) = Sandbox::new().check("--memory-model sc --outcomes Racy");
    check.exits(0).prints("sequential consistency only");
    assert_eq!(result["races"][0]["location"], "Racy.value");
    assert_eq!(result["outcomes"], json!(["0\n", "1\n"]));
    assert_eq!(result["memory_model"], "sequential-consistency");
}

#[test]
fn races_off_hides_the_warning_but_not_the_narrower_proof() {
    let (check, result) = Sandbox::new().check("--memory-model sc --races off Racy");
    check.exits(0).prints("sequential consistency only");
    assert_eq!((&result["races"], &result["warnings"]), (&json!([]), &json!([])));
}

#[test]
fn a_proof_lists_its_assumptions() {
    let (check, result) = Sandbox::new().check("Assumes");
    check.exits(0).prints("identity hash codes").prints("--timeouts last");
    let assumptions = result["assumptions"].as_array().unwrap();
    assert!(assumptions.contains(&json!("identity-hashes")), "{assumptions:?}");
}

#[test]
fn a_violation_wins_over_what_is_unsupported() {
    let sandbox = Sandbox::new();
    let (check, result) = sandbox.check("CallsNative");
    check.exits(4).prints("unsupported: ");
    assert!(result["reason"].as_str().unwrap().contains("CallsNative.main"), "{result}");
    let (check, result) = sandbox.check("--keep-going --strategy bfs CallsNative -- fail");
    check.exits(1);
    assert_eq!(result["verdict"], "violation");
}

#[test]
fn the_text_of_a_program_cannot_steer_the_terminal() {
    let (check, result) = Sandbox::new().check("Escapes");
    check.exits(1).prints("\\u001b[2J");
    assert!(check.stdout.chars().all(|c| c == '\n' || !c.is_control()), "{:?}", check.stdout);
    assert!(!check.stdout.contains("\nverified"), "{}", check.stdout);
    assert!(result["violations"][0]["output"].as_str().unwrap().contains("\x1b[2J"));
}

#[test]
fn a_closed_pipe_is_an_error_and_no_panic() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let sandbox = Sandbox::new();
    let mut heddle = sandbox.heddle("check");
    heddle.args(["-cp", &CLASSES, "Echo"]).stdout(writer).stderr(Stdio::piped());
    let output = heddle.output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write to standard output"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error_and_no_panic() {
    let words = ["-cp", &CLASSES, "--json", "/dev/full", "Echo"];
    let check = finish(Sandbox::new().heddle("check").args(words));
    check.exits(2).prints("verified: ").complains("cannot write /dev/full");
}
