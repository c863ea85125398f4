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

/// Counted over all passes, strategies and workers, unless the name says otherwise.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Stats {
    pub states: u64,
    pub last_pass_states: u64,
    pub transitions: u64,
    /// Those that sampling has run to their end.
    pub executions: u64,
    /// How many pairs of conflicting accesses were new in the later half of those.
    pub novelty: u64,
    /// Those that threw states away.
    pub restarts: u32,
    /// The length of the longest path by which a state was expanded.
    pub depth: u32,
    /// The most workers that made transitions in one pass.
    pub workers: u32,
    pub seconds: f64,
    /// The part of `seconds` spent outside `Model::start`.
    pub search_seconds: f64,
}

impl Stats {
    /// Adds what another worker has done in the same pass.
    pub(super) fn absorb(&mut self, other: Self) {
        self.states += other.states;
        self.last_pass_states += other.last_pass_states;
        self.transitions += other.transitions;
        self.executions += other.executions;
        self.novelty = self.novelty.max(other.novelty);
        self.depth = self.depth.max(other.depth);
    }
}
