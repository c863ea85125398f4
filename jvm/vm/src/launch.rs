//! What to run.

use std::num::NonZeroU32;
use std::path::PathBuf;
use std::time::{SystemTime, UNIX_EPOCH};

use classpath::{ClassPath, Jdk};

use crate::environment::Environment;
use crate::thread::{MICROSECOND, SECOND};

/// A program and its surroundings.
pub struct Launch {
    pub jdk: Jdk,
    pub class_path: ClassPath,
    /// A binary name, such as `pkg.Main`.
    pub main_class: String,
    pub arguments: Vec<String>,
    pub properties: Vec<(String, String)>,
    pub environment: Environment,
    /// What `availableProcessors()` returns.
    pub processors: u32,
    /// Nobody has asked for that number, so a check may try another too.
    pub may_vary_processors: bool,
    pub clock: ClockSetting,
    /// The jars whose classes are the user's like those in folders.
    pub user_jars: Vec<PathBuf>,
    /// Whether the jars that are nested in those, and the test frameworks that are packed into them,
    /// are libraries.
    pub has_embedded_libraries: bool,
    /// Says of a binary name whether the class is the user's, wherever it lies.
    pub is_user_code: Box<dyn Fn(&str) -> bool + Send + Sync>,
    /// Where the booted JDK is kept. It changes nothing but the time.
    pub boot_cache: Option<Box<dyn BootCache>>,
}

impl Launch {
    /// With no arguments, no cache, this process's environment and the command line's defaults.
    pub fn plain(jdk: Jdk, class_path: ClassPath, main_class: &str) -> Self {
        Self {
            jdk,
            class_path,
            main_class: main_class.to_owned(),
            arguments: Vec::new(),
            properties: Vec::new(),
            environment: Environment::inherited(),
            processors: 2,
            may_vary_processors: true,
            clock: ClockSetting::today(),
            user_jars: Vec::new(),
            has_embedded_libraries: true,
            is_user_code: Box::new(|_| false),
            boot_cache: None,
        }
    }
}

/// How the virtual clock runs, in nanoseconds. Traces store it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct ClockSetting {
    /// The moment at which the program starts, since 1970.
    pub start: u64,
    /// What the program's own reads take, and by how much a wait outlasts its timeout.
    pub tick: u32,
    /// The first step for threads that spin on it. The steps double up to a millisecond, and then
    /// are this part of the time that has been spun.
    pub first_spin: u32,
    pub spin_divisor: NonZeroU32,
    /// See [`ClockSetting::with_slack`].
    #[serde(default)]
    pub slack: u32,
}

impl ClockSetting {
    /// The same all day, so that a check repeats. Near noon in UTC, nearly every zone has that date.
    pub fn today() -> Self {
        const DAY: u64 = 24 * 60 * 60;
        const TIME_OF_DAY: u64 = (11 * 3600 + 23 * 60 + 17) * SECOND + 317_042_613;
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs();
        Self {
            start: now / DAY * DAY * SECOND + TIME_OF_DAY,
            tick: MICROSECOND as u32,
            first_spin: 16 * MICROSECOND as u32,
            spin_divisor: const { NonZeroU32::new(64).unwrap() },
            slack: 50 * MICROSECOND as u32,
        }
    }

    /// How long a thread stays away that asks for a pause of so many nanoseconds. No system wakes it
    /// at once: Linux's timer slack is 50 µs. A longer pause still ends later.
    pub fn with_slack(self, nanos: u64) -> u64 {
        if nanos == 0 { 0 } else { nanos.max(u64::from(self.slack) + nanos / 2) }
    }
}

/// Keeps snapshots between processes.
///
/// A snapshot is trusted. So the cache must return only what was written, undamaged, under the
/// same key, for the same JDK and by the same build of Heddle.
pub trait BootCache: Send + Sync {
    fn read(&self, key: &str) -> Option<Vec<u8>>;

    /// It may fail in silence.
    fn write(&self, key: &str, snapshot: &[u8]);
}
