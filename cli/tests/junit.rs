//! `heddle test`, on the cases of `test-programs/junit`.

#[allow(dead_code)]
mod common;
#[allow(dead_code)]
#[path = "common/files.rs"]
mod files;
#[path = "junit/harnesses.rs"]
mod harnesses;
#[path = "junit/in_jars.rs"]
mod in_jars;
#[path = "junit/large_suites.rs"]
mod large_suites;
#[path = "junit/rough_use.rs"]
mod rough_use;
#[path = "junit/set_ups.rs"]
mod set_ups;
#[path = "junit/stale_reads.rs"]
mod stale_reads;
#[path = "common/suites.rs"]
mod suites;
#[path = "junit/ways_out.rs"]
mod ways_out;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use serde_json::Value;

use common::{Finished, Sandbox, finish};
use suites::{answer, files, results};

const CASES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../test-programs/junit");

/// Holds a folder of jars for each version of JUnit.
static VERSIONS: LazyLock<PathBuf> = LazyLock::new(|| {
    let goals = ["dependency:copy-dependencies", "dependency:copy"];
    suites::fetch_jars(CASES.as_ref(), &goals, "junit-jars")
});

static CLASSES: LazyLock<PathBuf> =
    LazyLock::new(|| compile("junit-classes", "newest", &sources()));

static SURROUNDINGS: LazyLock<PathBuf> = LazyLock::new(|| {
    let source = Path::new(CASES).join("surroundings/Surroundings.java");
    let classes = compile("junit-surroundings", "newest", &[source]);
    fs::remove_file(classes.join("Surroundings$Deleted.class")).unwrap();
    classes
});

fn compile(folder: &str, version: &str, sources: &[PathBuf]) -> PathBuf {
    suites::compile(folder, joined(jars(version)), sources)
}

fn sources() -> Vec<PathBuf> {
    files(Path::new(CASES), "java")
}

fn jars(version: &str) -> Vec<PathBuf> {
    files(&VERSIONS.join(version), "jar")
}

/// The newest jars but for those whose names hold one of these words.
fn jars_without(words: &[&str]) -> Vec<PathBuf> {
    let mut jars = jars("newest");
    jars.retain(|jar| {
        !words.iter().any(|it| jar.file_name().unwrap().to_str().unwrap().contains(it))
    });
    jars
}

fn joined(entries: impl IntoIterator<Item = PathBuf>) -> String {
    std::env::join_paths(entries).unwrap().into_string().unwrap()
}

fn test_on(sandbox: &Sandbox, classes: &Path, jars: Vec<PathBuf>, words: &[&str]) -> Finished {
    let class_path =
        joined([classes.to_owned(), sandbox.path("resources")].into_iter().chain(jars));
    finish(sandbox.heddle("test").args(["-cp", &class_path, "--seed", "1"]).args(words))
}

/// With the newest JUnit, as a project's own class path has it.
fn test(sandbox: &Sandbox, words: &[&str]) -> Finished {
    test_on(sandbox, &CLASSES, jars_without(&["launcher", "vintage"]), words)
}

fn listed(words: &[&str]) -> Vec<String> {
    let finished = test(&Sandbox::new(), &[&["--list"], words].concat());
    assert_eq!(finished.code, Some(0), "{}", finished.stderr);
    let mut names: Vec<String> = finished.stdout.lines().map(str::to_owned).collect();
    names.sort();
    names
}

/// Each target with its answer, sorted, for some of the classes in `Surroundings`.
fn answers_around(sandbox: &Sandbox, classes: &[&str]) -> Vec<String> {
    let selectors: Vec<String> = classes.iter().map(|it| format!("Surroundings${it}")).collect();
    let words: Vec<&str> =
        ["--json", "-"].into_iter().chain(selectors.iter().map(|it| &it[..])).collect();
    let results = results(&test_on(sandbox, &SURROUNDINGS, jars("newest"), &words));
    assert!(results.iter().all(|it| it["replay"] == false));
    let line = |it: &Value| format!("{} {}", it["target"].as_str().unwrap(), answer(it));
    let mut lines: Vec<_> =
        results.iter().map(|it| line(it).replace("Surroundings$", "")).collect();
    lines.sort();
    lines
}

fn add_resource(sandbox: &Sandbox, name: &str, content: &str) {
    let file = sandbox.path("resources").join(name);
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    fs::write(file, content).unwrap();
}

fn assert_answers(classes: &Path, jars: Vec<PathBuf>, sources: &[PathBuf]) {
    suites::assert_answers(joined([classes.to_owned()].into_iter().chain(jars)), sources);
}

