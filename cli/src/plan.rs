//! From the name of a strategy to the portfolio that searches.

use std::num::NonZeroU32;

use checker::Checker;
use heuristics::Interleaving;

use mc_core::strategy::{
    BestFirst, Bfs, Bitstate, Dfs, Estimates, Frontier, Heuristic, Key, LocalSearch, Method,
    PreemptionBound, RaceGuided, RandomDfs, Ranking, Sampling, Sweep, Upor, Walk, WalkLimits,
    Watching,
};
use mc_core::{Guide, Member, Portfolio, Strategy};

use crate::error::Error;
use crate::options::{Budgets, Figures, StrategyName as Name};

/// What `auto` runs beside its depth-first search and its sampling. `docs/internals/measurements.md` has the evidence.
const AUXILIARIES: [(Name, Key); 9] = [
    (Name::Coverage, Key::Estimate),
    (Name::Goal, Key::Estimate),
    (Name::MostBlocked, Key::Estimate),
    (Name::Interleaving, Key::Discrepancies),
    (Name::RaceGuided, Key::Estimate),
    (Name::Efsm, Key::Estimate),
    (Name::Coverage, Key::Discrepancies),
    (Name::Bfs, Key::Estimate),
    (Name::PreemptionBound, Key::Estimate),
];

/// For the workers that are left when each auxiliary has one. Another seed makes these a new
/// search.
const SPARE_AUXILIARIES: [Name; 3] = [Name::Bitstate, Name::RandomDfs, Name::EnhancedWalk];

/// Walks never know that they have seen everything, so without a budget they end here.
const DEFAULT_WALKS: u64 = 10_000;

/// The start of a small Spring Boot application has five times as many steps.
const LONG_WALK: NonZeroU32 = NonZeroU32::new(100_000).unwrap();

pub struct Plan {
    strategy: Name,
    figures: Figures,
    seed: u64,
    /// The most threads to use.
    pub jobs: usize,
}

impl Plan {
    pub fn new(
        strategy: Name,
        mut figures: Figures,
        seed: u64,
        jobs: usize,
        budgets: &Budgets,
    ) -> Result<Self, Error> {
        let ranks = figures.a_star
            || figures.discrepancies
            || figures.random_ties
            || figures.beam.or(figures.queue_limit).is_some();
        if ranks
            && guide_of(strategy).is_none()
            && !matches!(strategy, Name::Auto | Name::Interleaving)
        {
            return Err(Error::bad_input(format!(
                "--a-star, --discrepancies, --beam, --queue-limit and --random-ties are for a \
                 heuristic such as most-blocked or efsm, and {} is none",
                strategy.text()
            )));
        }
        let is_auto = strategy == Name::Auto;
        if !is_auto && budgets.max_time.is_none() && budgets.max_states.is_none() {
            figures.walks = figures.walks.or(DEFAULT_WALKS.try_into().ok());
        }
        Ok(Self { strategy, figures, seed, jobs })
    }

    /// The same, for executions that are known to end, so that to cut one off only wastes it.
    pub fn with_long_walks(&self) -> Self {
        let walk_steps = self.figures.walk_steps.max(LONG_WALK);
        Self { figures: Figures { walk_steps, ..self.figures.clone() }, ..*self }
    }

    pub fn portfolio(&self) -> Portfolio<Checker> {
        if self.strategy != Name::Auto {
            return Portfolio::new(Some(self.member(self.strategy, Key::Estimate, 0)), Vec::new());
        }
        self.portfolio_of_auto()
    }

    /// It both hunts and proves, whatever strategy was asked for.
    pub fn portfolio_of_auto(&self) -> Portfolio<Checker> {
        let auxiliaries = (0..AUXILIARIES.len().max(self.jobs)).map(|index| self.auxiliary(index));

        Portfolio::new(Some(self.member(Name::Dfs, Key::Estimate, 0)), auxiliaries.collect())
            .with_sampler(self.member(Name::Sampling, Key::Estimate, 0))
    }

