//! A refusal about tests says what to do instead.

use crate::common::{Finished, Sandbox, finish};
use crate::{CLASSES, VERSIONS, jars, joined, test, test_on};

#[track_caller]
fn assert_way_out(finished: &Finished, way_out: &str) {
    assert_eq!(finished.code, Some(2), "{finished:#?}");
    assert!(finished.stderr.contains(way_out), "no {way_out:?} in {}", finished.stderr);
}

#[test]
fn check_of_a_test_class_gives_the_command_for_its_tests() {
    let sandbox = Sandbox::new();
    let class_path = joined([CLASSES.clone()].into_iter().chain(jars("newest")));
    sandbox.write("OneTest.java", "class OneTest { @org.junit.jupiter.api.Test void one() {} }");
    for (subcommand, target) in [("check", "TaggedTest"), ("run", "OneTest.java")] {
        let refused = finish(sandbox.heddle(subcommand).args(["-cp", &class_path, target]));
        let class_path = report::shell_word(&class_path);
        assert_way_out(&refused, &format!("\n  heddle test -cp {class_path} {target}\n"));
    }
}

#[test]
fn a_selector_that_matches_nothing_gets_the_one_that_was_meant() {
    let sandbox = Sandbox::new();
    sandbox.write("pom.xml", "<project/>");
    for (selector, way_out) in [
        ("TagedTest", "did you mean TaggedTest?"),
        ("SkippedTest.disabled", "did you mean SkippedTest#disabled?"),
        ("SkippedTest#disabeld", "did you mean SkippedTest#disabled?"),
        ("SkippedTest#disabled()", "did you mean SkippedTest#disabled?"),
        ("SkippedTest::disabled", "write SkippedTest#disabled"),
        ("TaggedTest,SkippedTest", "a word of its own"),
        ("#disabled", "*#method"),
        ("./", "is a folder"),
        ("pom.xml", "run `heddle test` in its folder"),
    ] {
        assert_way_out(&test(&sandbox, &[selector]), way_out);
    }
}

#[test]
fn what_no_class_fits_is_refused_before_any_test_is_listed() {
    let sandbox = Sandbox::new();
    let mut heddle = sandbox.heddle("test");
    let class_path = joined([CLASSES.clone()].into_iter().chain(jars("newest")));
    heddle.args(["-cp", &class_path, "*", "Absent*"]).env("HEDDLE_LOG", "info");
    let refused = finish(&mut heddle);
    assert_way_out(&refused, "Absent* matches no class");
    assert!(!refused.stderr.contains("discovered tests"), "{}", refused.stderr);
}

#[test]
fn a_mistyped_selector_is_refused_before_the_build() {
    let sandbox = Sandbox::new();
    sandbox.write("pom.xml", "<project/>");
    for selector in ["Gone.java", "gone.xml", "A::b"] {
        let refused = finish(sandbox.heddle("test").arg(selector));
        assert_way_out(&refused, selector);
        assert!(!refused.stderr.contains("building"), "{}", refused.stderr);
    }
}

#[test]
fn a_folder_of_jars_needs_its_star() {
    let refused = test_on(&Sandbox::new(), &CLASSES, vec![VERSIONS.join("newest")], &[]);
    assert_way_out(&refused, "count only if `/*` follows that folder");
}
