//! `test-programs/maven`.

use std::fs;

use crate::{JAR, Project, answers, assert_has, assert_refused, expected, finish, result_of};

const ACCOUNT: &str = "ledger/src/main/java/sample/ledger/Account.java";
const BANK_TEST: &str = "bank/src/test/java/sample/bank/BankTest.java";

fn sample() -> Project {
    let project = Project::new("maven", "mvnw", "mvn");
    let from_file =
        format!("0.1.0</version><scope>system</scope><systemPath>{}</systemPath>", *JAR);
    project.edit("bank/pom.xml", "0.1.0</version>\n      <scope>test</scope>", &from_file);
    project
}

#[test]
fn heddle_test_follows_the_build_and_asks_it_once() {
    let project = sample();
    let results = project.results("", &["--lcov", "all.info"]);
    let all = expected(&[
        ("FeesTest#theModuleProvidesThem", "verified"),
        ("BankTest#depositsAddUp", "verified"),
        ("BankTest#hasTooSmallABudget", "incomplete"),
        ("BankTest#interestIsLostWithoutTheLock[1]", "verified"),
        ("BankTest#interestIsLostWithoutTheLock[2]", "assertion"),
        ("BankTest#opposingTransfersDeadlock", "deadlock"),
    ]);
    assert_eq!(answers(&results), all);
    let deadlock = result_of(&results, "Deadlock");
    assert_eq!([&deadlock["module"], &deadlock["strategy"]], ["bank", "dfs"]);
    // The test's set-up needs its properties, its variable and its folder.
    project.0.assert_replays(deadlock, &deadlock["violations"][0]);

    // genhtml looks for each source from the folder in which it runs.
    let lcov = fs::read_to_string(project.path("all.info")).unwrap();
    let sources = Vec::from_iter(lcov.lines().filter_map(|line| line.strip_prefix("SF:")));
    assert!(sources.contains(&ACCOUNT) && sources.contains(&BANK_TEST), "{sources:?}");
    assert!(sources.iter().all(|it| project.path(it).is_file()), "{sources:?}");

    let named = project.results("", &["sample.bank.ManualTest"]);
    assert_eq!(answers(&named), expected(&[("ManualTest#isExcluded", "assertion")]));
    let tagged = project.results("", &["--include-tag", "slow"]);
    assert_eq!(answers(&tagged), expected(&[("BankTest#hasAnExcludedTag", "assertion")]));
    assert_has(&project.heddle("", &["test", "--list", BANK_TEST]).stdout, "#depositsAddUp");
    assert_refused(&project.heddle("", &["test", "sample.Absent"]), "sample.Absent matches no");

    // The annotation covers heddle.toml, and the command line covers the annotation.
    let config = "[defaults]\nseed = 7\n[[tests]]\nmatch = '*Bank*'\nstrategy = 'pct'";
    fs::write(project.path("heddle.toml"), config).unwrap();
    let small = &project.results("", &["*#hasTooSmall*", "--max-states", "100000"])[0];
    assert_eq!([&small["verdict"], &small["strategy"]], ["verified", "dfs"]);
    assert_eq!(small["seed"], 7);
    assert_eq!(project.builds(), 1);
}

#[test]
fn no_stale_class_or_setting_is_checked() {
    let (project, folder) = (sample(), "bank/src/test");
    let listed = project.heddle(folder, &["test", "--list"]);
    assert!(listed.stdout.contains("BankTest") && !listed.stdout.contains("Fees"), "{listed:#?}");

    project.edit(ACCOUNT, "void addInterest", "synchronized void addInterest");
    let results = project.results(folder, &["*#interest*"]);
    assert_eq!(answers(&results).into_values().collect::<Vec<_>>(), ["verified"; 2]);

    project.edit("pom.xml", ">EUR<", ">CHF<");
    let chosen = "<test>%regex[.*IT.class], BankTest#deposit*</test>";
    project.edit("bank/pom.xml", "<excludes>", &format!("{chosen}<excludes>"));
    let now = expected(&[
        ("BankIT#isNotNamedAsSurefireExpects", "assertion"),
        ("BankTest#depositsAddUp", "assertion"),
    ]);
    assert_eq!(answers(&project.results(folder, &[])), now);

    assert_eq!(project.builds(), 3);

    // Heddle has not run in this module yet, and Maven sees no change.
    project.edit(ACCOUNT, "return balance;", "return balanse;");
    assert_refused(&project.heddle("ledger", &["test"]), "balanse");
}

#[test]
fn sources_are_shown_in_the_encoding_of_the_build() {
    let project = sample();
    project.edit("pom.xml", "sourceEncoding>UTF-8", "sourceEncoding>ISO-8859-1");
    project.assert_shows_latin_1("bank");
}

#[test]
fn a_project_without_tests_or_without_its_tool_is_no_pass() {
    let project = Project::new("maven", "mvnw", "mvn");
    project.edit("pom.xml", "<module>bank</module>", "");
    fs::remove_dir_all(project.path("ledger/src")).unwrap();
    assert_refused(&project.heddle("", &["test"]), "no tests were found");

    fs::remove_file(project.path("mvnw")).unwrap();
    let mut heddle = project.0.heddle("test");
    heddle.args(["--rebuild", "--jdk"]).arg(crate::JDK.home()).env("PATH", project.path("empty"));
    assert_refused(&finish(&mut heddle), "cannot start mvn");
}

#[test]
fn mvn_test_reports_the_verdicts_of_heddle() {
    let project = sample();
    let report = "bank/target/surefire-reports/TEST-sample.bank.BankTest.xml";
    let build = project.run("", "mvn", &["-B", "test"]);
    assert_eq!(build.code, Some(1));
    let cases = project.test_cases(report, &build);
    let elements = cases.iter().map(|(name, case)| (name.clone(), case.0.clone())).collect();
    let all = expected(&[
        ("depositsAddUp", "passed"),
        ("hasTooSmallABudget", "skipped"),
        ("interestIsLostWithoutTheLock(boolean)[1]", "passed"),
        ("interestIsLostWithoutTheLock(boolean)[2]", "failure"),
        ("opposingTransfersDeadlock", "failure"),
    ]);
    assert_eq!(all, elements);
    let deadlock = &cases["opposingTransfersDeadlock"].1;
    assert_has(deadlock, "deadlock: ");
    assert_has(deadlock, "\tat sample.ledger.Account.transferTo(Account.java:26)");
    assert_has(&cases["interestIsLostWithoutTheLock(boolean)[2]"].1, "expected: <103>");

    let build = project.run("", "mvn", &["-B", "test", "-Dheddle.binary=/absent/heddle"]);
    assert_has(&project.test_cases(report, &build)["depositsAddUp"].1, "cargo install");
}