    fn auxiliary(&self, index: usize) -> Member<Checker> {
        let spare = || {
            (
                SPARE_AUXILIARIES[(index - AUXILIARIES.len()) % SPARE_AUXILIARIES.len()],
                Key::Estimate,
            )
        };
        let (name, key) = AUXILIARIES.get(index).copied().unwrap_or_else(spare);
        self.member(name, key, index + 1)
    }

    /// `key` is for a heuristic, unless the options name another.
    fn member(&self, name: Name, key: Key, place: usize) -> Member<Checker> {
        // Far apart, so that no member repeats another of a neighbouring seed.
        let seed = self.seed.wrapping_add((place as u64) << 48);
        let Figures { a_star, discrepancies, beam, queue_limit, random_ties, .. } = self.figures;
        let key = match (a_star, discrepancies) {
            (true, _) => Key::AStar,
            (_, true) => Key::Discrepancies,
            _ => key,
        };
        let ranking = Ranking { key, beam, queue_limit, shuffle: random_ties.then_some(seed) };
        Member::new(&name.text(), self.build(name, ranking, seed, place == 0))
    }

    fn build(
        &self,
        name: Name,
        ranking: Ranking,
        seed: u64,
        leads: bool,
    ) -> Box<dyn Strategy<Checker>> {
        let sweep = |frontier: Box<dyn Frontier>| {
            let sweep = Sweep::new(frontier);
            Box::new(if leads { sweep.pruning() } else { sweep })
        };
        let figures = &self.figures;
        let limits =
            WalkLimits { steps: figures.walk_steps.get(), walks: figures.walks.map(Into::into) };
        let sampling = |method| Box::new(Sampling::new(method, limits, seed));
        match name {
            Name::Auto | Name::Dfs => sweep(Box::<Dfs>::default()),
            // Pruning would run ahead on one path, and lose the shortest.
            Name::Bfs => Box::new(Sweep::new(Box::<Bfs>::default())),
            Name::RandomDfs => sweep(Box::new(RandomDfs::new(seed))),
            Name::RandomWalk => sampling(Method::Uniform),
            Name::EnhancedWalk => {
                let (probability, states) = (figures.local_probability, figures.local_states.get());
                Box::new(
                    Walk::new(limits, seed).with_local_search(LocalSearch { probability, states }),
                )
            }
            Name::Pct => sampling(Method::Pct { depth: figures.pct_depth }),
            Name::Pos => sampling(Method::Pos),
            Name::Sampling => sampling(Method::Mixed),
            Name::Surw => sampling(Method::Surw),
            Name::Bitstate => {
                Box::new(Bitstate::new(figures.table_bits.get(), figures.table_growth, seed))
            }
            Name::PreemptionBound => Box::new(PreemptionBound::new(figures.max_preemptions)),
            Name::Upor => Box::new(Upor::default()),
            Name::RaceGuided => {
                let watching = Watching {
                    executions: figures.watched_executions.get(),
                    window_states: figures.window_states.get(),
                    widens_to_all: self.strategy != Name::Auto,
                };
                Box::new(RaceGuided::new(watching, seed))
            }
            Name::Interleaving => best_first(Interleaving::new(figures.history), ranking),
            Name::MostBlocked
            | Name::Coverage
            | Name::Structural
            | Name::Goal
            | Name::Fsm
            | Name::Efsm
            | Name::User => best_first(Estimates(guide_of(name).unwrap_or_default()), ranking),
        }
    }
}

fn best_first(heuristic: impl Heuristic + 'static, ranking: Ranking) -> Box<dyn Strategy<Checker>> {
    Box::new(Sweep::new(Box::new(BestFirst::with_ranking(heuristic, ranking))))
}

/// For the heuristics whose estimates come from the JVM.
fn guide_of(name: Name) -> Option<Guide> {
    Some(match name {
        Name::MostBlocked => Guide::Blocked,
        Name::Coverage => Guide::Coverage,
        Name::Structural => Guide::Structural,
        Name::Goal => Guide::Goal,
        Name::Fsm => Guide::Distance,
        Name::Efsm => Guide::ContextDistance,
        Name::User => Guide::User,
        _ => return None,
    })
}
