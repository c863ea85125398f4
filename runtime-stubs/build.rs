//! Compiles the support classes in `java/` and the Java API, and embeds them.

mod embed;

use std::path::{Path, PathBuf};
use std::{fs, io};

use embed::{compile, files};

const API: &str = "../java/src/main/java";
/// These serve `@ModelCheck` on an ordinary JVM. The rest of the API is built into the VM.
const EXTENSION: [&str; 6] =
    ["HeddleProcess", "JsonReader", "ModelCheck", "ModelCheckExtension", "Result", "ThisJvm"];
/// It starts the executable, for `@ModelCheck` and for the plugins.
const LAUNCHER: &str = "../java/src/main/java/heddle/launcher";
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
    let mut built_in = files(Path::new(API), "java")?;
    built_in.retain(|file| !file.starts_with(LAUNCHER));
    built_in.retain(|file| !EXTENSION.iter().any(|name| file.file_stem() == Some(name.as_ref())));
    compile(&built_in, API_OPTIONS, &classes);
    embed::write_table(&classes, "support_classes.rs")?;

    let api = embed::fresh_folder("api")?;
    built_in.push(bare_model_check()?);
    compile(&built_in, API_OPTIONS, &api);
    embed::write_table(&api, "api_classes.rs")
}

/// `@ModelCheck` without its extension, which could not be compiled without JUnit.
fn bare_model_check() -> io::Result<PathBuf> {
    let source = fs::read_to_string(Path::new(API).join("heddle/ModelCheck.java"))?;
    let lines: Vec<&str> = source.lines().filter(|line| !line.contains("ExtendWith")).collect();
    let copy = embed::fresh_folder("bare")?.join("ModelCheck.java");
    fs::write(&copy, lines.join("\n")).map(|()| copy)
}
