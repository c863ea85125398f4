//! Holds both distances to a search of the real configurations of generated call graphs.

use std::collections::{BTreeSet, HashSet};

use heuristics::flow::{ContextDistances, Distance, Distances, Edge, FlowGraph, Node, UNREACHABLE};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

const NODES_EACH: u32 = 4;
/// The search of the configurations gives up beyond this distance.
const HORIZON: Distance = 10;

/// A node, then where each call returns to, the innermost first.
type Stack = Vec<Node>;

/// Any procedure may call any other, itself included.
fn graphs() -> impl Strategy<Value = FlowGraph> {
    (1..=4_u32).prop_flat_map(|procedures| {
        let nodes = procedures * NODES_EACH;
        let edge = (0..10, 0..NODES_EACH, 0..procedures, 0..3_u32);
        (vec(vec(edge, 1..3), nodes as usize), vec(0..nodes, 1..3)).prop_map(
            move |(edges, targets)| {
                let mut graph = FlowGraph::default();
                (0..procedures).for_each(|_| _ = graph.add_procedure(NODES_EACH as usize));
                targets.into_iter().for_each(|target| graph.add_target(target));
                for (from, edges) in (0..).zip(edges) {
                    for (kind, local, callee, length) in edges {
                        let (to, entry) = (from - from % NODES_EACH + local, callee * NODES_EACH);
                        let edge = match kind {
                            0..4 => Edge::Step { to, length },
                            4..7 => Edge::Call { entry, resume: to },
                            7..9 => Edge::Return,
                            _ => Edge::Spawn { entry },
                        };
                        graph.add_edge(from, edge);
                    }
                }
                graph
            },
        )
    })
}

fn moves(graph: &FlowGraph, stack: &[Node]) -> Vec<(Distance, Stack)> {
    let callers = &stack[1..];
    let edges = graph.edges().filter(|&(from, _)| from == stack[0]);
    let moves = edges.map(|(_, edge)| match edge {
        Edge::Step { to, length } => (length, [&[to], callers].concat()),
        Edge::Call { entry, resume } => (1, [&[entry, resume], callers].concat()),
        Edge::Spawn { entry } => (1, vec![entry]),
        Edge::Return => (1, callers.to_vec()),
    });
    moves.filter(|(_, stack)| !stack.is_empty()).collect()
}

fn is_at_target(graph: &FlowGraph, stack: &[Node]) -> bool {
    graph.targets().any(|target| target == stack[0])
}

/// `None` if it is beyond the horizon.
fn true_distance(graph: &FlowGraph, start: &[Node]) -> Option<Distance> {
    let mut queue = BTreeSet::from([(0, start.to_vec())]);
    let mut seen = HashSet::new();
    while let Some((distance, stack)) = queue.pop_first().filter(|it| it.0 <= HORIZON) {
        if is_at_target(graph, &stack) {
            return Some(distance);
        }
        if seen.insert(stack.clone()) {
            let next = moves(graph, &stack).into_iter();
            queue.extend(next.map(|(length, stack)| (distance + length, stack)));
        }
    }
    None
}

/// The stacks along an execution from the first node.
fn execution(graph: &FlowGraph, choices: &[usize]) -> Vec<Stack> {
    let mut stacks = vec![vec![0]];
    for choice in choices {
        let mut moves = moves(graph, &stacks[stacks.len() - 1]);
        if !moves.is_empty() {
            stacks.push(moves.swap_remove(choice % moves.len()).1);
        }
    }
    stacks
}

proptest! {
    #![proptest_config(Config {
        cases: 400,
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn context_only_sharpens_and_never_overestimates(
        graph in graphs(), choices in vec(0..6_usize, 12), k in 0..4_usize,
    ) {
        let (plain, mut in_context) = (Distances::new(&graph, &mut || true).unwrap(), ContextDistances::new(&graph, k, &mut || true).unwrap());
        for stack in execution(&graph, &choices) {
            let estimate = in_context.from(&stack);
            prop_assert!(plain.from(stack[0]) <= estimate);
            match true_distance(&graph, &stack) {
                Some(distance) => prop_assert_eq!(estimate, distance),
                None => prop_assert!(estimate > HORIZON),
            }
        }
    }

    #[test]
    fn both_are_consistent(graph in graphs(), choices in vec(0..6_usize, 30), k in 0..4_usize) {
        let (plain, mut in_context) = (Distances::new(&graph, &mut || true).unwrap(), ContextDistances::new(&graph, k, &mut || true).unwrap());
        for stack in execution(&graph, &choices) {
            let here = [plain.from(stack[0]), in_context.from(&stack)];
            prop_assert!(!is_at_target(&graph, &stack) || here == [0, 0]);
            for (length, next) in moves(&graph, &stack) {
                prop_assert!(here[0] <= plain.from(next[0]).saturating_add(length));
                prop_assert!(here[1] <= in_context.from(&next).saturating_add(length));
            }
        }
    }
}

#[test]
fn a_recursive_helper_returns_only_to_its_own_caller() {
    let mut graph = FlowGraph::default();
    let [helper, failing, harmless] = [(); 3].map(|()| graph.add_procedure(2));
    graph.add_edge(helper, Edge::Call { entry: helper, resume: helper + 1 });
    graph.add_edge(helper, Edge::Return);
    graph.add_edge(helper + 1, Edge::Return);
    for caller in [failing, harmless] {
        graph.add_edge(caller, Edge::Call { entry: helper, resume: caller + 1 });
    }
    graph.add_target(failing + 1);

    assert_eq!(Distances::new(&graph, &mut || true).unwrap().from(helper), 1);
    let mut in_context = ContextDistances::new(&graph, 1, &mut || true).unwrap();
    let below = |caller: Node| [helper, helper + 1, helper + 1, helper + 1, caller + 1];
    assert_eq!(in_context.from(&below(failing)), 4);
    assert_eq!(in_context.from(&below(harmless)), UNREACHABLE);
}

#[test]
fn a_large_graph_is_given_up_on_request() {
    let mut graph = FlowGraph::default();
    graph.add_procedure(100_001);
    (0..100_000).for_each(|from| graph.add_edge(from, Edge::Step { to: from + 1, length: 1 }));
    graph.add_target(100_000);
    assert_eq!(Distances::new(&graph, &mut || true).unwrap().from(0), 100_000);
    assert!(Distances::new(&graph, &mut || false).is_none());
    assert!(ContextDistances::new(&graph, 2, &mut || false).is_none());
}
