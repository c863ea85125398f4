//! How many instructions the nearest thread needs at least to reach a target.

use heuristics::flow::{self, Node, UNREACHABLE};
use mc_core::Successor;
use rustc_hash::FxHashMap;

use super::calls::task_entry;
use super::flow::{Nodes, build};
use super::targets::Targets;
use crate::program::Program;
use crate::thread::{Thread, frame_flags};
use crate::{Ref, Vm};

pub(super) struct Distances {
    nodes: Nodes,
    plain: flow::Distances,
    in_context: flow::ContextDistances,
    /// By class id: where a task of that class enters the user's code.
    task_entries: FxHashMap<u32, Option<Node>>,
    /// A buffer, kept for its capacity.
    stack: Vec<Node>,
}

impl Distances {
    pub fn new(program: &'static Program, targets: &Targets, context_depth: usize) -> Self {
        let (graph, nodes) = build(program, targets);
        Self {
            nodes,
            plain: flow::Distances::new(&graph),
            in_context: flow::ContextDistances::new(&graph, context_depth),
            task_entries: FxHashMap::default(),
            stack: Vec::new(),
        }
    }

    pub fn of(&mut self, vm: &Vm, heeds_context: bool) -> u64 {
        let mut least = UNREACHABLE;
        for thread in vm.threads.iter().filter(|thread| thread.is_alive()) {
            self.read_stack(vm, thread);
            least = least.min(match heeds_context {
                true => self.in_context.from(&self.stack),
                false => self.plain.from(self.stack[0]),
            });
        }
        if least == UNREACHABLE { Successor::HOPELESS } else { least.into() }
    }

    pub fn memory(&self) -> usize {
        self.in_context.memory()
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
                is_in_pool |= method.class.name.starts_with("java/util/concurrent/");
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
            Some(target) => Ref(vm.read_field(thread, target) as u32),
            None => vm.get(vm.get(thread, "holder"), "task"),
        };
        [thread, task].into_iter().filter(|object| !object.is_null()).find_map(|object| {
            let class = vm.class_of(object);
            let entry = || self.nodes.of(task_entry(vm.program, class)?, 0);
            *self.task_entries.entry(class.id).or_insert_with(entry)
        })
    }
}
