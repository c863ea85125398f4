//! Reads the text of a `-cp` option.

use std::fs;
use std::path::{self, Path, PathBuf};

pub(crate) const SEPARATOR: char = if cfg!(windows) { ';' } else { ':' };

/// Splits a class path as `java -cp` does, into absolute paths.
///
/// An empty entry is the current folder. `dir/*` is every jar in `dir`, here in the order of their
/// names, so that a run repeats.
pub fn expand(text: &str) -> Vec<PathBuf> {
    let mut entries = Vec::new();
    for entry in text.split(SEPARATOR) {
        let path = Path::new(if entry.is_empty() { "." } else { entry });
        let path = path::absolute(path).unwrap_or_else(|_| path.to_owned());
        match path.parent() {
            Some(folder) if path.ends_with("*") && !path.exists() => {
                entries.extend(jars_in(folder))
            }
            _ => entries.push(path),
        }
    }
    entries
}

fn jars_in(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let is_jar = |path: &PathBuf| path.extension().is_some_and(|it| it == "jar" || it == "JAR");
    let mut jars: Vec<_> = paths.filter(is_jar).collect();
    jars.sort();
    jars
}
