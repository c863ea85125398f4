//! Counts who makes the steps of a sampled execution, and on what, to tell why a program is large.

use std::cmp::Reverse;

use execution::Pending;
use explain::{Contention, Shape};
use mc_core::Task;
use rustc_hash::{FxHashMap, FxHashSet};
use vm::{ClassRef, Location, LocationId, Program, Vm};

use super::run::TaskState;

/// How many threads and how many subjects are named.
const NAMED: usize = 3;

#[derive(Default)]
pub(super) struct Census {
    /// Each task's name and steps.
    tasks: Vec<(String, u64)>,
    /// By [`mc_core::Operation::location`].
    subjects: FxHashMap<u32, Subject>,
    reads_clock: bool,
}

struct Subject {
    example: Example,
    steps: u64,
    writes: u64,
    /// Each task that has used it.
    tasks: FxHashSet<Task>,
}

#[derive(Clone, Copy)]
enum Example {
    Location(LocationId),
    Lock(ClassRef),
}

impl Census {
    /// For a step that has just been made. `state` is still as it was before.
    pub fn count(&mut self, vm: &Vm, task: Task, state: &TaskState, reads_clock: bool) {
        self.tasks.resize(self.tasks.len().max(task as usize + 1), Default::default());
        let (name, steps) = &mut self.tasks[task as usize];
        if let Some(number) = state.number.filter(|&it| *steps == 0 && vm.has_thread(it)) {
            *name = vm.thread_name(number);
        }
        *steps += 1;
        self.reads_clock |= reads_clock;
        let example = match state.pending {
            Pending::Unknown => return,
            Pending::Access(made) => Example::Location(made.access.location),
            Pending::On(object) => Example::Lock(vm.class_of(object)),
        };
        let fresh = || Subject { example, steps: 0, writes: 0, tasks: FxHashSet::default() };
        let subject = self.subjects.entry(state.next.location).or_insert_with(fresh);
        subject.steps += 1;
        subject.writes += u64::from(state.next.is_write);
        subject.tasks.insert(task);
    }

    pub fn shape(&self, program: &Program, steps: u64, clock_moves: u64, is_whole: bool) -> Shape {
        let threads = self.tasks.iter().filter(|it| it.1 > 0).count() as u32;
        let mut busiest = self.tasks.clone();
        busiest.sort_by_key(|it| Reverse(it.1));
        busiest.truncate(NAMED);
        let shared = self.subjects.values().filter(|it| it.tasks.len() > 1 && it.writes > 0);
        let mut contended: Vec<_> = shared.map(|it| it.contention(program)).collect();
        contended.sort_by(|a, b| (b.steps, &a.subject).cmp(&(a.steps, &b.subject)));
        contended.truncate(NAMED);
        Shape {
            is_whole,
            threads,
            steps,
            busiest,
            contended,
            clock_moves,
            reads_clock: self.reads_clock,
        }
    }
}

impl Subject {
    fn contention(&self, program: &Program) -> Contention {
        /// A number that gets fewer of the steps on it as writes is more likely a flag or a state.
        const PART_OF_WRITES: u64 = 4;
        let (subject, is_lock, is_number) = match self.example {
            Example::Lock(class) => (class.java_name(), true, false),
            Example::Location(location) => {
                let location = program.location(location);
                let is_whole =
                    matches!(location, Location::Field(it) if matches!(it.descriptor, "I" | "J"));
                (
                    location.to_string(),
                    false,
                    is_whole && self.writes * PART_OF_WRITES >= self.steps,
                )
            }
        };
        Contention {
            subject,
            is_lock,
            is_number,
            steps: self.steps,
            threads: self.tasks.len() as u32,
        }
    }
}
