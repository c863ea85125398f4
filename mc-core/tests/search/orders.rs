use fastrand::Rng;
use mc_core::strategy::{Bfs, Dfs};
use mc_core::{Budget, Conclusion, Options, search};

use crate::toy::{Found, Toy, sweep};

#[test]
fn dfs_takes_the_order_of_a_recursive_search() {
    fn visit(toy: &Toy, state: u32, order: &mut Vec<u32>) {
        if !order.contains(&state) {
            order.push(state);
            for edge in &toy.states[state as usize].edges {
                visit(toy, edge.state.0, order);
            }
        }
    }
    for seed in 0..500 {
        let (mut toy, mut order) = (Toy::random(&mut Rng::with_seed(seed), 30), Vec::new());
        visit(&toy, 0, &mut order);
        let report = toy.check(Box::new(Dfs::default()), Budget::default());
        assert_eq!(toy.expanded, order);
        assert_eq!(report.conclusion, Conclusion::Exhausted);
        assert_eq!(report.stats.states, order.len() as u64);
    }
}

#[test]
fn bfs_gives_shortest_paths() {
    for seed in 0..500 {
        let mut toy = Toy::random(&mut Rng::with_seed(seed), 30);
        toy.states.iter_mut().for_each(|state| state.is_faulty = true);
        let distances = toy.distances();
        let options = Options { keep_going: true, ..Options::default() };
        let report = search(&mut toy, sweep(Box::new(Bfs::default())), &options);
        assert_eq!(report.counterexamples.len(), distances.iter().flatten().count());
        for found in report.counterexamples {
            let Found::Path(path) = found else { panic!("{found:?}") };
            assert_eq!(distances[*path.last().unwrap() as usize], Some(path.len() as u32 - 1));
        }
    }
}

#[test]
fn a_deep_search_does_not_recurse() {
    let mut toy = Toy::chain(300_000);
    toy.states[299_999].is_faulty = true;
    let report = toy.check(Box::new(Dfs::default()), Budget::default());
    assert_eq!(report.conclusion, Conclusion::Counterexample);
    assert!(report.counterexamples == [Found::Path((0..300_000).collect())]);
    assert_eq!(report.stats.depth, 299_999);
}
