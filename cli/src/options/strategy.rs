//! The strategies that `--strategy` names, and their figures.

use std::num::{NonZeroU32, NonZeroU64, NonZeroUsize};

use checker::CheckOptions;
use clap::{Args, ValueEnum, value_parser};
use heuristics::Interleaving;

use super::values;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum StrategyName {
    Auto,
    Dfs,
    Bfs,
    RandomDfs,
    RandomWalk,
    EnhancedWalk,
    Bitstate,
    Pct,
    Pos,
    Surw,
    Sampling,
    PreemptionBound,
    Upor,
    MostBlocked,
    Interleaving,
    Coverage,
    Structural,
    Goal,
    Fsm,
    Efsm,
    RaceGuided,
    User,
}

impl StrategyName {
    /// Whether it can ever say that it has seen every state.
    pub fn can_prove(self) -> bool {
        !matches!(
            self,
            Self::RandomWalk
                | Self::EnhancedWalk
                | Self::Bitstate
                | Self::Pct
                | Self::Pos
                | Self::Surw
                | Self::Sampling
        )
    }

    /// As the command line spells it.
    /// Whether it is chosen to find a bug in a space that it will not get through.
    pub fn is_hunt(self) -> bool {
        !matches!(self, Self::Auto | Self::Dfs | Self::Bfs | Self::RandomDfs)
    }

    pub fn text(self) -> String {
        self.to_possible_value().expect("no strategy is hidden").get_name().to_owned()
    }
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Strategies")]
pub struct Figures {
    /// For a heuristic: add the cost of the path so far to each estimate
    #[arg(long)]
    pub a_star: bool,
    /// For a heuristic: first try the paths that go against it least often
    #[arg(long, conflicts_with = "a_star")]
    pub discrepancies: bool,
    /// For a heuristic: expand only the best N states of each depth
    #[arg(long, value_name = "N")]
    pub beam: Option<NonZeroUsize>,
    /// For a heuristic: drop the worst states when more than N wait
    #[arg(long, value_name = "N")]
    pub queue_limit: Option<NonZeroUsize>,
    /// For a heuristic: let the seed order equally good successors
    #[arg(long)]
    pub random_ties: bool,
    /// interleaving: how many moves it looks back
    #[arg(long, value_name = "N", default_value_t = Interleaving::DEFAULT_HISTORY)]
    pub history: u16,
    /// efsm: the call sites that each node of its graph carries
    #[arg(long, value_name = "K", default_value_t = CheckOptions::DEFAULT_CONTEXT_DEPTH as u8)]
    pub context_depth: u8,
    /// The walks after which a walking strategy ends [default: 10000, or no limit with
    /// --max-time or --max-states]
    #[arg(long, value_name = "N")]
    pub walks: Option<NonZeroU64>,
    /// The steps after which a walk starts over, unless executions are longer
    #[arg(long, value_name = "N", default_value = "500")]
    pub walk_steps: NonZeroU32,
    /// enhanced-walk: the probability of a local search after each step
    #[arg(long, value_name = "P", default_value = "0.004", value_parser = values::probability)]
    pub local_probability: f64,
    /// enhanced-walk: the states of each local search
    #[arg(long, value_name = "N", default_value = "5000")]
    pub local_states: NonZeroUsize,
    /// bitstate: the size of the first table
    #[arg(long, value_name = "N", default_value = "8000")]
    pub table_bits: NonZeroU64,
    /// bitstate: how many times larger each further table is
    #[arg(long, value_name = "N", default_value = "4", value_parser = value_parser!(u64).range(2..))]
    pub table_growth: u64,
    /// pct: how many orderings a bug may need
    #[arg(long, value_name = "N", default_value = "3", value_parser = value_parser!(u16).range(1..))]
    pub pct_depth: u16,
    /// preemption-bound: the last bound [default: none]
    #[arg(long, value_name = "N")]
    pub max_preemptions: Option<u32>,
    /// race-guided: the executions that it watches in each round
    #[arg(long, value_name = "N", default_value = "4")]
    pub watched_executions: NonZeroU32,
    /// race-guided: the states for each window in the first round
    #[arg(long, value_name = "N", default_value = "2000")]
    pub window_states: NonZeroU64,
}
