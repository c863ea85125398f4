//! Every strategy on real programs, and the portfolio on those too large to exhaust.

mod common;

use std::collections::BTreeSet;
use std::fs;

use serde_json::Value;
use test_programs::Case;

use common::{Finished, JDK, Sandbox, finish};

/// Left to run, these cover every schedule.
const COMPLETE: &str = "auto dfs bfs random-dfs preemption-bound upor most-blocked interleaving \
    coverage structural goal fsm efsm race-guided user";
const PARTIAL: &str = "random-walk enhanced-walk bitstate pct pos surw sampling";

struct Folder {
    cases: Vec<Case>,
    classes: String,
    sandbox: Sandbox,
}

impl Folder {
    fn new(name: &str) -> Self {
        let mut cases = test_programs::cases(name).unwrap();
        cases.retain(|case| case.release <= JDK.release());
        let (classes, cache) = (common::classes(&cases, None), env!("CARGO_TARGET_TMPDIR"));
        let classes = test_programs::class_path(classes.as_ref(), &cases, cache.as_ref()).unwrap();
        Self { classes: classes.into_string().unwrap(), cases, sandbox: Sandbox::new() }
    }

    fn case(&self, name: &str) -> &Case {
        self.cases.iter().find(|case| case.name == name).unwrap()
    }

    /// With one job and the seed 1, unless `options` say otherwise.
    fn check(&self, name: &str, options: &str) -> (Finished, Value) {
        let case = self.case(name);
        let mut words = vec!["-cp", &self.classes, "--seed", "1", "--jobs", "1"];
        words.extend(case.options.iter().map(String::as_str).chain(options.split_whitespace()));
        words.extend([name, "--"].into_iter().chain(case.arguments.iter().map(String::as_str)));
        self.sandbox.result("check", &words)
    }

    #[track_caller]
    fn assert_finds(&self, name: &str, options: &str) -> Value {
        let (check, result) = self.check(name, options);
        let violation = &result["violations"][0];
        assert_eq!(
            violation["kind"],
            self.case(name).expect,
            "{name} {options}:\n{}",
            check.stdout
        );
        self.sandbox.assert_replays(&result, violation);
        result
    }
}

fn all_strategies() -> impl Iterator<Item = &'static str> {
    COMPLETE.split(' ').chain(PARTIAL.split(' '))
}

#[test]
fn every_strategy_finds_the_classic_bugs() {
    let monitors = Folder::new("monitors");
    for strategy in all_strategies() {
        for name in ["Philosophers", "RemoteAgent", "LostNotify"] {
            let result = monitors.assert_finds(name, &format!("--strategy {strategy}"));
            assert!(strategy == "auto" || result["decided_by"] == strategy, "{result}");
        }
    }
}

#[test]
fn a_heuristic_works_with_each_ranking() {
    let monitors = Folder::new("monitors");
    for heuristic in ["most-blocked", "interleaving", "efsm"] {
        for ranking in
            ["--a-star", "--discrepancies", "--beam 200", "--queue-limit 200", "--random-ties"]
        {
            monitors.assert_finds("Philosophers", &format!("--strategy {heuristic} {ranking}"));
        }
    }
}

#[test]
fn only_a_strategy_that_leaves_nothing_out_verifies() {
    let monitors = Folder::new("monitors");
    let code = |options: &str| {
        monitors.check("Dekker", &format!("--walks 50 --strategy {options}")).0.code
    };
    for strategy in COMPLETE.split(' ') {
        assert_eq!(code(strategy), Some(0), "{strategy}");
    }
    let limited = ["goal --beam 1", "goal --queue-limit 1", "preemption-bound --max-preemptions 0"];
    for strategy in PARTIAL.split(' ').chain(limited) {
        assert_eq!(code(strategy), Some(3), "{strategy}");
    }
}

#[test]
fn auto_finds_the_bugs_of_programs_too_large_to_exhaust() {
    let hunt = Folder::new("hunt");
    for case in &hunt.cases {
        for jobs in [1, 3] {
            let result =
                hunt.assert_finds(&case.name, &format!("--jobs {jobs} --max-states 5000000"));
            assert!(all_strategies().any(|name| result["decided_by"] == name), "{result}");
        }
    }
}

#[test]
fn auto_finds_the_bugs_of_tests_of_real_size() {
    let scale = Folder::new("scale");
    for case in &scale.cases {
        let result = scale.assert_finds(&case.name, "--max-states 5000000");
        assert!(result["violations"][0]["preemptions"].as_u64() < Some(10), "{result}");
    }
}

#[test]
fn sampling_keeps_the_rules_of_the_search() {
    let sampling = Folder::new("sampling");
    for case in &sampling.cases {
        if case.expect == "verified" {
            let (check, result) = sampling.check(&case.name, "--strategy sampling --walks 12");
            assert_eq!(check.code, Some(3), "{}", check.stdout);
            assert!(result["stats"]["executions"].as_u64() > Some(0), "{result}");
        } else {
            sampling.assert_finds(&case.name, "--strategy sampling");
        }
    }
}

#[test]
fn sampling_finds_the_faults_of_time_and_raises_no_false_alarm() {
    let time = Folder::new("time");
    for case in &time.cases {
        let options = "--strategy sampling --max-states 20000";
        match case.expect.as_str() {
            "verified" => {
                assert_eq!(time.check(&case.name, options).0.code, Some(3), "{}", case.name)
            }
            "assertion" | "exception" | "deadlock" => drop(time.assert_finds(&case.name, options)),
            _ => {}
        }
    }
}

