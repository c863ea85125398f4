//! Paths, temporary folders, and the writing of files.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::error::Error;

/// How the name of a file starts while [`write_atomically`] is at it.
pub(crate) const UNFINISHED: &str = ".heddle-";

/// Names for a stream of this process. The file behind one must stay the same file.
const STREAMS: [&str; 4] = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"];

pub fn absolute(path: &Path) -> Result<PathBuf, Error> {
    std::path::absolute(path).map_err(|error| Error::file("locate", path, error))
}

/// A folder that is deleted when it is dropped.
pub(crate) fn scratch_folder() -> Result<TempDir, Error> {
    let made = tempfile::Builder::new().prefix("heddle-").tempdir();
    made.map_err(|error| Error::file("make a folder in", &std::env::temp_dir(), error))
}

/// Makes its folder too.
pub(crate) fn write_file(file: &Path, content: impl AsRef<[u8]>) -> Result<(), Error> {
    fs::create_dir_all(file.parent().unwrap_or(file))
        .and_then(|()| fs::write(file, content))
        .map_err(|error| Error::file("write", file, error))
}

/// Each class comes with its internal name.
pub(crate) fn write_classes(folder: &Path, classes: &[(&str, &[u8])]) -> Result<(), Error> {
    classes
        .iter()
        .try_for_each(|(name, bytes)| write_file(&folder.join(format!("{name}.class")), bytes))
}

/// A reader sees the old content or the new, and never a part.
pub fn write_atomically(file: &Path, content: &[u8]) -> io::Result<()> {
    stream_atomically(file, &|out| out.write_all(content))
}

/// What writes the content of a file. It may be called twice.
type Content<'a> = &'a dyn Fn(&mut BufWriter<&File>) -> io::Result<()>;

/// [`write_atomically`], for content that is too large to hold in memory twice.
pub fn stream_atomically(file: &Path, content: Content<'_>) -> io::Result<()> {
    let is_stream = STREAMS.iter().any(|stream| file.starts_with(stream));
    if is_stream || file.metadata().is_ok_and(|it| !it.is_file()) {
        return fill(&File::options().append(true).open(file)?, content);
    }
    // A link stays a link.
    match replace(&file.canonicalize().unwrap_or_else(|_| file.to_owned()), content) {
        // A file can be writable and yet not replaceable, as one that is mounted in a container is.
        Err(error)
            if matches!(error.kind(), ErrorKind::PermissionDenied | ErrorKind::ResourceBusy) =>
        {
            fill(&File::create(file)?, content)
        }
        result => result,
    }
}

fn fill(file: &File, content: Content<'_>) -> io::Result<()> {
    let mut out = BufWriter::new(file);
    content(&mut out)?;
    out.flush()
}

fn replace(file: &Path, content: Content<'_>) -> io::Result<()> {
    // Made as any other file is, since a temporary one could be read only by its owner.
    let unfinished = tempfile::Builder::new()
        .prefix(UNFINISHED)
        .make_in(file.parent().unwrap_or(file), |path| File::create_new(path))?;
    fill(unfinished.as_file(), content)?;
    if let Ok(old) = file.metadata() {
        // Some file systems have no permissions.
        let _ = unfinished.as_file().set_permissions(old.permissions());
    }
    unfinished.persist(file)?;
    Ok(())
}

/// The folder from which `place` leads to `file`, if there is one.
pub(crate) fn root_above(file: &Path, place: &Path) -> Option<PathBuf> {
    let root_of = |file: PathBuf| {
        let root = file.ancestors().nth(place.components().count())?;
        file.ends_with(place).then(|| root.to_owned())
    };
    // The second try sees through `..` and links.
    root_of(file.to_owned()).or_else(|| root_of(file.canonicalize().ok()?))
}
