//! What a search hands back.

#[derive(Debug)]
pub struct Report<Counterexample> {
    /// In the order found. There can be some whatever the conclusion.
    pub counterexamples: Vec<Counterexample>,
    /// For each counterexample, the strategy that found it.
    pub found_by: Vec<String>,
    pub conclusion: Conclusion,
    /// The strategy that expanded every state, if one did.
    pub exhausted_by: Option<String>,
    /// Every execution with at most this many preemptions was covered.
    pub preemption_bound: Option<u32>,
    pub stats: Stats,
}

impl<Counterexample> Report<Counterexample> {
    /// Adds what another worker has done. Under `keep_going`, both may have found the same fault.
    pub(super) fn absorb(&mut self, other: Self, keep_going: bool) {
        let takes_over = other.conclusion.rank() > self.conclusion.rank();
        // A worker that has seen every state has seen every fault.
        if takes_over && other.exhausted_by.is_some() && !other.counterexamples.is_empty() {
            self.counterexamples.clear();
            self.found_by.clear();
        }
        let has_all = self.conclusion == Conclusion::Exhausted || !keep_going;
        if !has_all || self.counterexamples.is_empty() {
            self.counterexamples.extend(other.counterexamples);
            self.found_by.extend(other.found_by);
        }
        if takes_over {
            (self.conclusion, self.exhausted_by) = (other.conclusion, other.exhausted_by);
        }
        self.preemption_bound = self.preemption_bound.max(other.preemption_bound);
        self.stats.states += other.stats.states;
        self.stats.last_pass_states += other.stats.last_pass_states;
        self.stats.transitions += other.stats.transitions;
        self.stats.restarts += other.stats.restarts;
        self.stats.depth = self.stats.depth.max(other.stats.depth);
    }
}

/// Why a search ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Conclusion {
    /// Every reachable state was expanded.
    Exhausted,
    /// It stopped at its first counterexample.
    Counterexample,
    /// States were left out, for this reason.
    Incomplete(String),
    /// The system needs something that the model lacks.
    Unsupported(String),
    /// The system is malformed.
    BadInput(String),
}

impl Conclusion {
    /// Of the conclusions of several workers, the one with the highest rank stands.
    fn rank(&self) -> u8 {
        match self {
            Self::Incomplete(_) => 0,
            Self::Exhausted => 1,
            Self::Unsupported(_) => 2,
            Self::BadInput(_) => 3,
            Self::Counterexample => 4,
        }
    }
}

/// Counted over all passes, strategies and workers, unless the name says otherwise.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Stats {
    pub states: u64,
    pub last_pass_states: u64,
    pub transitions: u64,
    pub restarts: u32,
    /// The length of the longest path by which a state was expanded.
    pub depth: u32,
    pub seconds: f64,
    /// The part of `seconds` spent outside `Model::start`.
    pub search_seconds: f64,
}
