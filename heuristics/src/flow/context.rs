//! Distances that heed the call stack.

use rustc_hash::FxHashMap;

use super::shortest::{Rule, add, solve};
use super::{Distance, Edge, FlowGraph, MayGoOn, Node, UNREACHABLE};

/// Distances to the nearest target in which each call returns to its own caller.
///
/// A node of the augmented graph (AICFG) is a node of the flow graph together with a *context*:
/// where the last `k` calls return to. Contexts are made when a stack first shows them, since all
/// of them together are exponentially many. What lies beyond `k` comes from unrolling the stack.
///
/// Calls that are yet to be made are summarised exactly, through recursion too. So the answer is
/// the true distance in the graph for any `k`, which only trades memory against time.
#[derive(Clone)]
pub struct ContextDistances {
    k: usize,
    /// By node, with no caller known.
    local: Vec<Reach>,
    /// For each context, the reach from the moment of the return into it.
    contexts: FxHashMap<Box<[Node]>, Reach>,
}

/// The distances from a node of the augmented graph.
#[derive(Clone, Copy)]
struct Reach {
    /// To a target, without returning beyond the context.
    target: Distance,
    /// Until it has returned beyond the context.
    exit: Distance,
}

impl Reach {
    const NOTHING: Self = Self { target: UNREACHABLE, exit: 0 };

    /// The reach if the exit leads on to `caller`.
    fn then(self, caller: Self) -> Self {
        Self {
            target: self.target.min(add(self.exit, caller.target)),
            exit: add(self.exit, caller.exit),
        }
    }
}

impl ContextDistances {
    pub fn new(graph: &FlowGraph, k: usize, may_go_on: MayGoOn<'_>) -> Option<Self> {
        let exits = distances_to_exit(graph, may_go_on)?;
        let mut rules: Vec<Rule> = graph.targets().map(|target| Rule::base(target, 0)).collect();
        for (from, edge) in graph.edges() {
            match edge {
                Edge::Step { to, length } => rules.push(Rule::via(from, length, to)),
                Edge::Spawn { entry } => rules.push(Rule::via(from, 1, entry)),
                Edge::Return => {}
                Edge::Call { entry, resume } => rules.extend([
                    Rule::via(from, 1, entry),
                    Rule::via(from, add(1, exits[entry as usize]), resume),
                ]),
            }
        }
        let targets = solve(graph.node_count(), &rules, may_go_on)?;
        let local = targets.into_iter().zip(exits).map(|(target, exit)| Reach { target, exit });
        Some(Self { k, local: local.collect(), contexts: FxHashMap::default() })
    }

    /// `stack` holds a thread's node, then where each of its calls returns to, innermost first.
    pub fn from(&mut self, stack: &[Node]) -> Distance {
        let mut reach = Reach::NOTHING;
        for frames in stack.chunks(self.k.saturating_add(1)) {
            if reach.exit >= reach.target {
                break;
            }
            reach = reach.then(self.augmented(frames[0], &frames[1..]));
        }
        reach.target
    }

    pub fn memory(&self) -> usize {
        let context = size_of::<(Box<[Node]>, Reach)>() + self.k.min(64) * size_of::<Node>();
        size_of_val(self.local.as_slice()) + self.contexts.len() * context
    }

    fn augmented(&mut self, node: Node, context: &[Node]) -> Reach {
        let beyond = self.contexts.get(context).copied().unwrap_or_else(|| {
            let callers = context.iter().map(|&resume| self.local[resume as usize]);
            *self
                .contexts
                .entry(context.into())
                .or_insert(callers.fold(Reach::NOTHING, Reach::then))
        });
        self.local[node as usize].then(beyond)
    }
}

/// For each node, the distance until its procedure has returned.
fn distances_to_exit(graph: &FlowGraph, may_go_on: MayGoOn<'_>) -> Option<Vec<Distance>> {
    let rules = graph.edges().filter_map(|(node, edge)| match edge {
        Edge::Step { to, length } => Some(Rule::via(node, length, to)),
        Edge::Call { entry, resume } => {
            Some(Rule { node, length: 1, parts: [Some(entry), Some(resume)] })
        }
        Edge::Spawn { .. } => None,
        Edge::Return => Some(Rule::base(node, 1)),
    });
    solve(graph.node_count(), &rules.collect::<Vec<_>>(), may_go_on)
}
