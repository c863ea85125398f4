//! The ways in which Heddle checks each program.

use std::num::NonZeroUsize;
use std::time::Duration;

use checker::{Checker, Reductions};
use explain::Violation;
use mc_core::strategy::{Bfs, Dfs, Frontier, Method, RandomDfs, Sampling, Sweep, WalkLimits};
use mc_core::{Budget, Options, Portfolio, Report, search, search_forking_after};
use vm::Remembering;

use crate::syntax::Family;

/// A few moves, after which the first worker has something to share.
const WORK_BEFORE_FORKING: u64 = 5_000;

/// The side searches for the clock count no states, and have no end in some programs.
const TIME_FOR_A_STATE: Duration = Duration::from_micros(300);
const LEAST_TIME: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, Debug)]
pub struct Variant {
    pub name: &'static str,
    pub reductions: Reductions,
    /// As with `--memory-model sc`.
    pub is_sequentially_consistent: bool,
    order: Order,
    jobs: usize,
    /// A program that needs more is not compared in this variant.
    max_states: u64,
}

#[derive(Clone, Copy, Debug)]
enum Order {
    Dfs,
    Bfs,
    Random,
    /// Whole executions without states, which may miss anything.
    Sampling,
}

const NONE: Reductions = Reductions {
    long_transitions: false,
    library_models: false,
    uncontended: false,
    solo_runs: false,
    sleep_sets: false,
    persistent_sets: false,
    symmetry: false,
    subsumption: false,
    commuting_additions: false,
    slicing: false,
    remembering: Remembering::Never,
};

const UNPRUNED: Reductions = Reductions { long_transitions: true, library_models: true, ..NONE };

const REAL_CODE: Reductions = Reductions { library_models: false, ..Reductions::ALL };

/// No generated program computes for long enough that remembering pays.
const ALL_REMEMBERED: Reductions =
    Reductions { remembering: Remembering::Always, ..Reductions::ALL };

/// The others are compared with this. It is the simplest that finishes nearly every program.
pub const REFERENCE: Variant =
    Variant::new("long transitions and library models", UNPRUNED).up_to(3_000);

/// The naive enumeration is compared with this, since it knows no weak memory.
pub const CONSISTENT_REFERENCE: Variant = Variant { is_sequentially_consistent: true, ..REFERENCE };

/// What a user gets.
pub const DEFAULT: Variant = Variant::new("all reductions", Reductions::ALL).up_to(3_000);

pub const SAMPLING: Variant =
    Variant { order: Order::Sampling, ..Variant::new("sampling", Reductions::ALL) }.up_to(2_000);

pub const NO_REDUCTION: Variant = Variant::new("no reduction", NONE).up_to(4_000);

pub const VARIANTS: [Variant; 20] = [
    DEFAULT.up_to(30_000),
    Variant::new("uncontended", Reductions { uncontended: true, ..UNPRUNED }),
    Variant::new("solo runs", Reductions { solo_runs: true, ..UNPRUNED }),
    Variant::new("sleep sets", Reductions { sleep_sets: true, ..UNPRUNED }),
    Variant::new("persistent sets", Reductions { persistent_sets: true, ..UNPRUNED }),
    Variant::new("symmetry", Reductions { symmetry: true, ..UNPRUNED }),
    Variant::new("subsumption", Reductions { subsumption: true, ..UNPRUNED }),
    Variant::new("commuting additions", Reductions { commuting_additions: true, ..UNPRUNED }),
    Variant::new("slicing", Reductions { slicing: true, ..UNPRUNED }),
    Variant::new("remembering", Reductions { remembering: Remembering::Always, ..UNPRUNED }),
    Variant { order: Order::Bfs, ..Variant::new("bfs", Reductions::ALL) },
    Variant { jobs: 2, ..Variant::new("dfs with 2 jobs", Reductions::ALL) },
    Variant { order: Order::Bfs, jobs: 3, ..Variant::new("bfs with 3 jobs", Reductions::ALL) },
    Variant { order: Order::Random, ..Variant::new("random-dfs", Reductions::ALL) },
    Variant::new(
        "all but long transitions",
        Reductions { long_transitions: false, ..Reductions::ALL },
    )
    .up_to(2_000),
    Variant::new("all but library models", REAL_CODE).up_to(2_000),
    SAMPLING,
    Variant { name: "sampling with remembering", reductions: ALL_REMEMBERED, ..SAMPLING },
    NO_REDUCTION,
    Variant { order: Order::Sampling, ..Variant::new("sampling the real code", REAL_CODE) }
        .up_to(4_000),
];

impl Variant {
    const fn new(name: &'static str, reductions: Reductions) -> Self {
        Self {
            name,
            reductions,
            is_sequentially_consistent: false,
            order: Order::Dfs,
            jobs: 1,
            max_states: 30_000,
        }
    }

    pub const fn up_to(self, max_states: u64) -> Self {
        Self { max_states, ..self }
    }

    /// With the limit for a program of this family, times `effort`.
    pub fn suiting(&self, family: Family, effort: u64) -> Self {
        let factor = match family {
            Family::Crowd => 1,
            _ if self.is_sampling() => 3,
            Family::Tasks if self.reductions.library_models => 3,
            Family::Tasks => 1,
            // They are there to be compared with the real code, which has many states.
            Family::Duel => 10,
        };
        self.up_to(self.max_states.saturating_mul(effort).saturating_mul(factor))
    }

    pub fn is_sampling(&self) -> bool {
        matches!(self.order, Order::Sampling)
    }

    pub fn search(&self, checker: &mut Checker) -> Report<Violation> {
        let sweep = |frontier: Box<dyn Frontier>| Portfolio::of(Sweep::new(frontier).pruning());
        let portfolio = match self.order {
            Order::Dfs => sweep(Box::<Dfs>::default()),
            Order::Bfs => sweep(Box::<Bfs>::default()),
            Order::Random => sweep(Box::new(RandomDfs::new(1))),
            Order::Sampling => Portfolio::of(Sampling::new(
                Method::Mixed,
                WalkLimits { steps: 5_000, walks: None },
                1,
            )),
        };
        let max_time = Some(LEAST_TIME + TIME_FOR_A_STATE.mul_f64(self.max_states as f64));
        let budget = Budget { max_states: Some(self.max_states), max_time, ..Budget::default() };
        let options = Options { budget, keep_going: true, ..Options::default() };
        match NonZeroUsize::new(self.jobs).filter(|jobs| jobs.get() > 1) {
            Some(jobs) => {
                search_forking_after(WORK_BEFORE_FORKING, checker, portfolio, &options, jobs)
            }
            None => search(checker, portfolio, &options),
        }
    }
}
