//! Knuth's generalisation of Dijkstra's algorithm, in which a distance may be the sum of two.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{Distance, Node, UNREACHABLE};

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
pub(super) fn solve(nodes: usize, rules: &[Rule]) -> Vec<Distance> {
    let mut users = vec![Vec::new(); nodes];
    let mut queue = BinaryHeap::new();
    for rule in rules {
        rule.parts.iter().flatten().for_each(|&part| users[part as usize].push(rule));
        if rule.parts == [None; 2] {
            queue.push(Reverse((rule.length, rule.node)));
        }
    }
    let mut distances = vec![UNREACHABLE; nodes];
    while let Some(Reverse((distance, node))) = queue.pop() {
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
    distances
}

/// A sum too large to hold still counts as reachable.
pub(super) fn add(a: Distance, b: Distance) -> Distance {
    if a.max(b) == UNREACHABLE { UNREACHABLE } else { a.saturating_add(b).min(UNREACHABLE - 1) }
}
