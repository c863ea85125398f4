//! Windows, described in the terms of Unix: one user, who owns every file.
//!
//! The natives of a JDK for Windows are still missing, so such a JDK is refused when it is opened.

use std::ffi::{OsStr, OsString, c_void};
use std::fs::{File, Metadata};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::time::{Duration, UNIX_EPOCH};

use super::{FileFacts, S_IFDIR, S_IFLNK, S_IFREG, W_OK};

// Those of Linux.
pub const AT_REMOVEDIR: i32 = 0x200;
pub const AT_SYMLINK_NOFOLLOW: i32 = 0x100;

pub const O_APPEND: i32 = 0o2000;
pub const O_CREAT: i32 = 0o100;
pub const O_EXCL: i32 = 0o200;
pub const O_NOFOLLOW: i32 = 0o400_000;
pub const O_RDONLY: i32 = 0o0;
pub const O_RDWR: i32 = 0o2;
pub const O_TRUNC: i32 = 0o1000;
pub const O_WRONLY: i32 = 0o1;

pub const EACCES: i32 = 13;
pub const EBADF: i32 = 9;
pub const EEXIST: i32 = 17;
pub const EFBIG: i32 = 27;
pub const EINVAL: i32 = 22;
pub const EISDIR: i32 = 21;
pub const ELOOP: i32 = 40;
pub const ENAMETOOLONG: i32 = 36;
pub const ENODATA: i32 = 61;
pub const ENOENT: i32 = 2;
pub const ENOTDIR: i32 = 20;
pub const ENOTEMPTY: i32 = 39;
pub const EPERM: i32 = 1;
pub const ESPIPE: i32 = 29;

pub fn user_id() -> u32 {
    1000
}

pub fn group_id() -> u32 {
    user_id()
}

pub fn is_in_group(group: u32) -> bool {
    group == group_id()
}

pub fn kernel_version() -> String {
    String::new()
}

pub fn is_locale_installed(_name: &str) -> bool {
    false
}

pub fn access(path: &Path, wanted: i32) -> io::Result<()> {
    let is_refused = path.metadata()?.permissions().readonly() && wanted & W_OK != 0;
    if is_refused { Err(io::ErrorKind::PermissionDenied.into()) } else { Ok(()) }
}

pub fn available_input() -> i32 {
    0
}

pub fn read_input(bytes: &mut [u8]) -> io::Result<usize> {
    io::stdin().read(bytes)
}

pub fn function_of_jdk(_home: &Path, _name: &str) -> Option<*mut c_void> {
    None
}

pub trait OsStrExt {
    fn as_bytes(&self) -> &[u8];
    fn from_bytes(bytes: &[u8]) -> &Self;
}

impl OsStrExt for OsStr {
    fn as_bytes(&self) -> &[u8] {
        self.as_encoded_bytes()
    }

    fn from_bytes(bytes: &[u8]) -> &Self {
        // No file here has a name that is not Unicode.
        Self::new(str::from_utf8(bytes).unwrap_or("\u{fffd}"))
    }
}

pub trait OsStringExt {
    fn into_vec(self) -> Vec<u8>;
    fn from_vec(bytes: Vec<u8>) -> Self;
}

impl OsStringExt for OsString {
    fn into_vec(self) -> Vec<u8> {
        self.into_encoded_bytes()
    }

    fn from_vec(bytes: Vec<u8>) -> Self {
        OsStr::from_bytes(&bytes).to_owned()
    }
}

pub trait FileExt {
    fn read_at(&self, bytes: &mut [u8], start: u64) -> io::Result<usize>;
}

impl FileExt for File {
    fn read_at(&self, bytes: &mut [u8], start: u64) -> io::Result<usize> {
        let mut file = self;
        file.seek(SeekFrom::Start(start))?;
        file.read(bytes)
    }
}

pub fn facts_of(file: &Metadata, path: &Path) -> FileFacts {
    let kind = match file.file_type() {
        kind if kind.is_symlink() => S_IFLNK,
        kind if kind.is_dir() => S_IFDIR,
        _ => S_IFREG,
    };
    let modified = file.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
    FileFacts {
        mode: kind | if file.permissions().readonly() { 0o555 } else { 0o755 },
        links: 1,
        owner: (user_id(), group_id()),
        device: 0,
        number: xxhash_rust::xxh3::xxh3_64(path.as_os_str().as_bytes()) as i64,
        modified: modified.as_ref().map_or(0, Duration::as_nanos) as i64,
    }
}
