//! Several strategies on one model, and several workers.

use mc_core::strategy::{Bfs, Dfs, Sweep, Uniform, Walk, WalkLimits};
use mc_core::{
    Budget, Conclusion, Halt, Helper, Member, Options, Report, Team, search, search_in_parallel,
};

use crate::toy::{BYTES_PER_EXPANSION, Found, Toy};

fn dfs() -> Option<Member<Toy>> {
    Some(Member::new("dfs", Box::new(Sweep::new(Box::new(Dfs::default())))))
}

fn scouts(seed: u64) -> Vec<Member<Toy>> {
    let walk = Walk::new(Uniform, WalkLimits { steps: 50, walks: None }, seed);
    let bfs = Sweep::new(Box::new(Bfs::default()));
    vec![Member::new("bfs", Box::new(bfs)), Member::new("walk", Box::new(walk))]
}

/// Depth-first search goes down a long chain, and the fault lies one step from the start.
fn decoy(length: u32) -> Toy {
    let mut toy = Toy::new((1..length).map(|state| (state - 1, 0, state)).chain([(0, 1, length)]));
    toy.states[length as usize].is_faulty = true;
    toy
}

fn in_parallel(leader: &Toy, helpers: &Toy, options: Options) -> (Report<Found>, usize) {
    let help = |helper: Helper<'_>| {
        let team = Team::new(None, scouts(helper.number as u64));
        Some((helper.search(&mut helpers.clone(), team), ()))
    };
    let team = Team::new(dfs(), Vec::new());
    let (report, helped) = search_in_parallel(&mut leader.clone(), team, &options, 2, help);
    (report, helped.len())
}

#[test]
fn a_scout_finds_what_the_leader_has_passed_by() {
    let report = search(&mut decoy(100_000), Team::new(dfs(), scouts(1)), &Options::default());
    assert_eq!(report.counterexamples, [Found::Path(vec![0, 100_000])]);
    assert_eq!(report.found_by, ["bfs"]);
    assert!(report.stats.states < 15_000);
}

#[test]
fn scouts_add_less_than_the_leaders_work_to_a_proof_and_repeat_exactly() {
    for side in [10, 50, 200] {
        let run = |scouts| {
            let mut toy = Toy::grid(side);
            let report = search(&mut toy, Team::new(dfs(), scouts), &Options::default());
            assert_eq!(report.exhausted_by.unwrap(), "dfs");
            (report.stats.transitions, toy.expanded)
        };
        assert!(run(scouts(1)).0 < run(Vec::new()).0 * 5 / 3);
        assert!(run(scouts(1)) == run(scouts(1)));
    }
}

#[test]
fn a_restart_hits_the_whole_team() {
    let mut toy = Toy::chain(20_000);
    toy.states[15_000].halt = Some(Halt::Restart);
    let mut scouts = scouts(1);
    scouts.truncate(1);
    let report = search(&mut toy, Team::new(dfs(), scouts), &Options::default());
    assert_eq!((report.conclusion, report.stats.restarts), (Conclusion::Exhausted, 1));
    assert_eq!(toy.expanded.iter().filter(|&&state| state == 0).count(), 4);
}

#[test]
fn a_short_search_starts_no_helper() {
    let toy = Toy::grid(20);
    let (report, helpers) = in_parallel(&toy, &toy, Options::default());
    assert_eq!((report.conclusion, helpers), (Conclusion::Exhausted, 0));
}

#[test]
fn a_fault_is_told_once_whichever_workers_find_it() {
    for keep_going in [false, true] {
        let toy = decoy(200_000);
        let (report, helpers) =
            in_parallel(&toy, &toy, Options { keep_going, ..Options::default() });
        assert_eq!((report.counterexamples.len(), report.found_by.len(), helpers), (1, 1, 2));
    }
}

#[test]
fn workers_share_the_state_limit() {
    let (toy, budget) = (Toy::grid(400), Budget { max_states: Some(100_000), ..Budget::default() });
    let (report, _) = in_parallel(&toy, &toy, Options { budget, ..Options::default() });
    assert!(
        matches!(report.conclusion, Conclusion::Incomplete(why) if why.contains("--max-states"))
    );
    assert_eq!(report.stats.states, 100_000);
}

#[test]
fn helpers_leave_the_leader_the_memory_for_its_proof() {
    let toy = Toy::grid(400);
    let budget = Budget { max_memory: Some(170_000 * BYTES_PER_EXPANSION), ..Budget::default() };
    let (report, helpers) = in_parallel(&toy, &toy, Options { budget, ..Options::default() });
    assert_eq!((report.conclusion, helpers), (Conclusion::Exhausted, 2));
}
