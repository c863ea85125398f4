//! The pinned files, and the checkout to which their relative paths refer.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use serde_json::Value;
use test_programs::Case;

use crate::common::{self, Finished, Sandbox, finish};
use crate::suites;

/// The name by which the tests refer to the JUnit class, as they do to a main class.
pub const SUITE: &str = "StockTest";

pub static CASES: LazyLock<Vec<Case>> =
    LazyLock::new(|| test_programs::cases("released/programs").unwrap());

static JARS: LazyLock<PathBuf> = LazyLock::new(|| {
    suites::fetch_jars(&path("junit"), &["dependency:copy-dependencies"], "released-jars")
});

static SUITE_CLASSES: LazyLock<PathBuf> = LazyLock::new(|| {
    let jars = std::env::join_paths(suites::files(&JARS, "jar")).unwrap();
    suites::compile("released-suite", jars, &[path(&format!("junit/{SUITE}.java"))])
});

pub fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../test-programs/released").join(name)
}

/// Whether fixtures that are missing are to be written. One that exists is never replaced.
pub fn is_pinning() -> bool {
    std::env::var_os("PIN_MISSING").is_some()
}

/// The JSON in a fixture. `record` gives it if the file is still to be written.
pub fn pinned(name: &str, record: impl FnOnce() -> Value) -> Value {
    let file = path(name);
    if is_pinning() && !file.exists() {
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(&file, format!("{:#}\n", record())).unwrap();
    }
    read_json(&file)
}

#[track_caller]
pub fn read_json(file: &Path) -> Value {
    let bytes = fs::read(file).unwrap_or_else(|error| panic!("{}: {error}", file.display()));
    serde_json::from_slice(&bytes).unwrap()
}

/// A sandbox with what a program or the suite needs, in `classes` and `lib`.
pub fn checkout(name: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    if name == SUITE {
        sandbox.copy_files(&SUITE_CLASSES, "classes");
        sandbox.copy_files(&JARS, "lib");
    } else {
        sandbox.copy_files(common::classes(&CASES, None).as_ref(), "classes");
    }
    sandbox
}

/// Checks a program as its header says, or the suite, in a way that always gives the same result.
pub fn check(checkout: &Sandbox, name: &str, options: &[&str]) -> Finished {
    let case = CASES.iter().find(|case| case.name == name);
    let (subcommand, class_path) =
        if case.is_some() { ("check", "classes") } else { ("test", "classes:lib/*") };
    let mut heddle = checkout.heddle(subcommand);
    heddle.args(["-cp", class_path, "--strategy", "dfs", "--jobs", "1", "--seed", "1"]);
    heddle.args(options).arg(name);
    if let Some(case) = case {
        heddle.args(&case.options).arg("--").args(&case.arguments);
    }
    finish(&mut heddle)
}