#[test]
fn each_test_gets_the_answer_of_its_header_and_replays() {
    assert_answers(&CLASSES, jars_without(&["launcher", "vintage"]), &sources());
}

#[test]
fn old_versions_give_the_same_answers() {
    for (version, cases) in [
        ("3.8", ["JUnit3SignalTest", "JUnit3SuiteTest"]),
        ("4.8", ["JUnit4CollectorTest", "JUnit4ParameterizedTest"]),
        ("5.0", ["ParameterizedCounterTest", "TeardownLeakTest"]),
    ] {
        let sources = cases.map(|case| Path::new(CASES).join(format!("{case}.java")));
        assert_answers(&compile("junit-old", version, &sources), jars(version), &sources);
    }
}

#[test]
fn selectors_take_methods_globs_and_nested_classes() {
    assert_eq!(listed(&["SkippedTest#disabled"]), ["SkippedTest#disabled"]);
    assert_eq!(
        listed(&["Nested*#s*"]),
        ["NestedInventoryTest#startsEmpty", "NestedInventoryTest$WithOneItem#sellsTheLastItemOnce"]
    );
}

#[test]
fn the_name_of_an_invocation_selects_it() {
    let wanted = [
        ("ClassTemplateTest#divides[2][1]", "verified"),
        ("FactoryTest#counters[2][1]", "verified"),
        ("FactoryTest#counters[2][2]", "assertion"),
        ("OrderedTest#adds[2]", "verified"),
        ("ParameterizedCounterTest#volatileCounter[2]", "assertion"),
    ];
    let mut words = vec!["--json", "-", "FactoryTest#counters[2]"];
    words.extend(wanted.iter().map(|it| it.0).filter(|it| !it.ends_with("[2][2]")));
    let results = results(&test(&Sandbox::new(), &words));
    let got: Vec<_> =
        results.iter().map(|it| (it["target"].as_str().unwrap(), answer(it))).collect();
    assert_eq!(got, wanted);
    assert_eq!(listed(&["OrderedTest#adds[2]"]), ["OrderedTest#adds[2]"]);
}

#[test]
fn tag_expressions_and_categories_filter() {
    assert_eq!(listed(&["--include-tag", "slow & !db"]), ["TaggedTest#slow"]);
    assert_eq!(
        listed(&["TaggedTest", "--include-tag", "fast", "--include-tag", "none()"]),
        ["TaggedTest#fast", "TaggedTest#untagged"]
    );
    assert_eq!(listed(&["TaggedTest", "--exclude-tag", "any()"]), ["TaggedTest#untagged"]);
    assert_eq!(listed(&["--include-tag", "JUnit4OrderedTest$Slow"]), ["JUnit4OrderedTest#bFails"]);
}

#[test]
fn a_selector_keeps_the_predecessors_and_a_tag_removes_them() {
    let code =
        |words: &[&str]| test(&Sandbox::new(), &[&["JUnit4OrderedTest#c*"], words].concat()).code;
    assert_eq!(code(&[]), Some(0));
    assert_eq!(code(&["--exclude-tag", "JUnit4OrderedTest$VerySlow"]), Some(1));
}

#[test]
fn shards_divide_the_tests_evenly() {
    let (all, shards) = (listed(&[]), ["1/3", "2/3", "3/3"].map(|it| listed(&["--shard", it])));
    assert!(shards.iter().all(|shard| shard.len().abs_diff(all.len() / 3) <= 1));
    let mut together = shards.concat();
    together.sort();
    assert_eq!(together, all);
}

#[test]
fn the_summary_counts_the_tests_without_a_thread_apart() {
    let finished = test(&Sandbox::new(), &["TaggedTest", "TeardownLeakTest"]);
    let summary = finished.stdout.lines().last().unwrap();
    assert!(summary.ends_with(": 5 verified (4 with one thread), 1 with a violation"), "{summary}");
}

fn is_proved_by_assuming(selector: &str, assumption: &str) -> bool {
    let result = results(&test(&Sandbox::new(), &["--json", "-", selector])).remove(0);
    assert_eq!(answer(&result), "verified");
    result["assumptions"].as_array().unwrap().contains(&assumption.into())
}

#[test]
fn a_proof_says_if_it_has_left_out_repetitions() {
    assert!(is_proved_by_assuming("StartGateTest#atomicSequenceIsUnique", "repetitions"));
    assert!(!is_proved_by_assuming("RepetitionTest#skipsTheLast", "repetitions"));
}

/// Sampling would find the failure too, so the proof has to go alone.
#[test]
fn a_counter_that_seems_idle_keeps_the_repetitions_going() {
    let words = ["--json", "-", "--strategy", "dfs", "CountingRepetitionTest"];
    assert_eq!(answer(&results(&test(&Sandbox::new(), &words))[0]), "assertion");
}

