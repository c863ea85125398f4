//! Distances to a target in an interprocedural control flow graph.
//!
//! [`Distances`] lets a procedure return to any of its callers (the "FSM distance" of Edelkamp,
//! Lluch Lafuente and Leue). [`ContextDistances`] lets it return only to the one that called it
//! (after Rungta and Mercer). Neither looks at data, so neither exceeds the length of an execution
//! that reaches a target, and neither falls by more than the length of a step.

mod context;
mod graph;
mod shortest;

pub use context::ContextDistances;
pub use graph::{Distance, Edge, FlowGraph, Node, UNREACHABLE};

use shortest::{Rule, solve};

/// Is asked now and then while a large graph is solved. If it says no, the result is `None`.
pub type MayGoOn<'a> = &'a mut dyn FnMut() -> bool;

/// For each node, the distance to the nearest target if a return may go to any caller.
#[derive(Clone)]
pub struct Distances(Vec<Distance>);

impl Distances {
    pub fn new(graph: &FlowGraph, may_go_on: MayGoOn<'_>) -> Option<Self> {
        // After the graph's nodes comes one for the end of each procedure.
        let end_of = |node| (graph.node_count() + graph.procedure_of(node)) as Node;
        let mut rules: Vec<Rule> = graph.targets().map(|target| Rule::base(target, 0)).collect();
        for (from, edge) in graph.edges() {
            match edge {
                Edge::Step { to, length } => rules.push(Rule::via(from, length, to)),
                Edge::Spawn { entry } => rules.push(Rule::via(from, 1, entry)),
                Edge::Return => rules.push(Rule::via(from, 1, end_of(from))),
                Edge::Call { entry, resume } => {
                    rules.extend([Rule::via(from, 1, entry), Rule::via(end_of(entry), 0, resume)]);
                }
            }
        }
        solve(graph.node_count() + graph.procedure_count(), &rules, may_go_on).map(Self)
    }

    pub fn from(&self, node: Node) -> Distance {
        self.0[node as usize]
    }
}
