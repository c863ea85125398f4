//! Keeps booted JDKs in the user's cache folder.
//!
//! It only saves time, so a file that cannot be read, trusted or written is done without.

use std::cmp::Reverse;
use std::ffi::OsString;
use std::fs;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::SystemTime;

use classpath::Jdk;
use vm::BootCache;
use xxhash_rust::xxh3::{xxh3_128, xxh3_128_with_seed};

use crate::files::{self, Readers};
use crate::private;
use crate::stamps::Stamp;

/// A file is this line, the snapshot, and a checksum. The number is the version of that layout.
const HEADER: &[u8] = b"heddle boot 1\n";
const PREFIX: &str = "boot-";
const MAX_FILES: usize = 16;

/// The folder, and what tells this build of Heddle from others.
static PLACE: LazyLock<Option<(PathBuf, Stamp)>> = LazyLock::new(|| {
    let folder = std::path::absolute(folder(&|name| std::env::var_os(name))?).ok()?;
    let folder = private::cache_folder(&folder)
        .inspect_err(|error| tracing::warn!(?folder, %error, "cannot use the boot cache"))
        .ok()?;
    // The link leads to the running program even if another has taken its name.
    let program = fs::metadata("/proc/self/exe").or_else(|_| std::env::current_exe()?.metadata());
    Some((folder, Stamp::of(&program.ok()?)))
});

/// `None` if the cache is off, or has no place.
pub fn for_jdk(jdk: &Jdk) -> Option<Box<dyn BootCache>> {
    let (folder, build) = PLACE.as_ref()?;
    let image = Stamp::of(&jdk.home().join("lib/modules").metadata().ok()?);
    let makers = format!("{:?}", (build, jdk.home(), jdk.version(), image));
    Some(Box::new(Folder { path: folder.clone(), makers }))
}