#[test]
fn a_proof_says_if_it_has_cut_daemons_short() {
    assert!(is_proved_by_assuming("DaemonTest#countsForEver", "daemons"));
    assert!(!is_proved_by_assuming("DaemonTest#endsLater", "daemons"));
}

#[test]
fn a_disabled_test_is_skipped_under_sampling_too() {
    let words = ["--strategy", "sampling", "--walks", "3", "--json", "-", "SkippedTest#disabled"];
    let finished = test(&Sandbox::new(), &words);
    assert_eq!((answer(&results(&finished)[0]), finished.code), ("skipped", Some(0)));
}

#[test]
fn the_platforms_properties_count_but_for_its_parallel_mode() {
    let sandbox = Sandbox::new();
    let properties = "junit.jupiter.testinstance.lifecycle.default=per_class\n\
        junit.jupiter.testmethod.order.default=org.junit.jupiter.api.MethodOrderer$MethodName\n\
        junit.jupiter.execution.parallel.enabled=true\n";
    add_resource(&sandbox, "junit-platform.properties", properties);
    assert_eq!(
        answers_around(&sandbox, &["ConfiguredTest"]),
        ["ConfiguredTest#first verified", "ConfiguredTest#second verified"]
    );
}

#[test]
fn a_listener_of_the_launcher_runs_anew_for_each_test() {
    let sandbox = Sandbox::new();
    let service = "META-INF/services/org.junit.platform.launcher.LauncherSessionListener";
    add_resource(&sandbox, service, "Surroundings$SessionCounter");
    assert_eq!(
        answers_around(&sandbox, &["SessionTest", "MemberTest"]),
        ["MemberTest#isSetUp assertion", "SessionTest#hasOneSession verified"]
    );
}

#[test]
fn a_suite_brings_its_set_up() {
    assert_eq!(
        answers_around(&Sandbox::new(), &["AllTests", "MemberTest"]),
        ["MemberTest#isSetUp assertion", "MemberTest#isSetUp[AllTests] verified"]
    );
}

#[test]
fn a_class_that_cannot_be_listed_stops_no_other() {
    assert_eq!(
        answers_around(&Sandbox::new(), &["BrokenTest", "NamedTest", "SpawningTest"]),
        [
            "BrokenTest unsupported",
            "NamedTest#runs[1] verified",
            "NamedTest#runs[2] verified",
            "SpawningTest unsupported"
        ]
    );
}

#[test]
fn a_source_file_is_compiled_and_its_trace_replays() {
    let (sandbox, source) = (Sandbox::new(), format!("{CASES}/TeardownLeakTest.java"));
    let jars = joined(jars("newest"));
    let words = ["-cp", &jars, "--jobs", "1", "--fail-fast", "--json", "-", &source];
    let results = results(&finish(sandbox.heddle("test").args(words)));
    let last = results.last().unwrap();
    assert_eq!(last["target"], "TeardownLeakTest#queriesInParallel");
    sandbox.assert_replays(last, &last["violations"][0]);
}

#[test]
fn finding_no_test_is_never_a_pass() {
    let sandbox = Sandbox::new();
    let on = |classes: &Path, jars, words: &[&str]| test_on(&sandbox, classes, jars, words);
    let refusals = [
        (test(&sandbox, &["SkippedTest#missing"]), "SkippedTest#missing matches no test"),
        (test(&sandbox, &["SkippedTest#disabled[1]"]), "disabled[1] matches no test"),
        (test(&sandbox, &["FactoryTest#counters[3]"]), "has no such invocation"),
        (test(&sandbox, &["MissingTest"]), "MissingTest matches no class"),
        (test(&sandbox, &["TaggedTest", "--include-tag", "missing"]), "leave no test"),
        (test(&sandbox, &["--include-tag", "a &"]), "expected a tag and found the end"),
        (test(&sandbox, &["--shard", "0/8"]), "from 1/8 to 8/8"),
        (on(&sandbox.path("empty"), jars("newest"), &[]), "no tests were found"),
        (on(&CLASSES, Vec::new(), &[]), "found no JUnit"),
        (on(&CLASSES, jars_without(&["engine"]), &["TaggedTest"]), "lacks junit-jupiter-engine"),
        (on(&SURROUNDINGS, jars("newest"), &["Surroundings$BrokenTest"]), "Surroundings$Deleted"),
    ];
    for (finished, cause) in refusals {
        assert_eq!(finished.code, Some(2), "{cause}");
        assert!(finished.stderr.contains(cause), "{}", finished.stderr);
    }
}
