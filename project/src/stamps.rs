//! Tells whether files have changed, without reading them.

use std::collections::{BTreeMap, HashSet};
use std::fs::{self, Metadata};
#[cfg(unix)]
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};

/// What tools write beside the sources.
const NEVER_INPUTS: [&str; 5] = [".git", ".gradle", ".kotlin", "heddle-out", "node_modules"];

pub type Stamps = BTreeMap<PathBuf, Stamp>;

/// The time of the last change of status, which no program can set, then the size and the inode.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Stamp((i64, i64), u64, u64);

impl Stamp {
    #[cfg(unix)]
    pub fn of(file: &Metadata) -> Self {
        Self((file.ctime(), file.ctime_nsec()), file.len(), file.ino())
    }

    /// With the time of the last write, for want of a better one.
    #[cfg(not(unix))]
    pub fn of(file: &Metadata) -> Self {
        Self(since_epoch(file.modified().unwrap_or(UNIX_EPOCH)), file.len(), 0)
    }

    pub fn is_after(self, time: SystemTime) -> bool {
        self.0 > since_epoch(time)
    }
}

fn since_epoch(time: SystemTime) -> (i64, i64) {
    let time = time.duration_since(UNIX_EPOCH).unwrap_or_default();
    (time.as_secs() as i64, time.subsec_nanos().into())
}

/// Of each file at or below `roots`, but for those in the folders `skipped`.
pub fn take<'a>(roots: impl IntoIterator<Item = &'a PathBuf>, skipped: &[&PathBuf]) -> Stamps {
    let mut pending: Vec<PathBuf> = roots.into_iter().cloned().collect();
    pending.retain(|root| !skipped.iter().any(|folder| root.starts_with(folder)));
    // The folders that have been entered, under their names and behind links.
    let (mut stamps, mut entered, mut linked) = (Stamps::new(), HashSet::new(), HashSet::new());
    while let Some(path) = pending.pop() {
        let Ok(metadata) = fs::metadata(&path) else { continue };
        if !metadata.is_dir() {
            stamps.insert(path, Stamp::of(&metadata));
        } else if !skipped.contains(&&path)
            && entered.insert(path.clone())
            && (!path.is_symlink() || linked.insert(path.canonicalize().ok()))
        {
            let entries = fs::read_dir(&path).into_iter().flatten().flatten();
            let inputs =
                entries.filter(|it| !NEVER_INPUTS.iter().any(|&name| it.file_name() == name));
            pending.extend(inputs.map(|entry| entry.path()));
        }
    }
    stamps
}

/// The files that were added, changed or removed.
pub fn differences(before: &Stamps, now: &Stamps) -> Vec<PathBuf> {
    let removed = before.keys().filter(|file| !now.contains_key(*file));
    let changed = now.iter().filter(|(file, stamp)| before.get(*file) != Some(stamp));
    removed.chain(changed.map(|entry| entry.0)).cloned().collect()
}

#[cfg(not(unix))]
pub fn is_executable(file: &Path) -> bool {
    file.is_file()
}

#[cfg(unix)]
pub fn is_executable(file: &Path) -> bool {
    fs::metadata(file).is_ok_and(|metadata| metadata.mode() & 0o111 != 0)
}
