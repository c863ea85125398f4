//! Paths, temporary folders, and the writing of files.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Component, Path, PathBuf};

use tempfile::TempDir;

use crate::error::Error;
use crate::private;

/// How the name of a file starts while [`write_atomically`] is at it.
pub(crate) const UNFINISHED: &str = ".heddle-";

/// Names for a stream of this process. The file behind one must stay the same file.
const STREAMS: [&str; 4] = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"];

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

/// Who may read a file that Heddle writes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Readers {
    /// Those who could read the file that it replaces, or else any new file of the user's.
    Usual,
    Owner,
}

pub fn absolute(path: &Path) -> Result<PathBuf, Error> {
    std::path::absolute(path).map_err(|error| Error::file("locate", path, error))
}

/// The file that a write to an absolute path would reach. It need not exist, nor need its folder.
pub fn resolved(path: &Path) -> PathBuf {
    fn resolve(path: &Path, links_left: &mut usize) -> PathBuf {
        let mut real = PathBuf::new();
        for part in path.components() {
            if part == Component::ParentDir {
                real.pop();
                continue;
            }
            let next = real.join(part);
            real = match next.read_link() {
                Ok(target) if *links_left > 0 => {
                    *links_left -= 1;
                    resolve(&real.join(target), links_left)
                }
                _ => next,
            };
        }
        real
    }
    resolve(path, &mut { MAX_LINKS })
}

/// Whether a path names a stream of this process, a pipe or a device, to which a write only adds.
pub fn is_stream(path: &Path) -> bool {
    STREAMS.iter().any(|stream| path.starts_with(stream))
        || path.metadata().is_ok_and(|it| !it.is_file() && !it.is_dir())
}

/// A folder that is deleted when it is dropped. Only its owner can look into it.
pub(crate) fn scratch_folder() -> Result<TempDir, Error> {
    let made = private::temporary_folder("heddle-");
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

/// Writes a file that the user has named. A link stays a link, and a stream the same stream.
pub fn write_output(file: &Path, readers: Readers, content: &[u8]) -> io::Result<()> {
    if is_stream(file) {
        return File::options().append(true).open(file)?.write_all(content);
    }
    write_atomically(&resolved(file), readers, &|out| out.write_all(content))
}

/// Tries what [`write_output`] will need, and changes nothing. The file's folder must exist.
pub fn require_writable(file: &Path) -> io::Result<()> {
    // Opening a pipe would wait for its reader, and closing it would end that reader's input.
    if is_stream(file) {
        return file.metadata().map(drop);
    }
    let file = resolved(file);
    match file.symlink_metadata() {
        Err(error) if error.kind() != ErrorKind::NotFound => Err(error),
        _ => require_room_in(file.parent().unwrap_or(&file))
            .or_else(|error| File::options().write(true).open(&file).map(drop).or(Err(error))),
    }
}

/// Whether files could be made in a folder at an absolute path, which is not made if it is missing.
pub fn require_room_in(folder: &Path) -> io::Result<()> {
    let nearest = folder.ancestors().find(|it| it.symlink_metadata().is_ok()).unwrap_or(folder);
    let probe = tempfile::Builder::new().prefix(UNFINISHED).tempfile_in(nearest);
    // The whole error would name the probe.
    probe.map(drop).map_err(|error| error.kind().into())
}

/// What writes the content of a file. It may be called twice.
type Content<'a> = &'a dyn Fn(&mut BufWriter<&File>) -> io::Result<()>;

/// A reader sees the old content or the new, and never a part. If the name is that of a link, the
/// link is replaced, and what it leads to stays as it is.
pub fn write_atomically(file: &Path, readers: Readers, content: Content<'_>) -> io::Result<()> {
    match replace(file, readers, content) {
        // A file can be writable and yet not replaceable, as one that is mounted in a container is.
        Err(error)
            if matches!(error.kind(), ErrorKind::PermissionDenied | ErrorKind::ResourceBusy)
                && file.symlink_metadata().is_ok_and(|it| it.is_file()) =>
        {
            let old = File::options().write(true).open(file)?;
            if readers == Readers::Owner {
                private::restrict(&old)?;
            }
            old.set_len(0)?;
            fill(&old, content)
        }
        result => result,
    }
}

fn fill(file: &File, content: Content<'_>) -> io::Result<()> {
    let mut out = BufWriter::new(file);
    content(&mut out)?;
    out.flush()
}

fn replace(file: &Path, readers: Readers, content: Content<'_>) -> io::Result<()> {
    let (mut builder, folder) = (tempfile::Builder::new(), file.parent().unwrap_or(file));
    builder.prefix(UNFINISHED);
    let unfinished = match readers {
        // That is how a temporary file is made.
        Readers::Owner => builder.tempfile_in(folder)?,
        Readers::Usual => builder.make_in(folder, |path| File::create_new(path))?,
    };
    if let (Readers::Usual, Ok(old)) = (readers, file.metadata()) {
        // Some file systems have no permissions.
        let _ = unfinished.as_file().set_permissions(old.permissions());
    }
    fill(unfinished.as_file(), content)?;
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

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::symlink;

    use super::*;

    #[test]
    fn a_path_is_resolved_whether_or_not_it_exists() {
        let scratch = tempfile::tempdir().unwrap();
        let top = scratch.path().canonicalize().unwrap();
        fs::create_dir_all(top.join("a/b")).unwrap();
        for (link, target) in [("deep", "a/b"), ("dangling", "deep/../new"), ("cycle", "cycle")] {
            symlink(target, top.join(link)).unwrap();
        }
        for (path, real) in [
            ("./a/missing/../x", "a/x"),
            ("missing/../deep/x", "a/b/x"),
            ("dangling", "a/new"),
            ("cycle", "cycle"),
        ] {
            assert_eq!(resolved(&top.join(path)), top.join(real));
        }
    }
}
