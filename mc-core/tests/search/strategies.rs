//! What every strategy must do, on random graphs.

use std::collections::{BTreeSet, VecDeque};
use std::num::NonZeroUsize;

use fastrand::Rng;

use mc_core::strategy::{
    BestFirst, Bitstate, Estimates, Key, LocalSearch, Method, PreemptionBound, RaceGuided, Ranking,
    Sampling, Sweep, Upor, Walk, WalkLimits, Watching,
};
use mc_core::{Budget, Conclusion, FootprintMask, Guide, Halt, Options, Portfolio, search};

use crate::toy::{BYTES_PER_EXPANSION, Found, Toy};

const WALKS: WalkLimits = WalkLimits { steps: 20, walks: Some(2000) };

fn ranked(ranking: Ranking) -> Portfolio<Toy> {
    Portfolio::of(Sweep::new(Box::new(BestFirst::with_ranking(
        Estimates(Guide::Distance),
        ranking,
    ))))
}

fn race_guided(window_states: u64, seed: u64) -> Portfolio<Toy> {
    Portfolio::of(RaceGuided::new(
        Watching { executions: 2, window_states, widens_to_all: true },
        seed,
    ))
}

fn complete(seed: u64) -> [Portfolio<Toy>; 6] {
    [
        ranked(Ranking { key: Key::Discrepancies, ..Ranking::default() }),
        Portfolio::of(PreemptionBound::new(None)),
        Portfolio::of(Upor::default()),
        race_guided(2, seed),
        ranked(Ranking { shuffle: Some(seed), ..Ranking::default() }),
        ranked(Ranking { key: Key::AStar, ..Ranking::default() }),
    ]
}

fn partial(seed: u64) -> [Portfolio<Toy>; 5] {
    let local_search = LocalSearch { probability: 0.05, states: 6 };
    [
        Portfolio::of(Walk::new(WALKS, seed)),
        Portfolio::of(Walk::new(WALKS, seed).with_local_search(local_search)),
        Portfolio::of(Sampling::new(Method::Pct { depth: 4 }, WALKS, seed)),
        Portfolio::of(Sampling::new(Method::Pos, WALKS, seed)),
        Portfolio::of(Bitstate::new(4, 4, seed)),
    ]
}

/// Its estimates, costs, footprints and windows are all arbitrary.
fn misleading_toy(seed: u64, size: u32) -> Toy {
    let mut rng = Rng::with_seed(seed);
    let mut toy = Toy::random(&mut rng, size);
    for edge in toy.states.iter_mut().flat_map(|state| &mut state.edges) {
        (edge.estimate, edge.cost) = (rng.choice([0, 1, 7, u64::MAX]).unwrap(), rng.u32(1..9));
        edge.footprint = FootprintMask { reads: rng.u64(..4), writes: rng.u64(..2) };
    }
    toy.windows = vec![vec![0], vec![0, 1]];
    toy
}

fn reachable(toy: &Toy) -> BTreeSet<u32> {
    (0..).zip(toy.distances()).filter_map(|(state, distance)| distance.map(|_| state)).collect()
}

/// Makes every state faulty, and returns the paths by which faults were found.
fn find_all(
    mut toy: Toy,
    portfolio: Portfolio<Toy>,
    budget: Budget,
) -> (Vec<Vec<u32>>, Conclusion) {
    toy.states.iter_mut().for_each(|state| state.is_faulty = true);
    let report =
        search(&mut toy, portfolio, &Options { budget, keep_going: true, ..Options::default() });
    let paths = report.counterexamples.into_iter().map(|found| match found {
        Found::Path(path) => path,
        _ => panic!("nobody asked for livelocks"),
    });
    (paths.collect(), report.conclusion)
}

fn ends(paths: &[Vec<u32>]) -> BTreeSet<u32> {
    paths.iter().map(|path| path[path.len() - 1]).collect()
}

