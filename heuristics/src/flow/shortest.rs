//! Knuth's generalisation of Dijkstra's algorithm, in which a distance may be the sum of two.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{Distance, MayGoOn, Node, UNREACHABLE};

/// A few milliseconds of work.
const STEPS_BETWEEN_QUESTIONS: usize = 1 << 14;

/// The distance of `node` is at most `length` plus the distances of the `parts`.
pub(super) struct Rule {
    pub node: Node,
    pub length: Distance,
    pub parts: [Option<Node>; 2],
}

impl Rule {
    pub fn base(node: Node, length: Distance) -> Self {
        Self { node, length, parts: [None; 2] }
    }

    pub fn via(node: Node, length: Distance, next: Node) -> Self {
        Self { node, length, parts: [Some(next), None] }
    }
}

/// The least distances that the rules give.
pub(super) fn solve(nodes: usize, rules: &[Rule], may_go_on: MayGoOn<'_>) -> Option<Vec<Distance>> {
    let mut steps = 0;
    let mut step = || {
        steps += 1;
        (steps % STEPS_BETWEEN_QUESTIONS != 0 || may_go_on()).then_some(())
    };
    let mut users = vec![Vec::new(); nodes];
    let mut queue = BinaryHeap::new();
    for rule in rules {
        step()?;
        rule.parts.iter().flatten().for_each(|&part| users[part as usize].push(rule));
        if rule.parts == [None; 2] {
            queue.push(Reverse((rule.length, rule.node)));
        }
    }
    let mut distances = vec![UNREACHABLE; nodes];
    while let Some(Reverse((distance, node))) = queue.pop() {
        step()?;
        if distance >= distances[node as usize] {
            continue;
        }
        distances[node as usize] = distance;
        for rule in &users[node as usize] {
            let parts = rule.parts.iter().flatten().map(|&part| distances[part as usize]);
            let total = parts.fold(rule.length, add);
            if total < distances[rule.node as usize] {
                queue.push(Reverse((total, rule.node)));
            }
        }
    }
    Some(distances)
}

/// A sum too large to hold still counts as reachable.
pub(super) fn add(a: Distance, b: Distance) -> Distance {
    if a.max(b) == UNREACHABLE { UNREACHABLE } else { a.saturating_add(b).min(UNREACHABLE - 1) }
}