fn folder(variable: &dyn Fn(&str) -> Option<OsString>) -> Option<PathBuf> {
    let given = |name| variable(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let absolute = |name| given(name).filter(|path| path.is_absolute());
    if variable("HEDDLE_NO_CACHE").is_some_and(|value| !value.is_empty() && value != "0") {
        return None;
    }
    let caches = || match std::env::consts::OS {
        "windows" => absolute("LOCALAPPDATA"),
        "macos" => Some(absolute("HOME")?.join("Library/Caches")),
        _ => absolute("XDG_CACHE_HOME").or_else(|| Some(absolute("HOME")?.join(".cache"))),
    };
    // A home that does not exist is not Heddle's to make.
    let is_placed = |caches: &PathBuf| caches.parent().is_none_or(Path::is_dir);
    given("HEDDLE_CACHE_DIR").or_else(|| Some(caches().filter(is_placed)?.join("heddle")))
}

struct Folder {
    path: PathBuf,
    /// Names the build of Heddle and the JDK.
    makers: String,
}

impl BootCache for Folder {
    fn read(&self, key: &str) -> Option<Vec<u8>> {
        let (path, id) = self.entry(key);
        let snapshot = read_snapshot(&path, id);
        tracing::debug!(file = ?path, "boot cache {}", if snapshot.is_some() { "hit" } else { "miss" });
        snapshot
    }

    fn write(&self, key: &str, snapshot: &[u8]) {
        if let Err(error) = self.replace(key, snapshot).and_then(|()| self.drop_oldest()) {
            tracing::warn!(folder = ?self.path, %error, "cannot write to the boot cache");
        }
    }
}

impl Folder {
    /// The file for a key, and the number in its name.
    fn entry(&self, key: &str) -> (PathBuf, u128) {
        let id = xxh3_128(format!("{} {key}", self.makers).as_bytes());
        (self.path.join(format!("{PREFIX}{id:032x}")), id)
    }

    /// What a crash leaves fails the checksum.
    fn replace(&self, key: &str, snapshot: &[u8]) -> io::Result<()> {
        let (path, id) = self.entry(key);
        let content = [HEADER, snapshot, &checksum(id, snapshot)];
        files::write_atomically(&path, Readers::Owner, &|out| {
            content.iter().try_for_each(|part| out.write_all(part))
        })
    }

    fn drop_oldest(&self) -> io::Result<()> {
        let entries = fs::read_dir(&self.path)?.flatten();
        let mut ours: Vec<(SystemTime, PathBuf)> = entries
            .filter(|entry| entry.file_name().to_str().is_some_and(is_ours))
            .filter_map(|entry| Some((entry.metadata().ok()?.modified().ok()?, entry.path())))
            .collect();
        ours.sort_by_key(|file| Reverse(file.0));
        for (_, path) in ours.iter().skip(MAX_FILES) {
            // Another process may be at it too.
            let _ = fs::remove_file(path);
        }
        Ok(())
    }
}

fn read_snapshot(path: &Path, id: u128) -> Option<Vec<u8>> {
    let (mut file, mut content) = (private::open_cached(path).ok()?, Vec::new());
    file.read_to_end(&mut content).ok()?;
    let (snapshot, sum) = content.strip_prefix(HEADER)?.split_last_chunk::<16>()?;
    if *sum != checksum(id, snapshot) {
        return None;
    }
    // Those that were used last are kept.
    let _ = file.set_modified(SystemTime::now());
    content.truncate(HEADER.len() + snapshot.len());
    content.drain(..HEADER.len());
    Some(content)
}

/// The user may have named a folder that holds other files too.
fn is_ours(name: &str) -> bool {
    let is_id = |id: &str| id.len() == 32 && id.bytes().all(|digit| digit.is_ascii_hexdigit());
    let is_unfinished =
        |rest: &str| rest.len() == 6 && rest.bytes().all(|it| it.is_ascii_alphanumeric());
    name.strip_prefix(files::UNFINISHED).is_some_and(is_unfinished)
        || name.strip_prefix(PREFIX).is_some_and(is_id)
}

/// It covers the name too, so a file that was copied over another is not trusted.
fn checksum(id: u128, snapshot: &[u8]) -> [u8; 16] {
    xxh3_128_with_seed(snapshot, id as u64).to_le_bytes()
}

#[cfg(test)]
mod tests {
    use std::fs::File;
    use std::time::Duration;

    use super::*;

    fn cache(path: &Path, makers: &str) -> Folder {
        Folder { path: path.to_owned(), makers: makers.to_owned() }
    }

    #[test]
    fn a_file_serves_only_its_makers_and_its_key() {
        let scratch = tempfile::tempdir().unwrap();
        let [ours, theirs] = ["one", "another"].map(|makers| cache(scratch.path(), makers));
        ours.write("key", b"snapshot");
        assert_eq!(ours.read("key").as_deref(), Some(&b"snapshot"[..]));
        assert_eq!(ours.read("other key"), None);
        fs::copy(ours.entry("key").0, theirs.entry("key").0).unwrap();
        assert_eq!(theirs.read("key"), None);
    }

    #[test]
    fn every_cut_and_every_flipped_bit_is_noticed() {
        let scratch = tempfile::tempdir().unwrap();
        let cache = cache(scratch.path(), "makers");
        cache.write("key", b"snapshot");
        let path = cache.entry("key").0;
        let whole = fs::read(&path).unwrap();
        for position in 0..whole.len() {
            let mut flipped = whole.clone();
            flipped[position] ^= 1 << (position % 8);
            for damaged in [&whole[..position], &flipped] {
                fs::write(&path, damaged).unwrap();
                assert_eq!(cache.read("key"), None, "at {position}");
            }
        }
    }

    #[test]
    fn only_its_own_files_that_were_used_longest_ago_are_dropped() {
        let scratch = tempfile::tempdir().unwrap();
        let cache = cache(scratch.path(), "makers");
        let age = |path: &Path, order: usize| {
            let time = SystemTime::UNIX_EPOCH + Duration::from_secs(order as u64);
            File::open(path).unwrap().set_modified(time).unwrap();
        };
        let foreign = scratch.path().join("boot-notes.txt");
        fs::write(&foreign, "the user's").unwrap();
        age(&foreign, 0);
        let abandoned = scratch.path().join(format!("{}abc123", files::UNFINISHED));
        fs::write(&abandoned, "half").unwrap();
        age(&abandoned, 0);
        for number in 0..MAX_FILES {
            cache.write(&number.to_string(), b"snapshot");
            age(&cache.entry(&number.to_string()).0, number + 1);
        }
        cache.read("0").unwrap();
        cache.write("new", b"snapshot");
        let is_kept = ["0", "1", "2", "new"].map(|key| cache.read(key).is_some());
        assert_eq!(is_kept, [true, false, true, true]);
        assert!(foreign.exists() && !abandoned.exists());
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn the_variables_choose_the_folder() {
        let with = |variables: &str| {
            let pairs: Vec<_> = variables.split(' ').filter_map(|it| it.split_once('=')).collect();
            folder(&|name| pairs.iter().find(|pair| pair.0 == name).map(|pair| pair.1.into()))
        };
        assert_eq!(with("HOME=/usr"), Some("/usr/.cache/heddle".into()));
        assert_eq!(with("HOME=/usr XDG_CACHE_HOME=/caches"), Some("/caches/heddle".into()));
        assert_eq!(with("HOME=/usr XDG_CACHE_HOME=relative"), with("HOME=/usr"));
        assert_eq!(with("HOME=/usr HEDDLE_CACHE_DIR=own"), Some("own".into()));
        assert_eq!(with("HOME=/usr HEDDLE_CACHE_DIR= HEDDLE_NO_CACHE=0"), with("HOME=/usr"));
        assert_eq!(with("HEDDLE_CACHE_DIR=own HEDDLE_NO_CACHE=1"), None);
        assert_eq!(with("HOME=/no/such/home"), None);
        assert_eq!(with(""), None);
    }
}