#[test]
fn complete_strategies_miss_nothing_whatever_the_model_hints() {
    for seed in 0..300 {
        let toy = misleading_toy(seed, 25);
        for portfolio in complete(seed) {
            let (paths, conclusion) = find_all(toy.clone(), portfolio, Budget::default());
            assert_eq!((ends(&paths), conclusion), (reachable(&toy), Conclusion::Exhausted));
        }
    }
}

#[test]
fn partial_strategies_cover_a_small_graph_and_still_prove_nothing() {
    for seed in 0..20 {
        let toy = misleading_toy(seed, 6);
        for portfolio in partial(seed) {
            let (paths, conclusion) = find_all(toy.clone(), portfolio, Budget::default());
            assert_eq!(ends(&paths), reachable(&toy), "{seed}");
            assert!(matches!(conclusion, Conclusion::Incomplete(_)));
        }
    }
}

#[test]
fn a_proof_means_that_no_limit_has_left_anything_out() {
    let (mut proofs, two) = (0, NonZeroUsize::new(2));
    for seed in 0..200 {
        let toy = misleading_toy(seed, 12);
        let narrow = [
            ranked(Ranking { beam: two, ..Ranking::default() }),
            ranked(Ranking { queue_limit: two, ..Ranking::default() }),
            ranked(Ranking { queue_limit: two, key: Key::AStar, ..Ranking::default() }),
            Portfolio::of(PreemptionBound::new(Some(1))),
        ];
        let shallow = Budget { max_depth: Some(4), ..Budget::default() };
        let runs = narrow.map(|portfolio| (portfolio, Budget::default())).into_iter();
        for (portfolio, budget) in runs.chain(complete(seed).map(|portfolio| (portfolio, shallow)))
        {
            let (paths, conclusion) = find_all(toy.clone(), portfolio, budget);
            if conclusion == Conclusion::Exhausted {
                assert_eq!(ends(&paths), reachable(&toy), "{seed}");
                proofs += 1;
            }
        }
    }
    assert!((200..1600).contains(&proofs), "{proofs}");
}

#[test]
fn no_strategy_goes_beyond_the_depth_limit() {
    for portfolio in complete(1).into_iter().chain(partial(1)) {
        let budget = Budget { max_depth: Some(5), ..Budget::default() };
        let (paths, conclusion) = find_all(Toy::chain(10), portfolio, budget);
        assert_eq!(ends(&paths), (0..=5).collect());
        assert!(matches!(conclusion, Conclusion::Incomplete(_)));
    }
}

#[test]
fn every_strategy_starts_over_when_the_model_asks() {
    for portfolio in complete(1).into_iter().chain(partial(1)) {
        let mut toy = Toy::chain(5);
        toy.states[2].halt = Some(Halt::Restart);
        toy.final_halt = Some(Halt::Restart);
        assert_eq!(search(&mut toy, portfolio, &Options::default()).stats.restarts, 2);
    }
}

#[test]
fn every_strategy_finds_a_livelock() {
    for portfolio in complete(1).into_iter().chain(partial(1)) {
        let mut toy = Toy::new([(0, 0, 1), (1, 1, 2), (2, 2, 1)]);
        let report =
            search(&mut toy, portfolio, &Options { livelocks: true, ..Options::default() });
        assert!(matches!(report.counterexamples[..], [Found::Lasso { .. }]));
    }
}

#[test]
fn a_preemption_bound_covers_exactly_its_executions() {
    for seed in 0..500 {
        let (toy, bound) = (Toy::random(&mut Rng::with_seed(seed), 25), seed as u32 % 3);
        let (mut seen, mut queue) = (BTreeSet::new(), VecDeque::from([(0, None, 0)]));
        while let Some(arrival @ (state, last, preemptions)) = queue.pop_front() {
            if preemptions <= bound && seen.insert(arrival) {
                let from = &toy.states[state as usize];
                for edge in &from.edges {
                    let preempts =
                        last.is_some_and(|it| it != edge.actor && from.enabled().contains(&it));
                    queue.push_back((
                        edge.state.0,
                        Some(edge.actor),
                        preemptions + u32::from(preempts),
                    ));
                }
            }
        }
        let mut toy = toy.clone();
        let portfolio = Portfolio::of(PreemptionBound::new(Some(bound)));
        let report = search(&mut toy, portfolio, &Options::default());
        let within: BTreeSet<_> = seen.iter().map(|arrival| arrival.0).collect();
        assert_eq!(BTreeSet::from_iter(toy.expanded), within, "{seed}");
        assert!(
            report.preemption_bound == Some(bound) || report.conclusion == Conclusion::Exhausted
        );
    }
}

