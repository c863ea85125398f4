//! Compiles the support classes in `java/` and the Java API, and embeds them.

mod embed;

use std::path::{Path, PathBuf};
use std::{fs, io};

use embed::{compile, files};

const API: &str = "../java/src/main/java/heddle";
const API_OPTIONS: &[&str] = &["--release", "8"];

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
    let classes = embed::fresh_folder("classes")?;
    compile(&files(Path::new("java"), "java")?, SUPPORT_OPTIONS, &classes);
    let verify = Path::new(API).join("Verify.java");
    compile(std::slice::from_ref(&verify), API_OPTIONS, &classes);
    embed::write_table(&classes, "support_classes.rs")?;

    let api = embed::fresh_folder("api")?;
    compile(&[verify, bare_model_check()?], API_OPTIONS, &api);
    embed::write_table(&api, "api_classes.rs")
}

/// `@ModelCheck` without its extension, which could not be compiled without JUnit.
fn bare_model_check() -> io::Result<PathBuf> {
    let source = fs::read_to_string(Path::new(API).join("ModelCheck.java"))?;
    let lines: Vec<&str> = source.lines().filter(|line| !line.contains("ExtendWith")).collect();
    let copy = embed::fresh_folder("bare")?.join("ModelCheck.java");
    fs::write(&copy, lines.join("\n")).map(|()| copy)
}
