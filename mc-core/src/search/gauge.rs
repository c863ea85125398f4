//! Lets another thread watch searches as they go, and stop them.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, AtomicUsize};

use super::Stats;

/// Adds up all the searches and workers that it is given to.
#[derive(Debug, Default)]
pub struct Gauge {
    is_interrupted: AtomicBool,
    states: AtomicU64,
    depth: AtomicU32,
    bytes: AtomicUsize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Reading {
    pub states: u64,
    /// The greatest so far.
    pub depth: u32,
    /// What the memory budget counts, for the searches that still run.
    pub bytes: usize,
}

impl Gauge {
    /// The reason of every search that [`Gauge::interrupt`] ends.
    pub const INTERRUPTED: &str = "the search was interrupted";

    pub const fn new() -> Self {
        Self {
            is_interrupted: AtomicBool::new(false),
            states: AtomicU64::new(0),
            depth: AtomicU32::new(0),
            bytes: AtomicUsize::new(0),
        }
    }

    /// Ends the searches as a budget would, and says whether that had been asked before. A signal
    /// handler may call this.
    pub fn interrupt(&self) -> bool {
        self.is_interrupted.swap(true, Relaxed)
    }

    pub fn is_interrupted(&self) -> bool {
        self.is_interrupted.load(Relaxed)
    }

    pub fn read(&self) -> Reading {
        let Self { states, depth, bytes, .. } = self;
        Reading {
            states: states.load(Relaxed),
            depth: depth.load(Relaxed),
            bytes: bytes.load(Relaxed),
        }
    }
}

/// One worker's part of a gauge.
pub(super) struct Needle {
    gauge: Option<&'static Gauge>,
    shown: Reading,
}

impl Needle {
    pub fn new(gauge: Option<&'static Gauge>) -> Self {
        Self { gauge, shown: Reading::default() }
    }

    pub fn show(&mut self, stats: &Stats, bytes: usize) {
        self.move_to(Reading { states: stats.states, depth: stats.depth, bytes });
    }

    fn move_to(&mut self, now: Reading) {
        let before = std::mem::replace(&mut self.shown, now);
        let Some(gauge) = self.gauge else { return };
        gauge.states.fetch_add(now.states - before.states, Relaxed);
        gauge.depth.fetch_max(now.depth, Relaxed);
        gauge.bytes.fetch_add(now.bytes.wrapping_sub(before.bytes), Relaxed);
    }
}

impl Drop for Needle {
    fn drop(&mut self) {
        self.move_to(Reading { bytes: 0, ..self.shown });
    }
}
