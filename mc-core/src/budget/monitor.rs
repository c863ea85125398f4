//! Lets another thread watch searches as they go, and stop them.

use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64, AtomicUsize};
use std::time::Instant;

/// Adds up all the searches and workers that it is given to.
#[derive(Debug, Default)]
pub struct ProgressMonitor {
    interrupted_at: OnceLock<Instant>,
    states: AtomicU64,
    depth: AtomicU32,
    bytes: AtomicUsize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Usage {
    pub states: u64,
    /// The greatest so far.
    pub depth: u32,
    /// What the memory budget counts, for the searches that still run.
    pub bytes: usize,
}

impl ProgressMonitor {
    /// The reason of every search that [`ProgressMonitor::interrupt`] ends.
    pub const INTERRUPTED: &str = "the search was interrupted";

    pub const fn new() -> Self {
        Self {
            interrupted_at: OnceLock::new(),
            states: AtomicU64::new(0),
            depth: AtomicU32::new(0),
            bytes: AtomicUsize::new(0),
        }
    }

    /// Ends the searches as a budget would, and says whether that had been asked before.
    pub fn interrupt(&self) -> bool {
        self.interrupted_at.set(Instant::now()).is_err()
    }

    pub fn is_interrupted(&self) -> bool {
        self.interrupted_at().is_some()
    }

    pub(super) fn interrupted_at(&self) -> Option<Instant> {
        self.interrupted_at.get().copied()
    }

    pub fn read(&self) -> Usage {
        let Self { states, depth, bytes, .. } = self;
        Usage {
            states: states.load(Relaxed),
            depth: depth.load(Relaxed),
            bytes: bytes.load(Relaxed),
        }
    }
}

/// One worker's part of a monitor.
pub(crate) struct Reporter {
    monitor: Option<&'static ProgressMonitor>,
    reported: Usage,
}

impl Reporter {
    pub fn new(monitor: Option<&'static ProgressMonitor>) -> Self {
        Self { monitor, reported: Usage::default() }
    }

    pub fn report(&mut self, now: Usage) {
        let before = std::mem::replace(&mut self.reported, now);
        let Some(monitor) = self.monitor else { return };
        monitor.states.fetch_add(now.states - before.states, Relaxed);
        monitor.depth.fetch_max(now.depth, Relaxed);
        monitor.bytes.fetch_add(now.bytes.wrapping_sub(before.bytes), Relaxed);
    }
}

impl Drop for Reporter {
    fn drop(&mut self) {
        self.report(Usage { bytes: 0, ..self.reported });
    }
}
