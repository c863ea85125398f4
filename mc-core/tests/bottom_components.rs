//! `BottomComponents` against its definition, on seeded random graphs.

use std::collections::BTreeSet;
use std::convert::Infallible;

use fastrand::Rng;
use mc_core::{BottomComponents, Edge, InBottom, StateId};

fn to(state: u32, marked: bool) -> Edge {
    Edge::To { state: StateId(state), marked }
}

fn ask(
    components: &mut BottomComponents,
    graph: &[Vec<Edge>],
    state: u32,
    limit: usize,
) -> InBottom {
    let mut edge = |state: StateId, n| Ok::<_, Infallible>(graph[state.0 as usize].get(n).copied());
    components.component(StateId(state), limit, &mut edge).unwrap()
}

fn reachable(graph: &[Vec<Edge>], start: u32) -> BTreeSet<u32> {
    let (mut seen, mut pending) = (BTreeSet::new(), vec![start]);
    while let Some(state) = pending.pop() {
        if seen.insert(state) {
            for edge in &graph[state as usize] {
                if let Edge::To { state, .. } = edge {
                    pending.push(state.0);
                }
            }
        }
    }
    seen
}

fn by_definition(graph: &[Vec<Edge>], start: u32) -> InBottom {
    let states = reachable(graph, start);
    let edges: Vec<_> = states.iter().flat_map(|&state| graph[state as usize].clone()).collect();
    let all_return = states.iter().all(|&state| reachable(graph, state).contains(&start));
    if edges.is_empty() || edges.contains(&Edge::Exit) || !all_return {
        return InBottom::No;
    }
    InBottom::Yes { marked: edges.iter().any(|edge| matches!(edge, Edge::To { marked: true, .. })) }
}

#[test]
fn agrees_with_the_definition_whatever_was_asked_before() {
    let mut answers = Vec::new();
    for seed in 0..3000 {
        let mut rng = Rng::with_seed(seed);
        let size = rng.u32(1..10);
        let mut graph = vec![Vec::new(); size as usize];
        for _ in 0..rng.u32(size..size * 3) {
            let edge =
                if rng.u8(..30) == 0 { Edge::Exit } else { to(rng.u32(..size), rng.u8(..6) == 0) };
            graph[rng.usize(..size as usize)].push(edge);
        }
        let mut components = BottomComponents::default();
        for _ in 0..2 * size {
            let (state, limit) = (rng.u32(..size), rng.usize(..12));
            let answer = ask(&mut components, &graph, state, limit);
            match answer {
                InBottom::Undecided => assert!(reachable(&graph, state).len() > limit, "{seed}"),
                _ => assert_eq!(answer, by_definition(&graph, state), "{seed}"),
            }
            answers.push(answer);
        }
    }
    let yes = |marked| InBottom::Yes { marked };
    for kind in [InBottom::No, InBottom::Undecided, yes(false), yes(true)] {
        assert!(answers.iter().filter(|&&answer| answer == kind).count() > 500, "{kind:?}");
    }
}

#[test]
fn a_long_way_out_is_walked_once() {
    const LENGTH: u32 = 200_000;
    let (mut components, mut calls) = (BottomComponents::default(), 0);
    let mut edge = |state: StateId, _| {
        calls += 1;
        Ok::<_, Infallible>(Some(if state.0 < LENGTH {
            to(state.0 + 1, false)
        } else {
            Edge::Exit
        }))
    };
    for state in 0..LENGTH {
        assert_eq!(components.component(StateId(state), usize::MAX, &mut edge), Ok(InBottom::No));
    }
    assert_eq!(calls, LENGTH + 1);
}

#[test]
fn a_failed_walk_leaves_no_mark() {
    let graph = [vec![to(1, false)], vec![to(0, true)]];
    let mut components = BottomComponents::default();
    let mut failing =
        |state: StateId, _| if state.0 == 0 { Ok(Some(to(1, false))) } else { Err(7) };
    assert_eq!(components.component(StateId(0), 10, &mut failing), Err(7));
    assert_eq!(ask(&mut components, &graph, 1, 10), InBottom::Yes { marked: true });
}
