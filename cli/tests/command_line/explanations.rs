//! The text that explains a violation. `test-programs/reports` holds whole reports, which
//! `UPDATE_SNAPSHOTS=1` writes anew.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use test_programs::Case;

use crate::{CLASSES, Finished, Sandbox, common, finish};

const SNAPSHOTS: [&str; 9] = [
    "monitors/LockOrder",
    "monitors/RemoteAgent",
    "concurrent/MapCheckThenAct",
    "concurrent/PoolStarvation",
    "concurrent/MissingUnlockOnException",
    "monitors/ClassInitCycle",
    "monitors/Philosophers",
    "races/RaceAsError",
    "livelock/SpinOnSkippedFlag",
];

static CASES: LazyLock<(Vec<Case>, String)> = LazyLock::new(|| {
    let read = |name| Case::read(programs().join(format!("{name}.java"))).unwrap();
    let cases = SNAPSHOTS.map(read).to_vec();
    let classes = common::classes(&cases, None);
    (cases, classes)
});

fn programs() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../test-programs").canonicalize().unwrap()
}

/// Without the command that replays it and the figures.
fn explanation(finished: &Finished) -> &str {
    finished.exits(1).stdout.split("\nReplay it with:").next().unwrap()
}

#[test]
fn reports_match_their_snapshots_and_replays_tell_the_same() {
    let (cases, classes) = &*CASES;
    for case in cases {
        let (sandbox, name) = (Sandbox::new(), &case.name);
        sandbox.write(&format!("{name}.java"), fs::read(&case.source).unwrap());
        let mut check = sandbox.heddle("check");
        check.args(["-cp", classes, "--strategy", "preemption-bound"]).args(&case.options);
        let check = finish(check.args([name, "--"]).args(&case.arguments));
        let report = explanation(&check);

        let snapshot = programs().join(format!("reports/{name}.txt"));
        if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
            fs::write(&snapshot, report).unwrap();
        }
        assert_eq!(report, fs::read_to_string(snapshot).unwrap(), "\n{report}");
        assert!(check.stdout.lines().count() <= 60, "{}", check.stdout);
        let files = report.split([' ', '\n']).filter_map(|word| word.split_once(".java:"));
        assert!(files.into_iter().all(|(file, _)| file == name), "{report}");
        sandbox.call(&format!("replay heddle-out/{name}.trace.json")).exits(1).prints(report);
    }
}

#[test]
fn shrinking_takes_out_the_preemptions_of_a_random_walk() {
    let preemptions = |option: &str| {
        let words =
            format!("-cp {} --strategy random-walk --seed 1 {option} Philosophers -- 6", CASES.1);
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
