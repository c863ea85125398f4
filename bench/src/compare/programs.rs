//! Finds and compiles the programs to compare on.

use std::path::{Path, PathBuf};

use classpath::Jdk;
use test_programs::Case;

pub struct Subject {
    pub case: Case,
    pub classes: PathBuf,
}

/// The files that are named, and the programs with a bug in the folders that are named.
pub fn subjects(paths: &[PathBuf], jdk: &Jdk, scratch: &Path) -> Result<Vec<Subject>, String> {
    let mut cases = Vec::new();
    for path in paths {
        if path.is_dir() {
            let all = test_programs::cases_in(path)?.into_iter();
            cases.extend(all.filter(|case| has_bug(case) && case.release <= jdk.release()));
        } else {
            cases.push(Case::read(path.clone())?);
        }
    }
    if cases.is_empty() {
        return Err("none of these programs expects a violation".to_owned());
    }
    let mut subjects = Vec::new();
    for batch in cases.chunk_by(|a, b| a.source.parent() == b.source.parent()) {
        let classes = test_programs::compile(jdk, batch, None, scratch)?;
        subjects.extend(
            batch.iter().map(|case| Subject { case: case.clone(), classes: classes.clone() }),
        );
    }
    Ok(subjects)
}

fn has_bug(case: &Case) -> bool {
    matches!(case.expect.as_str(), "deadlock" | "assertion" | "exception" | "race" | "livelock")
}
