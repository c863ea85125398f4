//! Chooses the parts of an execution to take down, since that is many times slower than running it.
//!
//! A first replay attends to the beginning, which is all of most executions, and measures the rest.
//! A second can then attend to where a long one goes wrong: its end, and the switches of threads.

use std::collections::VecDeque;
use std::ops::Range;

/// All in ticks. An execution that is no longer than the first is taken down whole.
const SHORT_EXECUTION: u64 = 400_000;
const BEGINNING: u64 = 50_000;
const END: u64 = 250_000;
const AROUND_A_SWITCH: u64 = 2_000;

/// How many of the last preemptions get attention, and of the last other switches.
const SWITCHES: usize = 32;

/// The stretches to take down, in ticks since the first step. The last comes first.
#[derive(Clone, Default)]
pub(crate) struct Attention {
    stretches: Vec<Range<u64>>,
    /// When the last switches were, and how long the execution has been so far.
    preemptions: VecDeque<u64>,
    other_switches: VecDeque<u64>,
    length: u64,
}

impl Attention {
    pub fn to_all() -> Self {
        Self::to(std::iter::once(0..u64::MAX))
    }

    pub fn to_a_short_execution() -> Self {
        Self::to(std::iter::once(0..SHORT_EXECUTION))
    }

    /// For a second replay of the execution that this has measured.
    pub fn to_what_matters(&self) -> Self {
        let around = |&at: &u64| at.saturating_sub(AROUND_A_SWITCH)..at + AROUND_A_SWITCH;
        let switches = self.preemptions.iter().chain(&self.other_switches).map(around);
        Self::to(switches.chain([0..BEGINNING, self.length.saturating_sub(END)..u64::MAX]))
    }

    fn to(stretches: impl Iterator<Item = Range<u64>>) -> Self {
        let mut stretches: Vec<_> = stretches.collect();
        stretches.sort_by_key(|stretch| std::cmp::Reverse(stretch.start));
        Self { stretches, ..Self::default() }
    }

    /// Says whether what happens from this tick on is to be taken down.
    pub fn advance_to(&mut self, now: u64) -> bool {
        self.length = now;
        while self.stretches.pop_if(|stretch| stretch.end <= now).is_some() {}
        self.stretches.last().is_some_and(|stretch| stretch.start <= now)
    }

    /// Another thread takes over now.
    pub fn note_switch(&mut self, is_preemption: bool) {
        let switches = if is_preemption { &mut self.preemptions } else { &mut self.other_switches };
        if switches.len() == SWITCHES {
            switches.pop_front();
        }
        switches.push_back(self.length);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_second_replay_attends_to_both_ends_and_to_a_preemption_among_many_switches() {
        let mut first = Attention::to_a_short_execution();
        assert!(first.advance_to(0) && !first.advance_to(1_000_000));
        first.note_switch(true);
        for switch in 20..90 {
            first.advance_to(switch * 100_000);
            first.note_switch(false);
        }
        first.advance_to(20_000_000);

        let mut second = first.to_what_matters();
        let ticks = [0, 500_000, 999_000, 1_001_000, 2_000_000, 8_900_000, 15_000_000, 19_900_000];
        let attended = ticks.map(|now| second.advance_to(now));
        assert_eq!(attended, [true, false, true, true, false, true, false, true]);
    }
}
