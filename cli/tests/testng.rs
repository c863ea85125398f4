//! `heddle test`, on the cases of `test-programs/testng`.

#[allow(dead_code)]
mod common;
#[path = "common/suites.rs"]
mod suites;

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use common::{Finished, Sandbox, finish};
use suites::{answer, files, results};

const CASES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../test-programs/testng");

/// The compiled cases, with TestNG 6 and with TestNG 7.
static CLASS_PATHS: LazyLock<[OsString; 2]> = LazyLock::new(|| {
    let goals = ["dependency:copy-dependencies", "dependency:copy"];
    let versions = suites::fetch_jars(CASES.as_ref(), &goals, "testng-jars");
    let [old, new] = ["6", "7"].map(|version| files(&versions.join(version), "jar"));
    let classes =
        suites::compile("testng-classes", std::env::join_paths(&old).unwrap(), &sources());
    [old, new].map(|jars| std::env::join_paths([&classes].into_iter().chain(&jars)).unwrap())
});

fn sources() -> Vec<PathBuf> {
    files(Path::new(CASES), "java")
}

fn test(sandbox: &Sandbox, class_path: &OsString, words: &[&str]) -> Finished {
    finish(sandbox.heddle("test").arg("-cp").arg(class_path).args(words))
}

#[test]
fn each_test_gets_the_answer_of_its_header_and_replays() {
    suites::assert_answers(&CLASS_PATHS[1], &sources());
}

#[test]
fn testng_6_gives_the_same_answers() {
    suites::assert_answers(&CLASS_PATHS[0], &sources());
}

#[test]
fn groups_are_tags() {
    let words = ["--list", "--include-tag", "fast | threads", "--exclude-tag", "fast"];
    let listed = test(&Sandbox::new(), &CLASS_PATHS[1], &words);
    assert_eq!(listed.stdout, "LifecycleTest#losesAnUpdate\n", "{}", listed.stderr);
}

#[test]
fn a_suite_file_chooses_classes_groups_and_rows() {
    for class_path in &*CLASS_PATHS {
        let words = ["--json", "-", &format!("{CASES}/suite/all.xml")];
        let results = results(&test(&Sandbox::new(), class_path, &words));
        let got: Vec<_> =
            results.iter().map(|it| (it["target"].as_str().unwrap(), answer(it))).collect();
        assert_eq!(
            got,
            [("LifecycleTest#isSetUp", "verified"), ("ProviderTest#isSmall", "verified")]
        );
    }
}

#[test]
fn the_listeners_of_a_class_hold_only_if_it_is_selected() {
    let sources = files(&Path::new(CASES).join("listeners"), "java");
    let classes = suites::compile("testng-listeners", &CLASS_PATHS[0], &sources);
    for class_path in &*CLASS_PATHS {
        let jars = std::env::split_paths(class_path).skip(1);
        let class_path = std::env::join_paths([classes.clone()].into_iter().chain(jars)).unwrap();
        let answers = |selectors: &[&str]| {
            let words = [&["--json", "-"], selectors].concat();
            let results = results(&test(&Sandbox::new(), &class_path, &words));
            Vec::from_iter(results.iter().map(|it| answer(it).to_owned()))
        };
        assert_eq!(answers(&["Opener"]), ["verified"]);
        assert_eq!(answers(&["Bystander"]), ["verified"]);
        assert_eq!(answers(&["Opener", "Listened"]), ["assertion", "assertion"]);
    }
}

#[test]
fn a_bad_suite_file_is_refused() {
    let sandbox = Sandbox::new();
    for (text, cause) in [
        ("<suite", "is not a suite of TestNG's"),
        ("<project/>", "its root is no <suite>"),
        ("<suite><suite-file path='gone.xml'/></suite>", "gone.xml"),
        ("<suite><class name='Gone'/><suite-file path='bad.xml'/></suite>", "the class Gone"),
    ] {
        fs::write(sandbox.path("bad.xml"), text).unwrap();
        let finished = test(&sandbox, &CLASS_PATHS[1], &["bad.xml"]);
        assert_eq!(finished.code, Some(2), "{finished:#?}");
        assert!(finished.stderr.contains(cause), "{}", finished.stderr);
    }
}
