//! The file from which a violation replays. `docs/reference/traces.md` describes it.

mod early;
mod folders;
mod migration;
mod moving;

use std::fs;
use std::io::{BufReader, Read, Write};
use std::path::{Path, PathBuf};

pub use early::EarlyTraces;
use explain::Violation;
pub use folders::{Named, folders};
use project::Setting;
use project::files::{Readers, write_atomically};
use report::kind_name;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use trace::Schedule;

use crate::error::Error;

/// Goes up when an older Heddle would misread a trace.
const FORMAT: u64 = 2;
pub const ENDING: &str = ".trace.json";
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

        let bytes = fs::read(file).map_err(|error| Error::file("read the trace", file, error))?;
        let bytes = without_mark(bytes);
        let file = file.display();
        let damaged = |cause: String| {
            Error::bad_input(format!(
                "{file} is damaged or is not a trace ({cause}); `heddle check` writes a new one"
            ))
        };
        let version: Version =
            serde_json::from_slice(&bytes).map_err(|error| damaged(error.to_string()))?;
        match version.format {
            FORMAT => serde_json::from_slice(&bytes).map_err(|error| damaged(error.to_string())),
            1 => {
                let mut trace =
                    serde_json::from_slice(&bytes).map_err(|error| damaged(error.to_string()))?;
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

/// As UTF-8. Some editors put a byte order mark first, and Windows PowerShell writes UTF-16.
fn without_mark(bytes: Vec<u8>) -> Vec<u8> {
    let (unit, rest): (fn([u8; 2]) -> u16, _) = match &bytes[..] {
        [0xef, 0xbb, 0xbf, rest @ ..] => return rest.to_vec(),
        [0xff, 0xfe, rest @ ..] => (u16::from_le_bytes, rest),
        [0xfe, 0xff, rest @ ..] => (u16::from_be_bytes, rest),
        _ => return bytes,
    };
    let units: Vec<u16> = rest.chunks_exact(2).map(|pair| unit([pair[0], pair[1]])).collect();
    String::from_utf16_lossy(&units).into_bytes()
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
