//! The core of `java.lang` and `jdk.internal.misc`.

pub fn register(_natives: &mut jvm::Natives) {}

/// What `currentTimeMillis` shows when the program starts: the first moment of 2025, UTC.
pub const EPOCH_MILLIS: i64 = 1_735_689_600_000;
