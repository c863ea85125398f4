//! How many instructions the nearest thread needs at least to reach a target.

use execution::Facts;
use heuristics::flow::{self, Distance, FlowGraph, Node, UNREACHABLE};
use mc_core::Successor;
use rustc_hash::FxHashMap;
use vm::{ClassRef, Program, Ref, Thread, Vm, frame_flags};

use super::budget::AnalysisBudget;
use super::calls::task_entry;
use super::flow::{Nodes, build};
use super::targets::Targets;

#[derive(Clone)]
pub(super) struct Distances {
    facts: &'static Facts,
    nodes: Nodes,
    to_target: Tables,
    to_start: Tables,
    /// By class id: where a task of that class enters the user's code.
    task_entries: FxHashMap<u32, Option<Node>>,
    /// A buffer, kept for its capacity.
    stack: Vec<Node>,
}

/// Both kinds of distance to one set of nodes.
#[derive(Clone)]
struct Tables {
    plain: flow::Distances,
    in_context: flow::ContextDistances,
}

impl Tables {
    fn new(
        mut graph: FlowGraph,
        ends: impl IntoIterator<Item = Node>,
        depth: usize,
        budget: &mut AnalysisBudget,
    ) -> Option<Self> {
        ends.into_iter().for_each(|node| graph.add_target(node));
        // The estimate that let the graph be built can be far too low on a busy machine.
        let may_go_on = &mut || budget.allows(0).is_some();
        Some(Self {
            plain: flow::Distances::new(&graph, may_go_on)?,
            in_context: flow::ContextDistances::new(&graph, depth, may_go_on)?,
        })
    }

    fn distance(&mut self, stack: &[Node], heeds_context: bool) -> Distance {
        if heeds_context { self.in_context.from(stack) } else { self.plain.from(stack[0]) }
    }
}

impl Distances {
    pub fn new(
        program: &'static Program,
        facts: &'static Facts,
        targets: &Targets,
        classes: &[ClassRef],
        context_depth: usize,
        budget: &mut AnalysisBudget,
    ) -> Option<Self> {
        budget.translate(classes)?;
        let (graph, nodes) = build(program, facts, classes, budget)?;
        let places = targets.places(facts, classes).into_iter();
        let ends = places.filter_map(|place| nodes.of(place.body.method, place.pc));
        Some(Self {
            to_target: Tables::new(graph.clone(), ends, context_depth, budget)?,
            to_start: Tables::new(graph, [nodes.new_thread], context_depth, budget)?,
            facts,
            nodes,
            task_entries: FxHashMap::default(),
            stack: Vec::new(),
        })
    }

    pub fn of(&mut self, vm: &Vm, heeds_context: bool) -> u64 {
        let of_new_thread = self.to_target.distance(&[self.nodes.new_thread], heeds_context);
        let mut least = UNREACHABLE;
        for thread in vm.state.threads.iter().filter(|thread| thread.is_alive()) {
            self.read_stack(vm, thread);
            least = least.min(self.to_target.distance(&self.stack, heeds_context));
            // The way to a start counts as nothing. Otherwise the distance would rise after each
            // start of a series, and the search would try all else before it made the next.
            if of_new_thread < least
                && self.to_start.distance(&self.stack, heeds_context) != UNREACHABLE
            {
                least = of_new_thread;
            }
        }
        if least == UNREACHABLE { Successor::HOPELESS } else { least.into() }
    }

    pub fn memory(&self) -> usize {
        self.to_target.in_context.memory() + self.to_start.in_context.memory()
    }

    /// Lists the thread's node, then where each of its calls returns to. There is at least one.
    fn read_stack(&mut self, vm: &Vm, thread: &Thread) {
        self.stack.clear();
        // Whether the next frame of the user's goes on after its op, and not with it.
        let mut is_returned_to = false;
        let mut is_in_pool = false;
        for frame in thread.stack.frames.iter().rev() {
            let method = frame.body.method;
            let node = method.class.is_user_code.then(|| self.nodes.of(method, frame.pc)).flatten();
            if let Some(node) = node {
                self.stack.push(node + Node::from(is_returned_to));
                (is_returned_to, is_in_pool) = (true, false);
            } else if !method.class.is_hidden() {
                is_returned_to = false;
                is_in_pool |= (self.facts.runs_tasks)(method.class);
            }
            is_returned_to &= frame.flags & frame_flags::RETRY == 0;
        }
        if is_in_pool || self.stack.is_empty() {
            let is_new = thread.stack.frames.len() == 1;
            let entry = is_new.then(|| self.entry_of(vm, thread.status.object)).flatten();
            self.stack.push(entry.unwrap_or(self.nodes.idle));
        }
    }

    /// Where a thread that has not run yet will enter the user's code.
    fn entry_of(&mut self, vm: &Vm, thread: Ref) -> Option<Node> {
        let task = match vm.program.core().thread.field_named("target") {
            Some(target) => Ref(vm.raw_read(thread, target) as u32),
            None => vm.raw_get(vm.raw_get(thread, "holder"), "task"),
        };
        [thread, task].into_iter().filter(|object| !object.is_null()).find_map(|object| {
            let class = vm.class_of(object);
            let entry = || self.nodes.of(task_entry(vm.program, class)?, 0);
            *self.task_entries.entry(class.id).or_insert_with(entry)
        })
    }
}
