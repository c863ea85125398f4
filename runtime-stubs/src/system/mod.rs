//! All that the natives ask of the host's system beyond what Rust offers everywhere.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(not(unix), path = "other.rs")]
mod own;

pub use own::*;

// Every Unix has these values, though not in the same types.
pub const S_IFMT: u32 = 0o170_000;
pub const S_IFDIR: u32 = 0o040_000;
pub const S_IFREG: u32 = 0o100_000;
pub const S_IFLNK: u32 = 0o120_000;
pub const S_ISVTX: u32 = 0o001_000;

pub const R_OK: i32 = 4;
pub const W_OK: i32 = 2;
pub const X_OK: i32 = 1;
pub const O_ACCMODE: i32 = 3;

/// What `stat` tells of a file of the host, but for its size.
pub struct FileFacts {
    pub mode: u32,
    pub links: u32,
    /// The user and the group.
    pub owner: (u32, u32),
    pub device: i64,
    pub number: i64,
    /// In nanoseconds of the epoch.
    pub modified: i64,
}
