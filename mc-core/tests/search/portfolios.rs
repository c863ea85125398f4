//! Several strategies on one model.

use mc_core::strategy::{Bfs, Dfs, Sweep, Walk, WalkLimits};
use mc_core::{Conclusion, Halt, Member, Options, Portfolio, search};

use crate::toy::{Found, Toy};

pub fn dfs() -> Option<Member<Toy>> {
    Some(Member::new("dfs", Box::new(Sweep::new(Box::new(Dfs::default())))))
}

pub fn auxiliaries(seed: u64) -> Vec<Member<Toy>> {
    let walk = Walk::new(WalkLimits { steps: 50, walks: None }, seed);
    let bfs = Sweep::new(Box::new(Bfs::default()));
    vec![Member::new("bfs", Box::new(bfs)), Member::new("walk", Box::new(walk))]
}

/// Depth-first search goes down a long chain, and the fault lies one step from the start.
pub fn decoy(length: u32) -> Toy {
    let mut toy = Toy::new((1..length).map(|state| (state - 1, 0, state)).chain([(0, 1, length)]));
    toy.states[length as usize].is_faulty = true;
    toy
}

#[test]
fn an_auxiliary_member_finds_what_the_leader_has_passed_by() {
    let report =
        search(&mut decoy(100_000), Portfolio::new(dfs(), auxiliaries(1)), &Options::default());
    assert_eq!(report.counterexamples, [Found::Path(vec![0, 100_000])]);
    assert_eq!(report.found_by, ["bfs"]);
    assert!(report.stats.states < 15_000);
}

#[test]
fn auxiliaries_add_less_than_the_leaders_work_to_a_proof_and_repeat_exactly() {
    for side in [10, 50, 200] {
        let run = |auxiliaries| {
            let mut toy = Toy::grid(side);
            let report = search(&mut toy, Portfolio::new(dfs(), auxiliaries), &Options::default());
            assert_eq!(report.exhausted_by.unwrap(), "dfs");
            (report.stats.transitions, toy.expanded)
        };
        assert!(run(auxiliaries(1)).0 < run(Vec::new()).0 * 5 / 3);
        assert!(run(auxiliaries(1)) == run(auxiliaries(1)));
    }
}

#[test]
fn a_restart_hits_the_whole_portfolio() {
    let mut toy = Toy::chain(20_000);
    toy.states[15_000].halt = Some(Halt::Restart);
    let mut auxiliaries = auxiliaries(1);
    auxiliaries.truncate(1);
    let report = search(&mut toy, Portfolio::new(dfs(), auxiliaries), &Options::default());
    assert_eq!((report.conclusion, report.stats.restarts), (Conclusion::Exhausted, 1));
    assert_eq!(toy.expanded.iter().filter(|&&state| state == 0).count(), 4);
}
