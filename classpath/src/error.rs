//! Why a class cannot be had.

/// Bad input. The message names the cause and the way out.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(pub String);

/// Refuses a class file, a manifest or a source that is far larger than any real one, before it is
/// read. A small jar can hold gigabytes.
pub fn check_size(bytes: u64, name: impl FnOnce() -> String) -> Result<(), Error> {
    const MAX_MEBIBYTES: u64 = 64;
    if bytes <= MAX_MEBIBYTES << 20 {
        return Ok(());
    }
    Err(Error(format!("{} has {bytes} bytes, and Heddle's limit is {MAX_MEBIBYTES} MiB", name())))
}
