use mc_core::strategy::Dfs;
use mc_core::{Budget, Conclusion, Halt, Options, search};

use crate::toy::{Found, Toy, frontiers, sweep};

#[test]
fn restarts_keep_counterexamples_and_add_up() {
    for frontier in frontiers(0) {
        let mut toy = Toy::chain(5);
        toy.states[1].is_faulty = true;
        toy.states[2].is_faulty = true;
        toy.states[2].halt = Some(Halt::Restart);
        toy.final_halt = Some(Halt::Restart);
        let options = Options { keep_going: true, ..Options::default() };
        let report = search(&mut toy, sweep(frontier), &options);
        assert_eq!(report.conclusion, Conclusion::Exhausted);
        assert_eq!(report.counterexamples, [Found::Path(vec![0, 1]), Found::Path(vec![0, 1, 2])]);
        let stats = report.stats;
        assert_eq!((stats.restarts, stats.states, stats.last_pass_states), (2, 3 + 5 + 5, 5));
        assert_eq!(stats.transitions, 3 + 4 + 4);
    }
}

#[test]
fn the_first_counterexample_ends_a_search() {
    let mut toy = Toy::chain(5);
    toy.states.iter_mut().skip(1).for_each(|state| state.is_faulty = true);
    let report = toy.check(Box::new(Dfs::default()), Budget::default());
    assert_eq!(report.counterexamples, [Found::Path(vec![0, 1])]);
    assert_eq!(report.conclusion, Conclusion::Counterexample);
}

#[test]
fn a_halt_is_never_a_proof() {
    let why = || "why".to_owned();
    for (halt, conclusion) in [
        (Halt::Unsupported(why()), Conclusion::Unsupported(why())),
        (Halt::Incomplete(why()), Conclusion::Incomplete(why())),
        (Halt::BadInput(why()), Conclusion::BadInput(why())),
    ] {
        let (mut early, mut late) = (Toy::chain(3), Toy::chain(3));
        early.states[1].halt = Some(halt.clone());
        late.final_halt = Some(halt);
        for mut toy in [early, late] {
            assert_eq!(
                toy.check(Box::new(Dfs::default()), Budget::default()).conclusion,
                conclusion
            );
        }
    }
}
