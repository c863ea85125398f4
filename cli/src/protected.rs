//! The files that no report may replace. It takes only a forgotten word: `--html OkTest.java`.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use project::files::{is_stream, resolved};

use crate::trace;

/// What files are by the ends of their names, in lower case.
const ENDINGS: [(&str, &[&str]); 4] = [
    ("a source file", &[".java", ".kt", ".scala", ".groovy", ".clj"]),
    ("a class file", &[".class"]),
    ("a jar", &[".jar", ".war"]),
    (
        "a file of settings",
        &["/pom.xml", ".gradle", ".kts", "/gradlew", "/mvnw", ".properties", ".toml", ".jpf"],
    ),
];

/// What files are by their first bytes, whatever their names.
const MAGIC_NUMBERS: [(&str, &[u8; 4]); 2] =
    [("a class file", b"\xca\xfe\xba\xbe"), ("a jar or another archive", b"PK\x03\x04")];

/// Why the file at an absolute path must not be written. `inputs` are the files that the command
/// reads, and the folders that hold nothing else.
pub fn reason_to_keep(file: &Path, inputs: &[PathBuf]) -> Option<&'static str> {
    let real = resolved(file);
    let is_input = |input: &PathBuf| real.ancestors().any(|it| is_same_file(it, input));
    if real.is_file() && inputs.iter().any(is_input) {
        return Some("an input of this command");
    }
    kind_by_name(file).or_else(|| kind_by_name(&real)).or_else(|| kind_by_content(file, &real))
}

/// Whether two absolute paths lead to one file, or would on a file system that ignores case.
pub fn may_be_same_file(one: &Path, other: &Path) -> bool {
    // Standard output and standard error are often one terminal, and can take a report each.
    if is_stream(one) && is_stream(other) {
        return one == other;
    }
    folded(one) == folded(other) || is_same_file(one, other)
}

/// Whether an absolute path is a folder or lies in it, or would where case is ignored.
pub fn may_lie_in(path: &Path, folder: &Path) -> bool {
    folded(path).starts_with(folded(folder))
}

fn folded(path: &Path) -> PathBuf {
    resolved(path).to_string_lossy().to_lowercase().into()
}

fn kind_by_name(file: &Path) -> Option<&'static str> {
    let name = format!("/{}", file.file_name()?.to_string_lossy().to_lowercase());
    ENDINGS.iter().find(|kind| kind.1.iter().any(|it| name.ends_with(it))).map(|kind| kind.0)
}

fn kind_by_content(file: &Path, real: &Path) -> Option<&'static str> {
    if is_stream(file) || !real.is_file() {
        return None;
    }
    let (mut content, mut start) = (File::open(real).ok()?, [0; 4]);
    content.read_exact(&mut start).ok()?;
    let known = MAGIC_NUMBERS.iter().find(|kind| *kind.1 == start).map(|kind| kind.0);
    known.or_else(|| trace::is_trace(start.chain(content)).then_some("a trace"))
}

#[cfg(unix)]
fn is_same_file(one: &Path, other: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;

    let identity = |path: &Path| path.metadata().ok().map(|it| (it.dev(), it.ino()));
    identity(one).is_some_and(|it| Some(it) == identity(other))
}

#[cfg(not(unix))]
fn is_same_file(one: &Path, other: &Path) -> bool {
    one.canonicalize().is_ok_and(|it| other.canonicalize().is_ok_and(|other| it == other))
}
