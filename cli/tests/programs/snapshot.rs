//! Holds the text report of a case to the `.txt` file beside it.
//!
//! `UPDATE_SNAPSHOTS=1` writes those files anew. The case's header is checked before that, so a
//! new snapshot cannot change a verdict.

use std::fs;
use std::path::PathBuf;

use serde_json::Value;
use test_programs::Case;

use crate::common::{HEDDLE, Sandbox, finish};

pub fn assert_matches(case: &Case, report: &str) {
    // The report ends with its counts, its time and the JDK's version, in parentheses.
    let (told, _figures) = report.rsplit_once(" (").unwrap();
    let report = told.replace(HEDDLE.as_str(), "heddle") + "\n";
    if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
        fs::write(file(case), &report).unwrap();
    }
    let snapshot = fs::read_to_string(file(case)).unwrap();
    assert!(report == snapshot, "the report is:\n{report}\nand its snapshot is:\n{snapshot}");

    let mut places = report.split([' ', '\n', '(']).filter_map(|word| word.split_once(".java:"));
    assert!(places.all(|(file, _)| file == case.name), "a library's line is shown:\n{report}");
}

pub fn assert_replay_tells_the_same(sandbox: &Sandbox, result: &Value, report: &str) {
    if let Some(trace) = result["violations"][0]["trace"].as_str() {
        let (explanation, _) = report.split_once("\nReplay it with:").unwrap();
        let replay = finish(sandbox.heddle("replay").arg(trace)).stdout;
        assert!(replay.contains(explanation), "the replay says:\n{replay}\nand not:\n{report}");
    }
}

pub fn file(case: &Case) -> PathBuf {
    case.source.with_extension("txt")
}
