use std::collections::BTreeSet;
use std::time::Duration;

use fastrand::Rng;
use mc_core::strategy::Dfs;
use mc_core::{Budget, Conclusion};

use crate::toy::{BYTES_PER_EXPANSION, Toy, frontiers};

fn is_stopped_by(conclusion: &Conclusion, option: &str) -> bool {
    matches!(conclusion, Conclusion::Incomplete(reason) if reason.contains(option))
}

#[test]
fn a_depth_limit_leaves_out_exactly_the_states_beyond_it() {
    for seed in 0..1000 {
        let mut rng = Rng::with_seed(seed);
        let (toy, limit) = (Toy::random(&mut rng, 20), rng.u32(..8));
        let distances = toy.distances();
        let within = |limit| -> BTreeSet<u32> {
            let states = (0..).zip(&distances);
            states.filter(|(_, d)| d.is_some_and(|d| d <= limit)).map(|(state, _)| state).collect()
        };
        for frontier in frontiers(seed) {
            let mut toy = toy.clone();
            let budget = Budget { max_depth: Some(limit), ..Budget::default() };
            let report = toy.check(frontier, budget);
            assert_eq!(BTreeSet::from_iter(toy.expanded), within(limit), "{seed}");
            assert_eq!(report.stats.states, within(limit + 1).len() as u64, "{seed}");
            if within(limit) == within(u32::MAX) {
                assert_eq!(report.conclusion, Conclusion::Exhausted, "{seed}");
            } else {
                assert!(is_stopped_by(&report.conclusion, "--max-depth"), "{seed}");
            }
        }
    }
}

#[test]
fn a_state_limit_is_exact() {
    let check = |limit| {
        let budget = Budget { max_states: Some(limit), ..Budget::default() };
        Toy::chain(10).check(Box::new(Dfs::default()), budget)
    };
    assert_eq!(check(10).conclusion, Conclusion::Exhausted);
    for limit in [0, 9] {
        assert!(is_stopped_by(&check(limit).conclusion, "--max-states"));
        assert_eq!(check(limit).stats.states, limit);
    }
}

#[test]
fn a_memory_limit_holds_while_starting_and_while_searching() {
    for room in [0, 500] {
        let mut toy = Toy::chain(1000);
        let budget = Budget { max_memory: Some(room * BYTES_PER_EXPANSION), ..Budget::default() };
        assert!(is_stopped_by(
            &toy.check(Box::new(Dfs::default()), budget).conclusion,
            "--max-memory"
        ));
        assert!(toy.expanded.len().abs_diff(room) <= 16);
    }
}

#[test]
fn no_time_gives_no_proof() {
    let budget = Budget { max_time: Some(Duration::ZERO), ..Budget::default() };
    assert!(is_stopped_by(
        &Toy::chain(1).check(Box::new(Dfs::default()), budget).conclusion,
        "--max-time"
    ));
}
