//! Reads and compiles the Java programs that the tests and the benchmark run.

mod case;
mod compile;
mod jars;

use std::fs;
use std::path::{Path, PathBuf};

pub use case::Case;
pub use compile::{API_SOURCES, compile};
pub use jars::class_path;

/// The cases of a folder beside this crate, in the order of their names.
pub fn cases(folder: &str) -> Result<Vec<Case>, String> {
    cases_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join(folder))
}

/// The same for a folder anywhere.
pub fn cases_in(folder: &Path) -> Result<Vec<Case>, String> {
    let mut sources: Vec<PathBuf> = fs::read_dir(folder)
        .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect())
        .map_err(|error| format!("cannot list {}: {error}", folder.display()))?;
    sources.retain(|path| path.extension().is_some_and(|extension| extension == "java"));
    sources.sort();
    sources.into_iter().map(Case::read).collect()
}