#[test]
fn a_star_finds_cheapest_paths() {
    for seed in 0..300 {
        let mut toy = misleading_toy(seed, 20);
        toy.states.iter_mut().flat_map(|state| &mut state.edges).for_each(|edge| edge.estimate = 0);
        let mut cheapest = vec![u32::MAX / 2; toy.states.len()];
        cheapest[0] = 0;
        for (from, state) in toy.states.iter().enumerate().cycle().take(20 * 20) {
            for edge in &state.edges {
                let to = edge.state.0 as usize;
                cheapest[to] = cheapest[to].min(cheapest[from] + edge.cost);
            }
        }
        let portfolio = ranked(Ranking { key: Key::AStar, ..Ranking::default() });
        for path in find_all(toy.clone(), portfolio, Budget::default()).0 {
            let cost_of = |hop: &[u32]| {
                let edges = toy.states[hop[0] as usize].edges.iter();
                edges.filter(|edge| edge.state.0 == hop[1]).map(|edge| edge.cost).min().unwrap()
            };
            let cost: u32 = path.windows(2).map(cost_of).sum();
            assert_eq!(cost, cheapest[path[path.len() - 1] as usize], "{seed}");
        }
    }
}

#[test]
fn counting_discrepancies_recovers_from_an_early_wrong_hint() {
    // A binary tree in which the hints lead left, and the fault lies right and then always left.
    let mut toy = Toy::new(
        (1..1 << 15).map(|to| ((to - 1) / 2, (to + 1) as u16 % 2, to)).take((1 << 15) - 2),
    );
    toy.states
        .iter_mut()
        .flat_map(|state| &mut state.edges)
        .for_each(|edge| edge.estimate = edge.actor.into());
    toy.states[(3 << 13) - 1].is_faulty = true;
    toy.states[0].edges[1].estimate = 2;
    let states = |key| {
        search(&mut toy.clone(), ranked(Ranking { key, ..Ranking::default() }), &Options::default())
            .stats
            .states
    };
    assert!(states(Key::Discrepancies) * 50 < states(Key::Estimate));
}

#[test]
fn leaving_actors_out_reaches_a_fault_in_few_states() {
    let is_quick = |mut toy: Toy, portfolio| {
        toy.states[29].is_faulty = true;
        let report = search(&mut toy, portfolio, &Options::default());
        report.conclusion == Conclusion::Counterexample && report.stats.states <= 30
    };
    let mut toy = Toy::grid(30);
    toy.windows = vec![vec![0]];
    toy.states
        .iter_mut()
        .flat_map(|state| &mut state.edges)
        .for_each(|edge| edge.footprint = FootprintMask::default());
    assert!(is_quick(toy.clone(), race_guided(100, 1)));
    assert!(is_quick(toy, Portfolio::of(Upor::default())));
}

#[test]
fn walks_and_bitstate_outlast_a_memory_limit_by_forgetting() {
    for portfolio in partial(1) {
        let mut toy = Toy { can_forget: true, ..Toy::grid(40) };
        let budget = Budget { max_memory: Some(1200 * BYTES_PER_EXPANSION), ..Budget::default() };
        let report = search(&mut toy, portfolio, &Options { budget, ..Options::default() });
        assert!(toy.expanded.len() > 5000);
        assert!(
            matches!(report.conclusion, Conclusion::Incomplete(why) if !why.contains("memory limit"))
        );
    }
}
