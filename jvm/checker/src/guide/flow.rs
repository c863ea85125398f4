//! Builds the control flow graph of the user's code: a node for each op.
//!
//! A call of a library counts as one step, so distances are at most the instructions that run.

use classfile::code::{Call, CallKind, Op, Pc};
use execution::Facts;
use heuristics::flow::{Distance, Edge, FlowGraph, Node};
use rustc_hash::FxHashMap;
use vm::{Body, ClassRef, MethodRef, Program};

use super::budget::AnalysisBudget;
use super::calls::{Callee, Hierarchy};
use super::targets::{bodies, member};

/// The way into a handler from an op that is no `throw`. Nearly any op can throw, so with a short
/// way, a `throw` in a `catch` block would seem near to everything.
const TO_HANDLER: Distance = 1000;

/// Where the user's code lies in the graph.
#[derive(Clone)]
pub(super) struct Nodes {
    /// By method id.
    entries: FxHashMap<u32, Node>,
    /// Stands for a thread in a library, which may go on to run any task of the user's.
    pub idle: Node,
    /// Where `Thread.start` leads.
    pub new_thread: Node,
}

impl Nodes {
    pub fn of(&self, method: MethodRef, pc: Pc) -> Option<Node> {
        self.entries.get(&method.id).map(|entry| entry + pc)
    }
}

/// The graph has no targets yet.
pub(super) fn build(
    program: &'static Program,
    facts: &Facts,
    classes: &[ClassRef],
    budget: &mut AnalysisBudget,
) -> Option<(FlowGraph, Nodes)> {
    let mut graph = FlowGraph::default();
    let entries = bodies(classes).map(|it| (it.method.id, graph.add_procedure(it.code.ops.len())));
    let entries = entries.collect();
    let nodes = Nodes { entries, idle: graph.add_procedure(1), new_thread: graph.add_procedure(1) };
    let hierarchy = Hierarchy::new(program, classes);
    let mut builder = Builder { graph, nodes, hierarchy, calls: FxHashMap::default() };
    builder.add_tasks(builder.nodes.new_thread, "java/lang/Runnable");
    for interface in facts.task_interfaces {
        builder.add_tasks(builder.nodes.idle, interface);
    }
    for body in bodies(classes) {
        builder.add_body(body);
        budget.allows(builder.graph.size())?;
    }
    Some((builder.graph, builder.nodes))
}

struct Builder {
    graph: FlowGraph,
    nodes: Nodes,
    hierarchy: Hierarchy,
    /// The callees and the callbacks of each method, by its names and whether the call is virtual.
    /// Finding them takes a look at every class, and most methods are called in many places.
    calls: FxHashMap<([&'static str; 3], bool), [Vec<Callee>; 2]>,
}

impl Builder {
    fn add_tasks(&mut self, from: Node, interface: &str) {
        for callee in self.hierarchy.callbacks(interface) {
            if let Some(entry) = self.entry(callee) {
                self.graph.add_edge(from, Edge::Spawn { entry });
            }
        }
    }

    fn add_body(&mut self, body: &'static Body) {
        let first = self.nodes.entries[&body.method.id];
        for (pc, op) in (0..).zip(&body.code.ops) {
            let from = first + pc;
            match op {
                Op::Return { .. } | Op::ReturnVoid => self.graph.add_edge(from, Edge::Return),
                Op::Invoke { call, .. } => self.add_call(body, call, from),
                Op::Probe { .. } => {
                    self.graph.add_edge(from, Edge::Step { to: from + 1, length: 0 })
                }
                _ => op.successors(pc, |next| {
                    self.graph.add_edge(from, Edge::Step { to: first + next, length: 1 });
                }),
            }
            let length = if matches!(op, Op::Throw { .. }) { 1 } else { TO_HANDLER };
            for handler in body.code.handlers_at(pc).filter(|_| op.can_throw()) {
                self.graph.add_edge(from, Edge::Step { to: first + handler.target, length });
            }
        }
    }

    fn add_call(&mut self, caller: &Body, call: &Call, from: Node) {
        let past = Edge::Step { to: from + 1, length: 1 };
        let Some(method) = member(caller.method.class, call.index) else {
            return self.graph.add_edge(from, past);
        };
        let is_virtual = matches!(call.kind, CallKind::Virtual | CallKind::Interface);
        let key = ([method.class, method.name, method.descriptor], is_virtual);
        let known = self.calls.entry(key).or_insert_with(|| {
            let callees = self.hierarchy.callees(method, is_virtual);
            let callbacks =
                callees.contains(&Callee::Library).then(|| self.hierarchy.callbacks_of(method));
            [callees, callbacks.unwrap_or_default()]
        });
        let [callees, callbacks] = known.clone();
        if callees.is_empty() || callees.iter().any(|&callee| self.entry(callee).is_none()) {
            self.graph.add_edge(from, past);
        }
        // After a call back, the library may make another.
        let callbacks = callbacks.into_iter().map(|callee| (callee, from));
        for (callee, resume) in callees.into_iter().map(|it| (it, from + 1)).chain(callbacks) {
            if callee == Callee::ThreadStart {
                self.graph.add_edge(from, Edge::Spawn { entry: self.nodes.new_thread });
            } else if let Some(entry) = self.entry(callee) {
                self.graph.add_edge(from, Edge::Call { entry, resume });
            }
        }
    }

    /// The interpreter does not enter a method that does nothing, so neither does the graph.
    fn entry(&self, callee: Callee) -> Option<Node> {
        let Callee::User(method) = callee else { return None };
        self.nodes.of(method, 0).filter(|_| method.code().is_some_and(|body| !body.does_nothing()))
    }
}
