//! The line that tells a search's progress.

use std::time::Duration;

use mc_core::{Budget, Usage};
use report::{count, grouped};

pub const NO_LIMIT: &str = "note: this search has no time limit, and some programs have no end of \
    states. Ctrl-C stops it and reports what was covered; `--max-time 5m` sets a limit.\n";

pub struct Snapshot<'a> {
    /// The program, or the test that has run for longest.
    pub target: &'a str,
    /// `None` unless this is a suite, whose tests all count in `usage` and `rate`.
    pub tests_done: Option<u64>,
    pub elapsed: Duration,
    pub budget: Budget,
    pub usage: Usage,
    /// In states a second.
    pub rate: f64,
    pub is_stopping: bool,
}

/// The name comes last, where a narrow terminal cuts the line.
pub fn line(snapshot: &Snapshot<'_>) -> String {
    let &Snapshot { target, tests_done, elapsed, budget, usage, rate, is_stopping } = snapshot;
    if is_stopping {
        return "stopping, to write the reports; Ctrl-C again quits at once".to_owned();
    }
    // These two limits hold for each test by itself.
    let (max_states, max_memory) = match tests_done {
        Some(_) => (None, None),
        None => (budget.max_states, budget.max_memory),
    };
    let of = |limit: Option<String>| limit.map(|limit| format!(" of {limit}")).unwrap_or_default();
    let left =
        budget.max_time.map(|limit| format!(" ({} left)", clock(limit.saturating_sub(elapsed))));
    let done = tests_done.map(|done| format!("{} done, ", count(done, "test")));
    format!(
        "{}{}{} states, {}/s, depth {}, {}{} MiB, {}{} in {target}",
        done.unwrap_or_default(),
        grouped(usage.states),
        of(max_states.map(grouped)),
        grouped(rate as u64),
        grouped(usage.depth.into()),
        mebibytes(usage.bytes),
        of(max_memory.map(mebibytes)),
        clock(elapsed),
        left.unwrap_or_default(),
    )
}

fn mebibytes(bytes: usize) -> String {
    grouped(bytes as u64 >> 20)
}

fn clock(time: Duration) -> String {
    match time.saturating_add(Duration::from_millis(500)).as_secs() {
        seconds @ ..3600 => format!("{}:{:02}", seconds / 60, seconds % 60),
        seconds => format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_sets_what_is_used_against_each_budget() {
        let mut snapshot = Snapshot {
            target: "Main",
            tests_done: None,
            elapsed: Duration::from_secs(75),
            budget: Budget {
                max_time: Some(Duration::from_secs(7200)),
                max_states: Some(5_000_000),
                max_memory: Some(2 << 30),
                ..Budget::default()
            },
            usage: Usage { states: 1_234_567, depth: 42, bytes: 300 << 20 },
            rate: 16_460.9,
            is_stopping: false,
        };
        assert_eq!(
            line(&snapshot),
            "1,234,567 of 5,000,000 states, 16,460/s, depth 42, 300 of 2,048 MiB, \
             1:15 (1:58:45 left) in Main"
        );
        (snapshot.tests_done, snapshot.budget.max_time) = (Some(3), None);
        assert_eq!(
            line(&snapshot),
            "3 tests done, 1,234,567 states, 16,460/s, depth 42, 300 MiB, 1:15 in Main"
        );
    }
}
