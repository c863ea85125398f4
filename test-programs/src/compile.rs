//! Compiles cases once, since javac takes longer than most checks.

use std::ffi::OsStr;
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Mutex, PoisonError};

use classpath::Jdk;

use crate::Case;
use crate::jars::class_path;

/// Only javac needs them, since Heddle has the classes of its Java API built in.
pub const API_SOURCES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../java/src/main/java");

/// Compiles `cases` together, for `release` if there is one, and returns the folder of classes.
///
/// The folder lies in `cache`, and serves again while the sources and the JDK stay the same.
pub fn compile(
    jdk: &Jdk,
    cases: &[Case],
    release: Option<u16>,
    cache: &Path,
) -> Result<PathBuf, String> {
    let mut hasher = DefaultHasher::new();
    (jdk.home(), jdk.version(), release).hash(&mut hasher);
    for case in cases {
        (&case.name, &case.text).hash(&mut hasher);
    }
    let classes = cache.join(format!("classes-{:016x}", hasher.finish()));
    if classes.is_dir() {
        return Ok(classes);
    }

    // The tests of a folder start side by side, and only the first should call javac.
    static COMPILING: Mutex<()> = Mutex::new(());
    let _turn = COMPILING.lock().unwrap_or_else(PoisonError::into_inner);
    if classes.is_dir() {
        return Ok(classes);
    }
    let cache_error = |error| format!("cannot write to {}: {error}", cache.display());
    fs::create_dir_all(cache).map_err(cache_error)?;
    let unfinished = tempfile::tempdir_in(cache).map_err(cache_error)?;
    let class_path = class_path(unfinished.path(), cases, cache)?;
    javac(jdk, cases, release, &class_path, unfinished.path())?;
    match fs::rename(&unfinished, &classes) {
        // Another process may have finished the same work first.
        Err(error) if !classes.is_dir() => Err(cache_error(error)),
        _ => Ok(classes),
    }
}

fn javac(
    jdk: &Jdk,
    cases: &[Case],
    release: Option<u16>,
    class_path: &OsStr,
    classes: &Path,
) -> Result<(), String> {
    let mut javac = Command::new(jdk.tool("javac").map_err(|error| error.0)?);
    javac.args(["-J-XX:TieredStopAtLevel=1", "-g", "-encoding", "UTF-8"]);
    if let Some(release) = release {
        javac.arg("--release").arg(release.to_string());
    }
    javac.args(["-sourcepath", API_SOURCES, "-implicit:none"]);
    javac.arg("-cp").arg(class_path).arg("-d").arg(classes);
    javac.args(cases.iter().map(|case| &case.source));
    let output = javac.output().map_err(|error| format!("cannot start javac: {error}"))?;
    if !output.status.success() {
        return Err(format!("javac failed:\n{}", String::from_utf8_lossy(&output.stderr)));
    }
    Ok(())
}
