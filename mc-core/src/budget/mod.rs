//! The limits of a search, and the words for having reached one.

mod meter;
mod monitor;

use std::time::{Duration, Instant};

pub(crate) use meter::AuditedMeter;
pub use meter::Meter;
pub(crate) use monitor::Reporter;
pub use monitor::{ProgressMonitor, Usage};

/// Reaching any of these makes a search incomplete.
#[derive(Clone, Copy, Debug, Default)]
pub struct Budget {
    pub max_time: Option<Duration>,
    /// The part of `max_time` that was gone before the search began.
    pub spent: Duration,
    /// The search's part of a time that many have in common, counted from its start.
    pub share: Option<Duration>,
    /// When that time ends for all of them.
    pub deadline: Option<Instant>,
    /// Counted over all passes, strategies and workers.
    pub max_states: Option<u64>,
    /// States that lie more transitions than this from the first one are not expanded.
    pub max_depth: Option<u32>,
    /// In bytes, for all models and strategies together.
    pub max_memory: Option<usize>,
    /// Shows how much is used, and may call the search off.
    pub monitor: Option<&'static ProgressMonitor>,
}

/// What the time is spent on. A violation that is found at the last moment still deserves a report,
/// so each phase may go on for a little longer than the one before.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Phase {
    #[default]
    Searching,
    Shrinking,
    Explaining,
    Reporting,
}

impl Phase {
    /// How long it may outlast a search that was given this long. All of it ends within a second
    /// and a fifth of the limit, of which the last quarter is left for writing.
    fn overtime(self, limit: Duration) -> Duration {
        (Duration::from_secs(1) + limit / 5) / 4 * self as u32
    }
}

/// Each check gives the reason to stop, if there is one.
impl Budget {
    /// The reason of every search that meets its `share` or the `deadline`.
    pub const OUT_OF_SHARED_TIME: &str = "has had its share of the suite's time (--max-total-time)";

    pub fn check_time(&self, started: Instant) -> Option<String> {
        self.check_time_of(Phase::Searching, started, Duration::ZERO)
    }

    /// As it will be so much `later`.
    fn check_time_of(&self, phase: Phase, started: Instant, later: Duration) -> Option<String> {
        let interruption = self.monitor.and_then(ProgressMonitor::interrupted_at);
        if interruption.is_some_and(|at| at.elapsed() + later >= phase.overtime(Duration::ZERO)) {
            return Some(ProgressMonitor::INTERRUPTED.to_owned());
        }
        let is_over = |limit: Duration, spent: Duration| {
            spent + started.elapsed() + later >= limit.saturating_add(phase.overtime(limit))
        };
        let until_deadline = self.deadline.map(|end| end.saturating_duration_since(started));
        if self.share.into_iter().chain(until_deadline).any(|it| is_over(it, Duration::ZERO)) {
            return Some(Self::OUT_OF_SHARED_TIME.to_owned());
        }
        let limit = self.max_time.filter(|&limit| is_over(limit, self.spent))?;
        Some(format!("reached the time limit of {limit:?} (--max-time)"))
    }

    pub fn check_states(&self, states: u64) -> Option<String> {
        let limit = self.max_states.filter(|&limit| states > limit)?;
        Some(format!("reached the limit of {limit} states (--max-states)"))
    }

    /// For one path of so many transitions, each to a new state.
    pub fn check_path(&self, transitions: u64) -> Option<String> {
        let is_too_deep = !self.allows_depth(transitions.try_into().unwrap_or(u32::MAX));
        self.check_states(transitions).or_else(|| self.check_cut_off(is_too_deep.into()))
    }

    pub(crate) fn allows_depth(&self, depth: u32) -> bool {
        self.max_depth.is_none_or(|limit| depth <= limit)
    }

    pub(crate) fn check_cut_off(&self, states_beyond: usize) -> Option<String> {
        let limit = self.max_depth.filter(|_| states_beyond > 0)?;
        Some(format!("some executions go beyond the depth limit of {limit} (--max-depth)"))
    }

    fn check_memory(&self, bytes: usize) -> Option<String> {
        let limit = self.max_memory.filter(|&limit| bytes > limit)?;
        let limit = match limit {
            ..0x10_0000 => format!("{limit} bytes"),
            _ => format!("{} MiB", limit >> 20),
        };
        Some(format!("reached the memory limit of {limit} (--max-memory)"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_later_phases_go_on_for_longer() {
        let phases = [Phase::Searching, Phase::Shrinking, Phase::Explaining, Phase::Reporting];
        let overtimes = phases.map(|phase| phase.overtime(Duration::from_secs(3000)).as_secs());
        assert_eq!(overtimes, [0, 150, 300, 450]);
    }
}
