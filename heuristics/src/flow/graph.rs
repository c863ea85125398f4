//! The graph that a model makes of its code.

pub type Node = u32;
pub type Distance = u32;

/// The distance to what no path leads to.
pub const UNREACHABLE: Distance = Distance::MAX;

/// The control flow of a set of procedures, some of whose nodes are targets.
#[derive(Clone, Debug, Default)]
pub struct FlowGraph {
    /// By node.
    procedures: Vec<u32>,
    edges: Vec<(Node, Edge)>,
    targets: Vec<Node>,
}

/// A way on from a node. All but a step have the length 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edge {
    /// To a node of the same procedure.
    Step {
        to: Node,
        length: Distance,
    },
    /// `resume`, in the calling procedure, is where the callee returns to.
    Call {
        entry: Node,
        resume: Node,
    },
    /// Into a new thread, which has nowhere to return to. The old one needs an edge of its own.
    Spawn {
        entry: Node,
    },
    Return,
}

impl FlowGraph {
    /// Adds a procedure of at least one node, and returns the first. The others follow it.
    pub fn add_procedure(&mut self, nodes: usize) -> Node {
        let first = self.node_count();
        self.procedures.resize(first + nodes, self.procedure_count() as u32);
        first as Node
    }

    pub fn add_edge(&mut self, from: Node, edge: Edge) {
        self.edges.push((from, edge));
    }

    pub fn add_target(&mut self, node: Node) {
        self.targets.push(node);
    }

    pub fn node_count(&self) -> usize {
        self.procedures.len()
    }

    /// Its nodes and edges together.
    pub fn size(&self) -> usize {
        self.node_count() + self.edges.len()
    }

    pub fn edges(&self) -> impl Iterator<Item = (Node, Edge)> {
        self.edges.iter().copied()
    }

    pub fn targets(&self) -> impl Iterator<Item = Node> {
        self.targets.iter().copied()
    }

    pub(super) fn procedure_count(&self) -> usize {
        self.procedures.last().map_or(0, |&last| last as usize + 1)
    }

    pub(super) fn procedure_of(&self, node: Node) -> usize {
        self.procedures[node as usize] as usize
    }
}
