//! Compiles the support classes in `java/` and the Java API, and embeds them.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

const API: &str = "../java/src/main/java";

/// The support classes join java.base of any JDK from 17 on, and run before invokedynamic works.
const SUPPORT_OPTIONS: &[&str] = &[
    "--patch-module",
    "java.base=java",
    "-source",
    "17",
    "-target",
    "17",
    "-XDstringConcat=inline",
];

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=java");
    println!("cargo::rerun-if-changed={API}");
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    let classes = out.join("classes");
    if classes.exists() {
        fs::remove_dir_all(&classes)?;
    }
    compile(&files(Path::new("java"), "java")?, SUPPORT_OPTIONS, &classes);
    compile(&files(Path::new(API), "java")?, &["--release", "8"], &classes);

    let mut table = String::from("&[\n");
    for path in files(&classes, "class")? {
        let relative = path.strip_prefix(&classes).expect("it was found there").with_extension("");
        let name = relative.to_string_lossy().replace('\\', "/");
        writeln!(table, "({name:?}, include_bytes!({path:?})),").expect("a string takes any text");
    }
    fs::write(out.join("support_classes.rs"), table + "]")
}

fn compile(sources: &[PathBuf], options: &[&str], classes: &Path) {
    let javac = match env::var_os("JAVA_HOME").filter(|home| !home.is_empty()) {
        Some(home) => Path::new(&home).join("bin/javac"),
        None => PathBuf::from("javac"),
    };
    let compiled = Command::new(&javac)
        .args(["-J-XX:TieredStopAtLevel=1", "-Xlint:all,-options", "-Werror", "-encoding", "UTF-8"])
        .args(options)
        .arg("-d")
        .arg(classes)
        .args(sources)
        .output()
        .unwrap_or_else(|error| {
            panic!("cannot run {}: {error}; install a JDK 17 or newer", javac.display())
        });
    let messages = String::from_utf8_lossy(&compiled.stderr);
    assert!(compiled.status.success(), "javac, of a JDK 17 or newer, must succeed:\n{messages}");
}

fn files(folder: &Path, extension: &str) -> io::Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            found.extend(files(&path, extension)?);
        } else if path.extension().is_some_and(|it| it == extension) {
            found.push(path);
        }
    }
    found.sort();
    Ok(found)
}
