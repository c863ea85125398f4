//! Finds and compiles the programs to compare on.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::slice;

use classpath::Jdk;
use test_programs::Case;

pub struct Subject {
    pub case: Case,
    pub class_path: OsString,
}

impl Subject {
    /// Compiles the cases of one folder.
    pub fn compile(jdk: &Jdk, cases: &[Case], scratch: &Path) -> Result<Vec<Self>, String> {
        let classes = test_programs::compile(jdk, cases, None, scratch)?;
        let subject = |case: &Case| {
            let class_path = test_programs::class_path(&classes, slice::from_ref(case), scratch)?;
            Ok(Self { case: case.clone(), class_path })
        };
        cases.iter().map(subject).collect()
    }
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
        subjects.extend(Subject::compile(jdk, batch, scratch)?);
    }
    Ok(subjects)
}

pub fn has_bug(case: &Case) -> bool {
    matches!(case.expect.as_str(), "deadlock" | "assertion" | "exception" | "race" | "livelock")
}
