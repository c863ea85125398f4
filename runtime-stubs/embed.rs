//! For build scripts: compiles Java, and writes the classes into a table for `include!`.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

/// An empty folder in `OUT_DIR`.
pub fn fresh_folder(name: &str) -> io::Result<PathBuf> {
    let folder = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR")).join(name);
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    fs::create_dir_all(&folder).map(|()| folder)
}

/// Writes pairs of an internal name and the bytes, in a file beside the folder `classes`.
pub fn write_table(classes: &Path, file: &str) -> io::Result<()> {
    let mut table = String::from("&[\n");
    for path in files(classes, "class")? {
        let relative = path.strip_prefix(classes).expect("it was found there").with_extension("");
        let name = relative.to_string_lossy().replace('\\', "/");
        writeln!(table, "({name:?}, include_bytes!({path:?})),").expect("a string takes any text");
    }
    fs::write(classes.with_file_name(file), table + "]")
}

pub fn compile(sources: &[PathBuf], options: &[&str], classes: &Path) {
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

pub fn files(folder: &Path, extension: &str) -> io::Result<Vec<PathBuf>> {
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
