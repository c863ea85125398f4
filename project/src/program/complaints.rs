//! From what javac says of a source that does not compile to what the user is told.

use std::fs;
use std::path::{Path, PathBuf};

use classpath::Jdk;

use crate::classes::is_junits;
use crate::encoding::Encoding;
use crate::error::Error;

/// javac repeats each line of a source in another encoding, so that gets one line of our own.
pub fn refusal(complaints: &str, target: &Path, jdk: &Jdk, encoding: &Encoding) -> Error {
    if let Some(line) = errors(complaints).find_map(|error| misreading(&error, encoding)) {
        return Error::bad_input(line);
    }
    let missed: Vec<&str> = errors(complaints).filter_map(|it| missed_package(it.text)).collect();
    let advice = if missed.iter().any(|it| is_junits(&format!("{}/", it.replace('.', "/")))) {
        "\nA test is checked with `heddle test`, in its Maven or Gradle project or with the jars of \
         its framework after -cp, as in -cp 'lib/*'."
    } else if !missed.is_empty() {
        "\nGive the jars of the libraries that it uses with -cp, as in -cp 'lib/*'."
    } else {
        ""
    };
    let (file, version) = (target.display(), jdk.version());
    Error::bad_input(format!(
        "{file} does not compile with the javac of JDK {version}:\n{complaints}{advice}"
    ))
}

struct CompileError<'a> {
    file: PathBuf,
    line: usize,
    text: &'a str,
}

fn errors(complaints: &str) -> impl Iterator<Item = CompileError<'_>> {
    complaints.lines().filter_map(|line| {
        let (place, text) = line.split_once(": error: ")?;
        let (file, line) = place.rsplit_once(':')?;
        Some(CompileError { file: file.into(), line: line.parse().ok()?, text })
    })
}

fn misreading(error: &CompileError, encoding: &Encoding) -> Option<String> {
    let bytes = fs::read(&error.file).ok()?;
    (error.text.starts_with("unmappable character") || encoding.misses_start_of(&bytes))
        .then(|| encoding.complaint(&error.file, error.line, &bytes))
}

fn missed_package(error: &str) -> Option<&str> {
    error.strip_prefix("package ")?.strip_suffix(" does not exist")
}
