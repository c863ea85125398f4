//! The file from which a violation replays. `docs/reference/traces.md` describes it.

mod early;
mod folders;
mod migration;
mod moving;

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, BufReader, Read, Write};
use std::path::{Path, PathBuf};

pub use early::EarlyTraces;
use explain::Violation;
pub use folders::{Named, folders};
use project::files::{Readers, write_atomically};
use project::{Encoding, Setting};
use report::{kind_name, shell_word};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use trace::Schedule;

use crate::error::Error;

/// Goes up when an older Heddle would misread a trace.
const FORMAT: u64 = 2;
pub const ENDING: &str = ".trace.json";
pub const USUAL_FOLDER: &str = "heddle-out";
/// File systems allow 255 bytes in a name.
const LONGEST_STEM: usize = 200;

/// One that is to be written only borrows its schedule, which may be long.
#[derive(Debug, Serialize, Deserialize)]
pub struct Trace<S = Schedule> {
    format: u64,
    /// `None` if it was written before the violation had been explained.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub violation: Option<Finding>,
    /// Where it was written. A trace that lies elsewhere may have moved with its checkout.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    folder: Option<PathBuf>,
    #[serde(flatten)]
    pub setting: Setting,
    pub schedule: S,
}

#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Finding {
    pub kind: String,
    pub message: String,
}

impl From<&Violation> for Finding {
    fn from(violation: &Violation) -> Self {
        Self { kind: kind_name(violation.kind).to_owned(), message: violation.message.clone() }
    }
}

impl Trace {
    pub fn read(file: &Path) -> Result<Self, Error> {
        #[derive(Deserialize)]
        struct Version {
            format: u64,
        }

        let bytes = fs::read(file).map_err(|error| unreadable(file, error))?;
        // Some editors put a byte order mark first, and Windows PowerShell writes UTF-16.
        let text = Encoding::default().decode(&bytes);
        let file = file.display();
        let damaged = |cause: String| {
            Error::bad_input(format!(
                "{file} is damaged or is not a trace ({cause}); `heddle check` writes a new one"
            ))
        };
        let version: Version =
            serde_json::from_str(&text).map_err(|error| damaged(error.to_string()))?;
        match version.format {
            FORMAT => serde_json::from_str(&text).map_err(|error| damaged(error.to_string())),
            1 => {
                let mut trace =
                    serde_json::from_str(&text).map_err(|error| damaged(error.to_string()))?;
                migration::from_format_1(&mut trace)
                    .ok_or_else(|| damaged("it lacks its program, options or schedule".into()))?;
                serde_json::from_value(trace).map_err(|error| damaged(error.to_string()))
            }
            format if format > FORMAT => Err(Error::bad_input(format!(
                "{file} has trace format {format}, and this Heddle reads format {FORMAT}; \
                 replay it with a newer Heddle, or check the program again"
            ))),
            format => Err(damaged(format!("no trace has format {format}"))),
        }
    }
}

impl<'a> Trace<&'a Schedule> {
    pub fn new(setting: Setting, schedule: &'a Schedule, violation: Option<Finding>) -> Self {
        Self { format: FORMAT, violation, folder: None, setting, schedule }
    }

    /// For its owner alone, since properties, arguments and variables may hold secrets.
    pub fn write(mut self, file: &Path) -> Result<(), Error> {
        tracing::info!(?file, "writing a trace");
        let mut write = || {
            let file = std::path::absolute(file)?;
            let folder = file.parent().unwrap_or(&file);
            fs::create_dir_all(folder)?;
            // JSON cannot hold a path that is not Unicode.
            self.folder = folder.canonicalize().ok().filter(|folder| folder.to_str().is_some());
            write_atomically(&file, Readers::Owner, &|out| {
                serde_json::to_writer_pretty(&mut *out, &self)?;
                out.write_all(b"\n")
            })
        };
        write().map_err(|error| {
            let file = file.display();
            Error::bad_input(format!(
                "cannot write the trace {file}: {error}; --trace-dir chooses another folder"
            ))
        })
    }
}