#[test]
fn sampling_finds_the_failures_that_pass_in_silence() {
    let failures = Folder::new("failures");
    for case in &failures.cases {
        if case.expect == "verified" {
            let (check, _) = failures.check(&case.name, "--strategy sampling --max-states 5000");
            assert_eq!(check.code, Some(3), "{}", check.stdout);
        } else {
            failures.assert_finds(&case.name, "--strategy sampling --max-states 200000");
        }
    }
}

#[test]
fn auto_repeats_exactly_with_one_job() {
    let hunt = Folder::new("hunt");
    let run = || {
        let result = hunt.assert_finds("DeepCallChain", "--seed 7");
        let trace = hunt.sandbox.path(result["violations"][0]["trace"].as_str().unwrap());
        let counts =
            ["states", "transitions", "instructions"].map(|key| result["stats"][key].clone());
        (counts, result["violations"].clone(), fs::read(trace).unwrap())
    };
    assert!(run() == run());
}

/// Its counter is ordered only by volatile reads, which the first execution does not see.
#[test]
fn sampling_teaches_a_proof_no_race_that_is_none() {
    let bench = Folder::new("bench");
    let states =
        |options| bench.check("FilterLock", options).1["stats"]["states"].as_u64().unwrap();
    assert!(states("") < states("--strategy dfs") * 3 / 2);
}

#[test]
fn auto_does_not_sample_a_tiny_program_over_and_over() {
    let (check, result) = Folder::new("bench").check("EmptyMain", "");
    assert_eq!(check.code, Some(0), "{}", check.stdout);
    assert!(result["stats"]["executions"].as_u64().unwrap() <= 5, "{result}");
}

#[test]
fn workers_agree_on_a_proof() {
    let bench = Folder::new("bench");
    let run = |options| {
        let (check, result) = bench.check("FilterLock", options);
        assert_eq!(check.code, Some(0), "{}", check.stdout);
        let races = result["races"].as_array().unwrap().iter();
        let races: BTreeSet<_> = races.map(|race| race["location"].to_string()).collect();
        (races, result["memory_model"].clone(), result["assumptions"].clone())
    };
    assert_eq!(run("--jobs 3"), run("--strategy dfs"));
}

#[test]
fn an_incomplete_search_says_how_far_it_got() {
    let monitors = Folder::new("monitors");
    let options = "--strategy preemption-bound --max-preemptions 0 --lcov out/lcov.info";
    let (check, result) = monitors.check("Dekker", options);
    assert_eq!(result["preemption_bound"], 0);
    for part in
        ["at most 0 preemptions", "multiple conditions", "Lines never reached:\n  Dekker.java: "]
    {
        assert!(check.stdout.contains(part), "{}", check.stdout);
    }
    let coverage = &result["coverage"];
    assert!(coverage["branches"]["covered"].as_u64() < coverage["branches"]["total"].as_u64());
    let lcov = fs::read_to_string(monitors.sandbox.path("out/lcov.info")).unwrap();
    let record = lcov.split("end_of_record").find(|it| it.contains("SF:Dekker.java\n")).unwrap();
    let unreached = record.lines().filter_map(|line| line.strip_prefix("DA:")?.strip_suffix(",0"));
    let unreached: Vec<u16> = unreached.map(|line| line.parse().unwrap()).collect();
    assert_eq!(coverage["unreached_lines"]["Dekker.java"], Value::from(unreached));
}

/// The flag orders the two nestings, which a lock-order graph cannot see.
const FALSE_ALARM: &str = "public class Main {
    static final Object A = new Object(), B = new Object();
    static volatile boolean done;
    public static void main(String[] args) throws Exception {
        new Thread(() -> { synchronized (A) { synchronized (B) {} } done = true; }).start();
        while (!done) { Thread.yield(); }
        synchronized (B) { synchronized (A) { heddle.Verify.interesting(true); } }
        System.out.println(\"ended\");
    }
}";

#[test]
fn a_warning_that_no_schedule_confirms_is_no_violation() {
    let sandbox = Sandbox::new();
    fs::write(sandbox.path("Main.java"), FALSE_ALARM).unwrap();
    let (check, result) = sandbox.result("check", &["--strategy", "race-guided", "Main.java"]);
    assert_eq!(check.code, Some(0), "{check:#?}");
    assert_eq!(result["unconfirmed"][0]["kind"], "lock-cycle");
    assert!(check.stdout.contains("warning: unconfirmed: "), "{check:#?}");

    let run = finish(sandbox.heddle("run").args(["--analyze", "Main.java"]));
    assert_eq!((run.code, run.stdout.as_str()), (Some(0), "ended\n"));
    assert!(run.stderr.contains("Main.java:7") && run.stderr.contains("1 warning"), "{run:#?}");
}

#[test]
fn figures_that_make_no_sense_are_bad_usage() {
    let monitors = Folder::new("monitors");
    for (options, complaint) in [
        ("--strategy dfs --beam 5", "dfs is none"),
        ("--strategy goal --beam 0", "--beam"),
        ("--local-probability 2", "from 0 to 1"),
        ("--target Dekker", "a class and a line"),
        ("--strategy efsm --target Dekker:9999", "Dekker:9999"),
        ("--json - --lcov -", "the same file"),
    ] {
        let mut command = monitors.sandbox.heddle("check");
        let check =
            finish(command.args(["-cp", &monitors.classes, "Dekker"]).args(options.split(' ')));
        assert!(check.code == Some(2) && check.stderr.contains(complaint), "{options}: {check:#?}");
    }
}
