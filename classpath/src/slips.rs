//! The usual slips in the text of a class path. `java` takes each for a file that is not there, and
//! says nothing.

use std::path::Path;

use crate::expand::SEPARATOR;

const QUOTES: [char; 6] = ['"', '\'', '“', '”', '‘', '’'];

/// What the user will have meant.
#[derive(Debug)]
pub struct Mended {
    pub text: String,
    /// Each is a clause that says what is wrong.
    pub causes: Vec<&'static str>,
    /// Whether no entry exists as it was typed.
    pub is_useless: bool,
}

struct Slip {
    cause: &'static str,
    /// Otherwise it counts only if the repair leads to a file.
    is_certain: bool,
    repair: fn(&str) -> String,
}

const SLIPS: [Slip; 7] = [
    Slip {
        cause: "entries are separated by `:`, and `;` does that only on Windows",
        is_certain: true,
        repair: |text| text.replace(';', ":"),
    },
    Slip {
        cause: "entries are separated by `:`, and not by commas",
        is_certain: false,
        repair: |text| text.replace(',', ":"),
    },
    Slip {
        cause: "white space around an entry counts as part of its name",
        is_certain: false,
        repair: |text| each(text, |entry| entry.trim().to_owned()),
    },
    Slip {
        cause: "quotes that the shell has not removed count as part of a name",
        is_certain: true,
        repair: |text| each(text, |entry| entry.trim_matches(QUOTES).to_owned()),
    },
    Slip {
        cause: "folders are separated by `/`, and `\\` does that only on Windows",
        is_certain: false,
        repair: |text| text.replace('\\', "/"),
    },
    Slip {
        cause: "the shell has not replaced `~` with the home folder",
        is_certain: false,
        repair: |text| {
            each(text, |entry| match entry.strip_prefix("~/").zip(std::env::home_dir()) {
                Some((rest, home)) => home.join(rest).display().to_string(),
                None => entry.to_owned(),
            })
        },
    },
    Slip {
        cause: "`*` alone stands for the jars of a folder, and `*.jar` for nothing",
        is_certain: false,
        repair: |text| {
            each(text, |entry| match entry.strip_suffix("*.jar") {
                Some(folder) => format!("{folder}*"),
                None => entry.to_owned(),
            })
        },
    },
];

/// `None` if it has no slip. An entry that exists is never one, whatever its name.
pub fn mend(text: &str) -> Option<Mended> {
    // The slips are those of a system that is not Windows.
    if cfg!(windows) {
        return None;
    }
    let mut causes = Vec::new();
    let mended = each(text, |entry| {
        let Some((repaired, slips)) = repaired(entry) else { return entry.to_owned() };
        for slip in slips {
            if !causes.contains(&slip.cause) {
                causes.push(slip.cause);
            }
        }
        repaired
    });
    let is_useless = !text.split(SEPARATOR).any(exists);
    (!causes.is_empty()).then_some(Mended { text: mended, causes, is_useless })
}

fn repaired(entry: &str) -> Option<(String, Vec<&'static Slip>)> {
    let (mut text, mut slips) = (entry.to_owned(), Vec::new());
    for slip in &SLIPS {
        if exists(&text) {
            break;
        }
        let next = (slip.repair)(&text);
        if next != text {
            text = next;
            slips.push(slip);
        }
    }
    let is_meant = slips.iter().any(|it| it.is_certain) || text.split(SEPARATOR).any(exists);
    is_meant.then_some((text, slips))
}

fn exists(entry: &str) -> bool {
    let place = entry.strip_suffix('*').filter(|it| it.is_empty() || it.ends_with('/'));
    Path::new(".").join(place.unwrap_or(entry)).exists()
}

fn each(text: &str, change: impl FnMut(&str) -> String) -> String {
    text.split(SEPARATOR).map(change).collect::<Vec<_>>().join(&SEPARATOR.to_string())
}