/// Whether this is the content of a trace, of any format.
pub fn is_trace(content: impl Read) -> bool {
    #[derive(Deserialize)]
    struct Marks {
        #[serde(rename = "format")]
        _format: IgnoredAny,
        #[serde(rename = "schedule")]
        _schedule: IgnoredAny,
    }

    serde_json::from_reader::<_, Marks>(BufReader::new(content)).is_ok()
}

/// People give `replay` the folder of the traces, or the name of the program.
fn unreadable(file: &Path, error: io::Error) -> Error {
    const MOST_SHOWN: usize = 10;
    let folder = if file.is_dir() { file } else { USUAL_FOLDER.as_ref() };
    let files = fs::read_dir(folder).into_iter().flatten().flatten();
    let names = files.map(|it| it.path().display().to_string());
    let traces = BTreeSet::from_iter(names.filter(|it| it.ends_with(ENDING)));
    let lines = traces.iter().take(MOST_SHOWN).map(|it| format!("\n  {}", shell_word(it)));
    let advice = match lines.collect::<String>() {
        none if none.is_empty() => {
            format!(
                "`heddle check` and `heddle test` write one to {USUAL_FOLDER} for each violation"
            )
        }
        lines => format!("name one trace, such as:{lines}"),
    };
    Error::bad_input(format!("cannot read the trace {}: {error}; {advice}", file.display()))
}

/// The name for a target's violation, counted from 0. It holds a hash of the target if another
/// could be spelt in the same way.
pub fn file_name(target: &str, index: usize) -> String {
    let is_safe = |c: char| c.is_alphanumeric() || "._$".contains(c);
    let safe = |c: char| {
        if is_safe(c) {
            c
        } else if c == '#' {
            '.'
        } else {
            '_'
        }
    };
    let mut stem: String = target.chars().map(safe).collect();
    // Brackets become `_`, so `get_1_` would meet `get[1]`. A test `2` would meet a second violation.
    let is_ambiguous = stem.len() > LONGEST_STEM
        || !target.chars().all(|c| is_safe(c) || "#[]".contains(c))
        || target.ends_with('_')
        || target.contains("_[")
        || target.split_once('[').is_some_and(|(_, rest)| rest.contains('_'))
        || stem.rsplit('.').next().is_some_and(|last| last.parse::<usize>().is_ok());
    // What uploads a build's files may skip a hidden one.
    while stem.len() > LONGEST_STEM || stem.starts_with('.') {
        stem.remove(0);
    }
    if is_ambiguous {
        stem += &format!("-{:016x}", xxhash_rust::xxh3::xxh3_64(target.as_bytes()));
    }
    match index {
        0 => format!("{stem}{ENDING}"),
        _ => format!("{stem}.{}{ENDING}", index + 1),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn file_names_are_distinct_and_stay_in_their_folder() {
        assert_eq!(file_name("pkg.Main", 0), "pkg.Main.trace.json");
        assert_eq!(file_name("pkg.Main", 1), "pkg.Main.2.trace.json");
        assert_eq!(file_name("A#get[1]", 0), "A.get_1_.trace.json");
        assert!(file_name("a/b\\c\n", 0).starts_with("a_b_c_-"));
        let long = "é".repeat(300);
        for [one, other] in [
            ["A#get[1]", "A#get_1_"],
            ["A#get[1][2]", "A#get_1_[2]"],
            ["A#ไม้", "A#ไม่"],
            ["A#get_B[1]", "A#get[B_1]"],
            ["A#a b", "A#a_b"],
            [&format!("A#{long}"), &format!("B#{long}")],
        ] {
            assert_ne!(file_name(one, 0), file_name(other, 0));
        }
        assert_ne!(file_name("A#2", 0), file_name("A", 1));
        assert!(!file_name(&".a".repeat(300), 0).starts_with('.'));
        assert!(file_name(&"é".repeat(300), 99).len() < 255);
    }
}
