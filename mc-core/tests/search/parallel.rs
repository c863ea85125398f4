//! Several workers on one model.

use fastrand::Rng;
use mc_core::strategy::{Bfs, Dfs};
use mc_core::{Budget, Conclusion, Halt, Options, Portfolio, Report, search, search_in_parallel};

use crate::portfolios::{auxiliaries, decoy, dfs};
use crate::toy::{BYTES_PER_EXPANSION, Found, Toy, frontiers, sweep};

const JOBS: usize = 4;

fn with_auxiliaries(toy: &mut Toy, options: Options) -> Report<Found> {
    search_in_parallel(toy, Portfolio::new(dfs(), auxiliaries(1)), &options, JOBS)
}

fn within(budget: Budget) -> Options {
    Options { budget, ..Options::default() }
}

fn sorted(mut states: Vec<u32>) -> Vec<u32> {
    states.sort_unstable();
    states
}

/// The states where the counterexamples end.
fn faults(report: &Report<Found>) -> Vec<u32> {
    let last = |found: &Found| match found {
        Found::Path(path) => path[path.len() - 1],
        _ => panic!("no livelock is sought"),
    };
    sorted(report.counterexamples.iter().map(last).collect())
}

#[test]
fn workers_expand_each_state_once_and_tell_each_fault_once() {
    let options = Options { keep_going: true, ..Options::default() };
    let mut expanded_by_forks = [0; 3];
    for seed in 0..4 {
        let mut rng = Rng::with_seed(seed);
        let mut toy = Toy::grid(200);
        for (state, shortcuts) in toy.states.iter_mut().zip(Toy::random(&mut rng, 40_000).states) {
            state.edges.extend(shortcuts.edges.iter().take(seed as usize));
            state.is_faulty = rng.u32(..2000) == 0;
        }
        let mut alone = toy.clone();
        let expected = search(&mut alone, sweep(Box::new(Dfs::default())), &options);
        for (order, frontier) in frontiers(seed).into_iter().enumerate() {
            let mut toy = toy.clone();
            let report = search_in_parallel(&mut toy, sweep(frontier), &options, JOBS);
            assert_eq!(report.conclusion, Conclusion::Exhausted);
            assert_eq!(report.stats.states, expected.stats.states);
            assert_eq!(report.stats.transitions, expected.stats.transitions);
            assert_eq!(faults(&report), faults(&expected));
            assert!(sorted(toy.expanded) == sorted(alone.expanded.clone()));
            expanded_by_forks[order] += toy.forks.iter().sum::<usize>();
        }
    }
    assert!(expanded_by_forks.iter().all(|&states| states > 0));
}

#[test]
fn breadth_first_still_gives_a_shortest_path() {
    for seed in 0..4 {
        let mut toy = Toy::random(&mut Rng::with_seed(seed), 60_000);
        toy.states[0].edges = Toy::new((1..9).map(|to| (0, 0, to))).states.swap_remove(0).edges;
        let mut alone = toy.clone();
        alone.check(Box::new(Bfs::default()), Budget::default());
        let late = alone.expanded[alone.expanded.len() - 50];
        (toy.states[late as usize].is_faulty, alone.states[late as usize].is_faulty) = (true, true);
        let expected = alone.check(Box::new(Bfs::default()), Budget::default());
        let portfolio = sweep(Box::new(Bfs::default()));
        let report = search_in_parallel(&mut toy, portfolio, &Options::default(), JOBS);
        let ([Found::Path(path)], [Found::Path(shortest)]) =
            (&report.counterexamples[..], &expected.counterexamples[..])
        else {
            panic!("{report:?}");
        };
        assert_eq!((path.len(), toy.forks.len()), (shortest.len(), JOBS - 1));
    }
}

#[test]
fn a_depth_limit_leaves_out_the_same_states() {
    for (max_depth, is_enough) in [(250, false), (298, true)] {
        let options = within(Budget { max_depth: Some(max_depth), ..Budget::default() });
        for (one, many) in frontiers(1).into_iter().zip(frontiers(1)) {
            let expected = search(&mut Toy::grid(150), sweep(one), &options);
            let report = search_in_parallel(&mut Toy::grid(150), sweep(many), &options, JOBS);
            assert_eq!(report.conclusion == Conclusion::Exhausted, is_enough);
            assert_eq!(report.stats.states, expected.stats.states);
        }
    }
}

#[test]
fn a_narrow_search_ends() {
    for frontier in frontiers(1) {
        let mut toy = Toy::chain(30_000);
        let report = search_in_parallel(&mut toy, sweep(frontier), &Options::default(), JOBS);
        assert_eq!((report.conclusion, report.stats.states), (Conclusion::Exhausted, 30_000));
    }
}

#[test]
fn a_halt_of_any_worker_counts() {
    let unsupported = Conclusion::Unsupported("that".to_owned());
    let halts = [
        (Halt::Restart, Conclusion::Exhausted, 1),
        (Halt::Unsupported("that".to_owned()), unsupported, 0),
    ];
    for (halt, conclusion, restarts) in halts {
        for state in [30_000, 39_800] {
            let mut toy = Toy::grid(200);
            toy.states[state].halt = Some(halt.clone());
            let report = with_auxiliaries(&mut toy, Options::default());
            assert_eq!((&report.conclusion, report.stats.restarts), (&conclusion, restarts));
        }
    }
}

#[test]
fn a_cycle_is_found_whoever_expands_its_states() {
    for frontier in frontiers(1) {
        let mut toy = Toy::grid(150);
        // Only the cycles through the whole grid are there, and they are fair.
        let back = Toy::new([(0, 0, 0)]).states[0].edges[0];
        toy.states.last_mut().unwrap().edges.push(back);
        let options = Options { livelocks: true, keep_going: true, ..Options::default() };
        let report = search_in_parallel(&mut toy, sweep(frontier), &options, JOBS);
        assert!(matches!(report.counterexamples[..], [Found::Lasso { .. }]));
    }
}

#[test]
fn a_short_search_starts_no_thread() {
    let mut toy = Toy::grid(20);
    let report = with_auxiliaries(&mut toy, Options::default());
    assert_eq!((report.conclusion, toy.forks.len()), (Conclusion::Exhausted, 0));
}

#[test]
fn a_fault_is_told_once_whichever_strategies_find_it() {
    for keep_going in [false, true] {
        let mut toy = decoy(100_000);
        let report = with_auxiliaries(&mut toy, Options { keep_going, ..Options::default() });
        assert_eq!((report.counterexamples.len(), report.found_by.len()), (1, 1));
        assert_eq!(toy.forks.len(), JOBS - 1);
    }
}

#[test]
fn workers_share_the_state_limit() {
    let budget = Budget { max_states: Some(100_000), ..Budget::default() };
    let report = with_auxiliaries(&mut Toy::grid(400), within(budget));
    assert!(
        matches!(report.conclusion, Conclusion::Incomplete(why) if why.contains("--max-states"))
    );
    assert_eq!(report.stats.states, 100_000);
}

#[test]
fn workers_share_the_memory_limit() {
    let mut toy = Toy::grid(400);
    let budget = Budget { max_memory: Some(80_000 * BYTES_PER_EXPANSION), ..Budget::default() };
    let report = with_auxiliaries(&mut toy, within(budget));
    assert!(
        matches!(report.conclusion, Conclusion::Incomplete(why) if why.contains("--max-memory"))
    );
    assert!((70_000..81_000).contains(&toy.expanded.len()));
}
