//! Several workers find what one does, and all together stay within the memory budget.

#[allow(dead_code)]
mod common;

use std::collections::BTreeSet;
use std::sync::LazyLock;

use serde_json::Value;

use common::Sandbox;

static CLASSES: LazyLock<String> =
    LazyLock::new(|| common::classes(&test_programs::cases("parallel").unwrap(), None));

fn check(sandbox: &Sandbox, classes: &str, line: &str) -> Value {
    let words: Vec<_> = ["-cp", classes].into_iter().chain(line.split_whitespace()).collect();
    sandbox.result("check", &words).1
}

/// All that must not depend on the number of workers. A list shows what is told twice.
fn findings(result: &Value) -> [Vec<String>; 5] {
    let list = |key: &str, part: &dyn Fn(&Value) -> String| {
        let mut list: Vec<_> = result[key].as_array().unwrap().iter().map(part).collect();
        list.sort();
        list
    };
    // Which threads play the parts of a race is up to the schedule.
    let violation =
        |it: &Value| it[if it["kind"] == "race" { "kind" } else { "message" }].to_string();
    [
        vec![result["verdict"].to_string()],
        list("violations", &violation),
        list("races", &|race| race["location"].to_string()),
        list("outcomes", &Value::to_string),
        list("assumptions", &Value::to_string),
    ]
}

#[test]
fn findings_do_not_depend_on_the_workers() {
    let sandbox = Sandbox::new();
    let run = |options: &str| {
        let line = format!("--keep-going --outcomes --races error {options} Tombola");
        check(&sandbox, &CLASSES, &line)
    };
    let alone = run("--jobs 1 --strategy dfs");
    let expected = findings(&alone);
    assert_eq!(alone["stats"]["workers"], 1);
    assert_eq!(BTreeSet::from_iter(&expected[1]).len(), 4, "{expected:?}");
    for strategy in ["dfs", "bfs", "random-dfs", "auto"] {
        let result = run(&format!("--jobs 4 --strategy {strategy}"));
        assert!(result["stats"]["workers"].as_u64() > Some(1), "{strategy} ran on one thread");
        assert_eq!(findings(&result), expected, "{strategy}");
        if strategy == "dfs" {
            let violations = result["violations"].as_array().unwrap();
            violations.iter().for_each(|violation| sandbox.assert_replays(&result, violation));
        }
    }
}

#[test]
fn further_workers_tell_symmetric_threads_apart_as_the_first_does() {
    for program in ["JoinsOneOfTwins", "JoinsTwinsOutOfOrder"] {
        let run = |options: &str| {
            check(&Sandbox::new(), &CLASSES, &format!("--outcomes {options} {program}"))
        };
        let plain = run("--strategy dfs --jobs 1 --without symmetry");
        assert_eq!(plain["verdict"], "verified", "{program}");
        let shared = run("--strategy dfs --jobs 3");
        assert!(shared["stats"]["workers"].as_u64() > Some(1), "{program} ran on one thread");
        assert_eq!(findings(&shared), findings(&plain), "{program}");
        let states = |result: &Value| result["stats"]["states"].as_u64().unwrap();
        assert!(states(&shared) < states(&plain), "{program} gains nothing from symmetry");
    }
}

#[test]
fn workers_store_each_state_once() {
    let classes = common::classes(&test_programs::cases("bench").unwrap(), None);
    let run = |options: &str| {
        // Without a reduction, the states do not depend on the order in which they are met.
        let line = format!("--no-reduction {options} FilterLock -- 3");
        let result = check(&Sandbox::new(), &classes, &line);
        assert_eq!(result["verdict"], "verified");
        ["workers", "last_pass_states"].map(|key| result["stats"][key].as_u64().unwrap())
    };
    let [_, expected] = run("--jobs 1 --strategy dfs");
    for strategy in ["dfs", "bfs"] {
        let [workers, states] = run(&format!("--jobs 4 --strategy {strategy}"));
        assert_eq!((workers > 1, states), (true, expected), "{strategy}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_program_that_allocates_without_end_stays_within_the_budget() {
    const LIMIT: u64 = 64 << 20;
    let cases = ["objects", "arrays", "huge", "objects first", "arrays first", "huge first"];
    for (jobs, how) in cases.map(|how| (1, how)).into_iter().chain([(3, "states")]) {
        let line = format!("--jobs {jobs} --max-memory {LIMIT} Hoarder -- {how}");
        let result = check(&Sandbox::new(), &CLASSES, &line);
        assert_eq!(result["verdict"], "incomplete", "{how}");
        assert!(result["reason"].as_str().unwrap().contains("--max-memory"), "{how}: {result}");
        let peak = result["stats"]["peak_memory_bytes"].as_u64().unwrap();
        assert!(peak < LIMIT + LIMIT / 8, "{how} took {} MiB", peak >> 20);
    }
}
