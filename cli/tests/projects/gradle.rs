//! `test-programs/gradle`. `.ci/run` installs Gradle, and runs these with `--ignored`.

use std::process::Command;

use crate::repository::{self, without_heddle};
use crate::{JDK, Project, answers, assert_has, expected, result_of};

/// A step is placed in the user's code, and this line is in the jar of a sibling project.
const IN_THE_SIBLING: &str = "Shelf.java:20";

pub fn sample() -> Project {
    let version = Command::new("gradle").arg("--version").env("JAVA_HOME", JDK.home()).output();
    let version =
        version.map(|it| String::from_utf8_lossy(&it.stdout).into_owned()).unwrap_or_default();
    let major =
        version.lines().find_map(|it| it.strip_prefix("Gradle ")?.split('.').next()?.parse().ok());
    assert!(major >= Some(8), "Gradle 8 or newer is not on the PATH");
    let project = Project::new("gradle", "gradlew", "gradle");
    project.edit("gradle.properties", "../../target/dist/maven", &repository::url());
    project
}

#[test]
#[ignore = "needs Gradle 8 or newer on the PATH"]
fn sources_are_shown_in_the_encoding_of_the_build() {
    let project = sample();
    let setting = "compileTestJava.options.encoding = 'ISO-8859-1'\ndependencies {";
    project.edit("shop/build.gradle", "dependencies {", setting);
    project.assert_shows_latin_1("shop");
}

#[test]
#[ignore = "needs Gradle 8 or newer on the PATH"]
fn heddle_test_follows_the_build_and_asks_it_once() {
    let project = sample();
    // The plugin's task must not start a second Heddle in the build that the first has started.
    project.edit("shop/build.gradle", "test {", "test {\n    dependsOn 'heddleTest'");
    let results = project.results("shop", &["--trace-dir", "../heddle-out"]);
    let all = expected(&[
        ("ShopTest#aSaleIsLost", "assertion"),
        ("ShopTest#deliveriesAddUp[1]", "verified"),
        ("ShopTest#opposingMovesDeadlock", "deadlock"),
    ]);
    assert_eq!(answers(&results), all);
    let replay = ["replay", "heddle-out/sample.shop.ShopTest.opposingMovesDeadlock.trace.json"];
    assert_has(&project.heddle("", &replay).stdout, "deadlock: ");

    assert_has(result_of(&results, "IsLost")["explanation"].as_str().unwrap(), IN_THE_SIBLING);

    assert_eq!(project.results("shop/src/test", &["*#aSale*"]).len(), 1);
    assert_eq!(project.builds(), 1);
}

#[test]
#[ignore = "needs Gradle 8 or newer on the PATH"]
fn gradle_test_reports_the_verdicts_of_heddle() {
    let project = sample();
    let build = without_heddle(&project, "gradle", &["test"]);
    assert_eq!(build.code, Some(1));
    let cases =
        project.test_cases("shop/build/test-results/test/TEST-sample.shop.ShopTest.xml", &build);
    let elements: Vec<&str> = cases.values().map(|case| case.0.as_str()).collect();
    assert_eq!(elements, ["failure", "failure", "passed"], "{cases:#?}");
    assert_has(&cases["aSaleIsLost()"].1, IN_THE_SIBLING);
    assert_has(
        &cases["opposingMovesDeadlock()"].1,
        "\tat sample.stock.Shelf.moveOneTo(Shelf.java:",
    );
}
