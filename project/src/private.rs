//! Files and folders that are one user's alone.
//!
//! Heddle runs what a cache tells it to, so it reads none that another user could have written.
//! The superuser could change Heddle itself, and is trusted.

use std::fs::{DirBuilder, File, Metadata};
use std::io::{self, ErrorKind};
#[cfg(unix)]
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use tempfile::TempDir;

/// Makes the folder for a cache. If others can write in `place`, that is one of the user's own in it.
pub fn cache_folder(place: &Path) -> io::Result<PathBuf> {
    let mut builder = DirBuilder::new();
    builder.recursive(true);
    #[cfg(unix)]
    builder.mode(0o700);
    builder.create(place)?;
    if is_trusted(&place.metadata()?) {
        return Ok(place.to_owned());
    }
    let own = place.join(format!("user-{}", user()));
    builder.create(&own)?;
    // Another user may have been first, with a folder or with a link.
    let found = own.symlink_metadata()?;
    if found.is_dir() && is_trusted(&found) { Ok(own) } else { Err(untrusted()) }
}

/// What is checked is the open file, so nobody can put another in its place afterwards.
pub fn open_cached(file: &Path) -> io::Result<File> {
    // Opening a pipe would wait for its writer.
    if !file.symlink_metadata()?.is_file() {
        return Err(untrusted());
    }
    let file = File::open(file)?;
    if is_trusted(&file.metadata()?) { Ok(file) } else { Err(untrusted()) }
}

pub fn temporary_folder(prefix: &str) -> io::Result<TempDir> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(PermissionsExt::from_mode(0o700));
    builder.prefix(prefix).tempdir()
}

/// Leaves a file to its owner alone.
pub fn restrict(file: &File) -> io::Result<()> {
    #[cfg(unix)]
    file.set_permissions(PermissionsExt::from_mode(0o600))?;
    if is_trusted(&file.metadata()?) { Ok(()) } else { Err(untrusted()) }
}

fn untrusted() -> io::Error {
    io::Error::new(ErrorKind::PermissionDenied, "another user can write it")
}

#[cfg(unix)]
fn is_trusted(file: &Metadata) -> bool {
    is_trusted_by(user(), file.uid(), file.mode())
}

/// An access control list that lets others write shows in the bits of the group.
#[cfg(unix)]
fn is_trusted_by(user: u32, owner: u32, mode: u32) -> bool {
    [user, 0].contains(&owner) && mode & 0o022 == 0
}

#[cfg(unix)]
fn user() -> u32 {
    rustix::process::geteuid().as_raw()
}

#[cfg(not(unix))]
fn is_trusted(_: &Metadata) -> bool {
    true
}

#[cfg(not(unix))]
fn user() -> u32 {
    0
}

#[cfg(all(test, unix))]
mod tests {
    use std::fs;
    use std::os::unix::fs::symlink;

    use super::*;

    fn set_mode(path: &Path, mode: u32) {
        fs::set_permissions(path, PermissionsExt::from_mode(mode)).unwrap();
    }

    #[test]
    fn only_the_user_and_the_superuser_may_be_able_to_write() {
        assert!(is_trusted_by(1000, 1000, 0o644) && is_trusted_by(1000, 0, 0o755));
        for (user, owner, mode) in
            [(1000, 1001, 0o600), (0, 1000, 0o444), (7, 7, 0o664), (7, 0, 0o1777)]
        {
            assert!(!is_trusted_by(user, owner, mode), "{user} {owner} {mode:o}");
        }
    }

    #[test]
    fn a_shared_folder_gets_one_of_the_users_own() {
        let scratch = temporary_folder("test-").unwrap();
        assert_eq!(scratch.path().metadata().unwrap().mode() & 0o777, 0o700);
        let place = scratch.path().join("cache");
        assert_eq!(cache_folder(&place).unwrap(), place);
        set_mode(&place, 0o775);
        let own = cache_folder(&place).unwrap();
        assert_eq!(own.parent(), Some(&*place));
        set_mode(&own, 0o777);
        assert!(cache_folder(&place).is_err());
        fs::remove_dir(&own).unwrap();
        symlink(scratch.path(), &own).unwrap();
        assert!(cache_folder(&place).is_err());
    }
}
