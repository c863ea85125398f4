//! `test-programs/builds`: in each module, Heddle's tests and outcomes are those of the build tool.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::Value;

use crate::{Project, assert_has, finish, reported, result_of};

const MAVEN_4: &str = "4.0.0-rc-4";

/// Lines such as `module pkg.Class#method fails`.
type Outcomes = BTreeSet<String>;

/// Runs Heddle and then the tool, compares them, and returns Heddle's report and its text.
fn compare(project: &Project, tool: &str, words: &[&str], reports: &str) -> (Value, String) {
    let checked = project.heddle("", &["test", "--json", "-"]);
    let report: Value = serde_json::from_str(&checked.stdout).expect(&checked.stderr);
    let mut by_tool = Outcomes::new();
    add_reports(&project.path(""), reports, &mut by_tool);
    assert_eq!(by_tool, Outcomes::new(), "Heddle must not have the tool run a test");

    let built = project.run("", tool, words);
    add_reports(&project.path(""), reports, &mut by_tool);
    assert!(by_tool.iter().any(|it| it.ends_with("fails")), "{built:#?}");
    let by_heddle = report["results"].as_array().unwrap().iter().map(|result| {
        let [module, target, verdict] =
            ["module", "target", "verdict"].map(|key| result[key].as_str().unwrap());
        let outcome = verdict.replace("verified", "passes").replace("violation", "fails");
        format!("{module} {target} {outcome}")
    });
    assert_eq!(by_heddle.collect::<Outcomes>(), by_tool);
    (report, checked.stderr)
}

fn add_reports(root: &Path, reports: &str, outcomes: &mut Outcomes) {
    for module in fs::read_dir(root).unwrap().map(Result::unwrap) {
        let mut pending = vec![module.path().join(reports)];
        while let Some(path) = pending.pop() {
            pending.extend(fs::read_dir(&path).into_iter().flatten().map(|it| it.unwrap().path()));
            let is_report = path.file_name().unwrap().to_string_lossy().starts_with("TEST-");
            // TestNG writes reports of its own beside those of Surefire.
            if is_report && !path.parent().unwrap().ends_with("junitreports") {
                for case in reported(&fs::read_to_string(path).unwrap()) {
                    let method = case.name.split(['(', '[']).next().unwrap();
                    let outcome = if case.element == "passed" { "passes" } else { "fails" };
                    let module = module.file_name().into_string().unwrap();
                    outcomes.insert(format!("{module} {}#{method} {outcome}", case.class));
                }
            }
        }
    }
}

fn modules_with_tests_left_out(report: &Value) -> Vec<&str> {
    let left_out = report["left_out"].as_array().unwrap();
    left_out.iter().map(|it| it["module"].as_str().unwrap()).collect()
}

#[test]
fn the_tests_are_those_that_maven_runs() {
    let project = Project::new("builds/maven", "mvnw", "mvn");
    let words = ["-B", "-q", "test", "-Dmaven.test.failure.ignore"];
    let (report, text) = compare(&project, "mvn", &words, "target/surefire-reports");
    assert_eq!(modules_with_tests_left_out(&report), ["methods", "engines"]);
    assert_has(&text, "Left out, and not checked:\n  methods: the integration tests of Failsafe");

    // A trace holds the JVM's options, and the suite file of TestNG.
    let results = report["results"].as_array().unwrap();
    for test in ["argfile.ATest#fails", "ngsuite.Client#fails"] {
        let result = result_of(results, test);
        project.0.assert_replays(result, &result["violations"][0]);
    }
    let named = ["test", "--list", "engines.OldTest", "ngsuite.UnlistedTest"];
    let listed = project.heddle("", &named).stdout;
    assert_eq!(listed, "engines.OldTest#excluded\nngsuite.UnlistedTest#excluded\n");
}

#[test]
#[ignore = "needs Gradle 8 or newer on the PATH"]
fn the_tests_are_those_that_gradle_runs() {
    let project = Project::new("builds/gradle", "gradlew", "gradle");
    let (report, text) = compare(&project, "gradle", &["test", "--continue"], "build/test-results");
    assert_eq!(modules_with_tests_left_out(&report), ["onlyif", "othertask", "engines", "testng"]);
    assert_has(&text, "--build-arg :othertask:soakTest adds it");
}

#[test]
fn a_subproject_of_maven_4_is_built_with_its_siblings() {
    let tools = Path::new(env!("CARGO_TARGET_TMPDIR")).join("maven-4");
    let maven = tools.join(format!("apache-maven-{MAVEN_4}/bin/mvn"));
    if !maven.exists() {
        let mut fetch = Command::new("mvn");
        fetch.args(["-q", "-B", "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:unpack"]);
        fetch.arg(format!("-Dartifact=org.apache.maven:apache-maven:{MAVEN_4}:tar.gz:bin"));
        let scratch = tempfile::tempdir().unwrap();
        fetch.arg(format!("-DoutputDirectory={}", tools.display())).current_dir(&scratch);
        let fetched = finish(&mut fetch);
        assert_eq!(fetched.code, Some(0), "{}", fetched.stdout);
    }
    let project = Project::new("builds/maven4", "mvnw", &format!("sh '{}'", maven.display()));
    let results = project.results("app", &[]);
    // The race is reported only if the sibling counts as the user's code.
    assert_eq!(result_of(&results, "ATest#races")["races"][0]["location"], "core.Counter.n");
    assert_eq!(results.len(), 1);
}
