//! Divides `--max-total-time` among the tests.
//!
//! A search cannot be put aside, since its states would take the next one's memory. So each slice
//! starts again with a new seed. Executions add up, while a proof needs one slice that is long
//! enough. What a test leaves of its slice goes to those after it.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use report::Outcome;

/// The longest first slice. Most tests end well within it, and the others show what they are like.
const FIRST_SLICE: Duration = Duration::from_millis(400);
/// A shorter slice would be spent on starting the test.
const SHORTEST_SLICE: Duration = Duration::from_millis(50);
/// A test gets only this part of a large share, so that the next round can go by what it has shown.
const PROBING_PART: u32 = 4;
/// Fewer than these do not show that sampling has nothing new to see.
const MANY_EXECUTIONS: u64 = 100;

/// The time of one round, which the tests take their parts of as they start.
pub struct Shares {
    end: Instant,
    jobs: u32,
    /// That of the tests which have not started in this round.
    waiting_weight: AtomicU32,
}

/// Why a test that has run out of time should have more.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Claim {
    /// It has not finished a single execution.
    FirstExecution,
    /// It has still come upon new conflicts or new code, or has had too few executions to tell.
    Novelty,
    /// Sampling shows nothing new, but a proof was under way.
    Proof,
}

impl Claim {
    /// `outcome` is that of the latest slice alone.
    pub fn of(
        outcome: &Outcome,
        has_finished_one: bool,
        has_reached_new_code: bool,
    ) -> Option<Self> {
        let can_prove = outcome.search.as_ref().is_some_and(|search| search.can_prove);
        let executions = outcome.stats.executions;
        let is_too_early = executions < MANY_EXECUTIONS && (executions > 0 || !can_prove);
        if outcome.has_finished_nothing() && !has_finished_one {
            Some(Self::FirstExecution)
        } else if outcome.stats.novelty > 0 || has_reached_new_code || is_too_early {
            Some(Self::Novelty)
        } else {
            can_prove.then_some(Self::Proof)
        }
    }

    pub fn weight(self) -> u32 {
        match self {
            Self::FirstExecution | Self::Novelty => 4,
            Self::Proof => 1,
        }
    }
}

impl Shares {
    pub fn new(end: Instant, jobs: usize, weight: u32) -> Self {
        Self { end, jobs: jobs as u32, waiting_weight: weight.into() }
    }

    /// In the first round, says that a test starts.
    pub fn begin_test(&self) {
        self.waiting_weight.fetch_sub(1, Relaxed);
    }

    /// All that a test which has begun may take in the first round. How many invocations it has is
    /// not known, so as many are expected as it has had.
    pub fn first_share(&self, invocations: u32) -> Duration {
        self.share(1, 1 + self.waiting_weight.load(Relaxed) + invocations * self.jobs)
    }

    /// The part of that which it gets at once.
    pub fn first_slice(&self, invocations: u32) -> Duration {
        self.first_share(invocations).min(FIRST_SLICE)
    }

    /// A test's time in a later round, unless that would show nothing which its last slice has not.
    pub fn later_slice(&self, claim: Claim, last: Duration) -> Option<Duration> {
        let waiting = self.waiting_weight.fetch_sub(claim.weight(), Relaxed);
        slice_of(self.share(claim.weight(), waiting), claim, last)
    }

    fn share(&self, weight: u32, of_all: u32) -> Duration {
        let left = self.end.saturating_duration_since(Instant::now());
        (left / of_all).saturating_mul(weight * self.jobs).max(SHORTEST_SLICE).min(left)
    }
}

fn slice_of(share: Duration, claim: Claim, last: Duration) -> Option<Duration> {
    let probe = share / PROBING_PART;
    let slice = if probe >= 2 * last { probe } else { share };
    // Only samples gain from a slice that is no longer than the last.
    let least = if claim == Claim::Novelty { SHORTEST_SLICE } else { last };
    (slice > least).then_some(slice)
}

#[cfg(test)]
mod tests {
    use report::{Ending, Search};

    use super::*;

    #[test]
    fn a_test_claims_time_for_what_it_still_shows() {
        let claim = |can_prove, executions, novelty, has_reached_new_code| {
            let mut outcome = Outcome::new("A#b", "17", Default::default());
            outcome.search = Some(Search { can_prove, ..Search::default() });
            outcome.ending = Ending::Incomplete(String::new());
            (outcome.stats.executions, outcome.stats.novelty) = (executions, novelty);
            Claim::of(&outcome, false, has_reached_new_code)
        };
        assert_eq!(claim(true, 0, 0, false), Some(Claim::FirstExecution));
        assert_eq!(claim(true, 500, 3, false), Some(Claim::Novelty));
        assert_eq!(claim(true, 500, 0, true), Some(Claim::Novelty));
        assert_eq!(claim(false, 2, 0, false), Some(Claim::Novelty));
        assert_eq!(claim(true, 500, 0, false), Some(Claim::Proof));
        assert_eq!(claim(false, 500, 0, false), None);
    }

    #[test]
    fn a_proof_starts_again_only_with_more_time() {
        let slice = |share, claim, last| {
            slice_of(Duration::from_secs(share), claim, Duration::from_secs(last))
                .map(|it| it.as_secs())
        };
        assert_eq!(slice(40, Claim::Proof, 1), Some(10));
        assert_eq!(slice(30, Claim::Proof, 10), Some(30));
        assert_eq!(slice(5, Claim::Proof, 10), None);
        assert_eq!(slice(5, Claim::Novelty, 10), Some(5));
    }

    #[test]
    fn shares_go_by_weight_and_jobs_and_end_with_the_time() {
        const HOUR: u64 = 3600;
        let shares = Shares::new(Instant::now() + Duration::from_secs(100 * HOUR + 1800), 2, 0);
        let hours = |weight, of_all| shares.share(weight, of_all).as_secs() / HOUR;
        assert_eq!([hours(1, 20), hours(4, 20), hours(4, 5)], [10, 40, 100]);
    }
}
