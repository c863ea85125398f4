//! The real libraries of `test-programs/libraries/pom.xml`, and compiling against them.

use std::env::{join_paths, split_paths};
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use crate::common::{JDK, finish};
use crate::suites;

pub const CASES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../test-programs/libraries");

/// The beginnings of the names of the jars that only prepare the cases.
const KOTLIN_COMPILER: &str = "kotlin-compiler";
pub const JACOCO: &str = "org.jacoco.cli";

/// Everything that the pom names, in its order.
pub static JARS: LazyLock<Vec<PathBuf>> = LazyLock::new(|| {
    let list = fresh_folder("jars").join("list");
    let mut maven = Command::new("mvn");
    maven.args([
        "-q",
        "-B",
        "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath",
    ]);
    succeed(maven.arg(format!("-Dmdep.outputFile={}", list.display())).current_dir(CASES));
    split_paths(&fs::read_to_string(list).unwrap()).collect()
});

pub fn compile(folder: &str, options: &[&str], sources: &[PathBuf]) -> PathBuf {
    let classes = fresh_folder(folder);
    let mut javac = Command::new(JDK.tool("javac").unwrap());
    javac.args(["-J-XX:TieredStopAtLevel=1", "-g", "-proc:none"]).args(options);
    succeed(javac.arg("-cp").arg(class_path(&classes)).arg("-d").arg(&classes).args(sources));
    classes
}

pub fn class_path(classes: &Path) -> OsString {
    let jars = JARS.iter().filter(|jar| !is_named(jar, KOTLIN_COMPILER) && !is_named(jar, JACOCO));
    join_paths([classes].into_iter().chain(jars.map(PathBuf::as_path))).unwrap()
}

pub fn is_named(jar: &Path, beginning: &str) -> bool {
    jar.file_name().unwrap().to_str().unwrap().starts_with(beginning)
}

pub fn fresh_folder(name: &str) -> PathBuf {
    suites::fresh_folder(&format!("libraries/{name}"))
}

#[track_caller]
pub fn succeed(command: &mut Command) {
    let finished = finish(command);
    assert_eq!(finished.code, Some(0), "{}\n{}", finished.stdout, finished.stderr);
}
