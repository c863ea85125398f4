//! How a report copes with its surroundings. The snapshots in `test-programs` hold whole reports.

use std::fs;
use std::path::{Path, PathBuf};

use test_programs::Case;

use crate::{CLASSES, Sandbox, common, finish};

fn programs() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../test-programs").canonicalize().unwrap()
}

#[test]
fn shrinking_takes_out_the_preemptions_of_a_random_walk() {
    let case = Case::read(programs().join("monitors/Philosophers.java")).unwrap();
    let classes = common::classes(&[case], None);
    let preemptions = |option: &str| {
        let words =
            format!("-cp {classes} --strategy random-walk --seed 1 {option} Philosophers -- 6");
        let sandbox = Sandbox::new();
        let (_, result) = sandbox.result("check", &words.split_whitespace().collect::<Vec<_>>());
        sandbox.assert_replays(&result, &result["violations"][0]);
        result["violations"][0]["preemptions"].as_u64().unwrap()
    };
    assert_eq!(preemptions(""), 1);
    assert!(preemptions("--no-shrink") > 1);
}

#[test]
fn without_sources_or_debug_information_the_waits_are_still_told() {
    let sandbox = Sandbox::new();
    sandbox.write("Embrace.java", fs::read(programs().join("command-line/Embrace.java")).unwrap());
    sandbox.jdk_tool("javac", "-g:none -d out Embrace.java");
    let check = sandbox.call("check -cp out Embrace");
    check.exits(1).prints("--> Embrace.lockBoth: waits here").prints("locks Object#1");
    check.prints("javac -g");
}

#[test]
fn sources_come_from_a_jar_and_a_stale_file_is_passed_over() {
    let sandbox = Sandbox::new();
    let source = fs::read_to_string(programs().join("command-line/Embrace.java")).unwrap();
    sandbox.write("stale/Embrace.java", source.replace("public class", "\n\n\npublic class"));
    sandbox.write("good/Embrace.java", source);
    sandbox.jdk_tool("jar", "cf sources.jar -C good Embrace.java");
    let (check, _) = sandbox.check("--source-path stale Embrace");
    check.prints("--> Embrace.java:8 in Embrace.lockBoth: waits here").prints("--source-path");
    let replay =
        sandbox.call("replay --source-path stale:sources.jar heddle-out/Embrace.trace.json");
    replay.prints("sources.jar/Embrace.java:8").prints("synchronized (second) {");
}

#[test]
fn colour_is_heddles_own_and_no_color_turns_it_off() {
    let sandbox = Sandbox::new();
    let source = fs::read_to_string(programs().join("command-line/Escapes.java")).unwrap();
    sandbox.write("Escapes.java", source.replace("(text);", "(text); // \x1b[2J"));
    let check = |no_color: &str| {
        let mut heddle = sandbox.heddle("check");
        heddle.env("CLICOLOR_FORCE", "1").env("NO_COLOR", no_color);
        finish(heddle.args(["-cp", &CLASSES, "Escapes"]))
    };
    let coloured = check("");
    coloured.prints("\x1b[31mexception").prints("// \\u001b[2J");
    for sequence in coloured.stdout.split('\x1b').skip(1) {
        let end = sequence.trim_start_matches(|it: char| it == '[' || it.is_ascii_digit());
        assert!(end.starts_with('m'), "{sequence:?}");
    }
    assert!(!check("1").stdout.contains('\x1b'));
}
