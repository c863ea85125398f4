use fastrand::Rng;
use mc_core::strategy::{Bfs, Dfs};
use mc_core::{Actor, Budget, Conclusion, Halt, Options, search};

use crate::toy::{Found, Toy, frontiers, sweep};

fn options(budget: Budget) -> Options {
    Options { budget, livelocks: true, ..Options::default() }
}

/// The distance to the nearest fair cycle, by trying every set of states as those of a cycle.
fn nearest_fair_cycle(toy: &Toy) -> Option<u32> {
    let (size, distances) = (toy.states.len(), toy.distances());
    let members = |set: u32| (0..size).filter(move |state| set >> state & 1 == 1);
    let edges = |from: u32, to: u32| {
        let edges = members(from).flat_map(|state| &toy.states[state].edges);
        edges.filter(move |edge| to >> edge.state.0 & 1 == 1)
    };
    let is_fair_cycle = |&set: &u32| {
        let step = |from| edges(from, set).fold(0, |to, edge| to | 1 << edge.state.0);
        let reach = |state: usize| (0..size).fold(step(1 << state), |seen, _| seen | step(seen));
        let moves = |actor: Actor| edges(set, set).any(|edge| edge.actor == actor);
        members(set)
            .all(|state| reach(state) == set && toy.states[state].enabled().into_iter().all(moves))
    };
    (1..1 << size)
        .filter(is_fair_cycle)
        .flat_map(members)
        .filter_map(|state| distances[state])
        .min()
}

#[test]
fn finds_the_nearest_fair_cycle_exactly_when_there_is_one() {
    let mut livelocks = 0;
    for seed in 0..3000 {
        let mut rng = Rng::with_seed(seed);
        let mut toy = Toy::random(&mut rng, 7);
        for state in &mut toy.states {
            state.quitter = (rng.u8(..4) == 0).then(|| rng.u16(..5));
        }
        let expected = nearest_fair_cycle(&toy);
        livelocks += u32::from(expected.is_some());
        for frontier in frontiers(seed) {
            let report = search(&mut toy, sweep(frontier), &options(Budget::default()));
            let found = match &report.counterexamples[..] {
                [] => None,
                [Found::Lasso { stem, .. }] => Some(stem.len() as u32 - 1),
                other => panic!("{other:?}"),
            };
            assert_eq!(found, expected, "{seed}");
            assert_eq!(report.conclusion == Conclusion::Exhausted, expected.is_none());
        }
    }
    assert!((500..2500).contains(&livelocks), "{livelocks}");
}

#[test]
fn a_spin_that_starves_an_actor_is_no_livelock() {
    // Actor 1 is enabled only at every other step, which weak fairness would let pass.
    let mut toy = Toy::new([(0, 0, 1), (1, 0, 0), (1, 1, 2)]);
    let report = search(&mut toy, sweep(Box::new(Dfs::default())), &options(Budget::default()));
    assert_eq!(report.conclusion, Conclusion::Exhausted);
}

/// A fair cycle of states 1 and 2, beside a long chain.
fn cycle_beside_a_chain() -> Toy {
    let chain = (3..10_000).map(|state| (state, 0, state + 1));
    Toy::new([(0, 0, 1), (1, 0, 2), (2, 1, 1), (0, 1, 3)].into_iter().chain(chain))
}

#[test]
fn a_livelock_is_found_in_an_unfinished_space() {
    let few_states = Budget { max_states: Some(20), ..Budget::default() };
    let shallow = Budget { max_depth: Some(5), ..Budget::default() };
    for budget in [Budget::default(), few_states, shallow] {
        let report =
            search(&mut cycle_beside_a_chain(), sweep(Box::new(Dfs::default())), &options(budget));
        assert_eq!(report.counterexamples, [Found::Lasso { stem: vec![0, 1], cycle: vec![2, 1] }]);
        assert_eq!(report.conclusion, Conclusion::Counterexample);
        assert!(report.stats.states < 1000);
    }
}

#[test]
fn a_search_that_keeps_going_reports_one_livelock() {
    let mut toy = Toy { final_halt: Some(Halt::Restart), ..cycle_beside_a_chain() };
    let options = Options { keep_going: true, ..options(Budget::default()) };
    let report = search(&mut toy, sweep(Box::new(Bfs::default())), &options);
    assert_eq!((report.counterexamples.len(), report.conclusion), (1, Conclusion::Exhausted));
}

#[test]
fn a_long_cycle_does_not_recurse() {
    let mut toy = Toy::new((0..200_000).map(|state| (state, 0, (state + 1) % 200_000)));
    let report = search(&mut toy, sweep(Box::new(Dfs::default())), &options(Budget::default()));
    assert!(
        matches!(&report.counterexamples[..], [Found::Lasso { cycle, .. }] if cycle.len() == 200_000)
    );
}
