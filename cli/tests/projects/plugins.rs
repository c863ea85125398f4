//! The Maven goal and the Gradle task, from a release's repository and with no Heddle installed.

use std::fs;
use std::path::Path;

use crate::repository::{self, without_heddle};
use crate::{Finished, Project, assert_has, gradle};

const VIOLATION: &str = "Heddle has found a violation";

#[track_caller]
fn assert_ends(build: &Finished, code: i32, parts: &[&str]) {
    let text = format!("{}\n{}", build.stdout, build.stderr);
    assert_eq!(build.code, Some(code), "{text}");
    parts.iter().for_each(|part| assert_has(&text, part));
}

#[test]
fn maven_needs_only_the_repository() {
    let project = Project::new("maven", "mvnw", "mvn");
    // The user's local repository must not get this build. Maven's own plugins may stay in ours.
    let local = Path::new(env!("CARGO_TARGET_TMPDIR")).join("local-repository");
    let _ = fs::remove_dir_all(local.join("heddle"));
    let settings = [
        format!("-Dmaven.repo.local={}", local.display()),
        format!("-Dheddle.repository={}", repository::url()),
    ];
    let maven = |words: &[&str]| {
        without_heddle(
            &project,
            "mvn",
            &[&["-q", "-B", &settings[0], &settings[1]], words].concat(),
        )
    };

    // @ModelCheck finds the deadlock under Surefire, and then the goal does.
    let both = maven(&["test", "heddle:test", "-Dmaven.test.failure.ignore"]);
    let by_the_goal = ["1 test in ", "5 tests in ", "balance += amount;", VIOLATION];
    assert_ends(&both, 0, &by_the_goal);
    let cases =
        project.test_cases("bank/target/surefire-reports/TEST-sample.bank.BankTest.xml", &both);
    assert_has(&cases["opposingTransfersDeadlock"].1, "deadlock: ");

    let one = ["test-compile", "heddle:test", "-Dtest=BankTest#opposing*"];
    assert_ends(&maven(&one), 1, &["No test of this module matches BankTest#opposing*"]);
    let more = ["-Dsurefire.failIfNoSpecifiedTests=false", "-Dheddle.options=--sarif a b.sarif"];
    assert_ends(&maven(&[&one[..], &more].concat()), 1, &["deadlock: ", "1 test in ", VIOLATION]);
    assert!(project.path("bank/a b.sarif").exists());
    assert_ends(&maven(&[&one[..], &["-Dheddle.skip"]].concat()), 0, &[]);
    assert_eq!(project.builds(), 0, "the goal has started a second build");

    // In a build that Heddle has started, the goal stands back.
    project.edit("pom.xml", "<goals>", "<phase>process-test-classes</phase><goals>");
    let arguments = settings.map(|it| format!("--build-arg={it}"));
    assert_eq!(project.results("", &["*#opposing*", &arguments[0], &arguments[1]]).len(), 1);
}

#[test]
#[ignore = "needs Gradle 8 or newer on the PATH"]
fn gradle_needs_only_the_repository() {
    let project = gradle::sample();
    let all = without_heddle(&project, "gradle", &["heddleTest", "--configuration-cache"]);
    assert_ends(&all, 1, &["deadlock: ", "3 tests in ", "items++;", VIOLATION]);

    let words =
        [":shop:heddleTest", "--tests", "ShopTest.deliveries*", "-Pheddle.options=--json a"];
    assert_ends(&without_heddle(&project, "gradle", &words), 0, &["1 test in "]);
    assert!(project.path("shop/a").exists());
    assert_eq!(project.builds(), 0, "the task has started a second build");
}
