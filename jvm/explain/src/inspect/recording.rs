//! A recorded replay, as data. Text that comes from the program is not escaped here.
//!
//! All that is said of a step holds just *before* it runs. So what a step does shows as the
//! changes at the next one.

use serde::Serialize;
use vm::StackFrame;

use super::history::History;
use crate::findings::{Violation, ViolationKind};

/// Positions in the lists of a [`Recording`].
pub type ThreadId = usize;
pub type FrameId = usize;
pub type ObjectId = usize;

/// The name of the cell in which a lambda or an inner class keeps the `this` around it.
pub const ENCLOSING: &str = "enclosing";

#[derive(Debug, Default)]
pub struct Recording {
    /// At least one. The last is the state in which the schedule ends, and does not run. In a
    /// deadlock, its thread is the one that shows the cause best.
    pub steps: Vec<Step>,
    /// The execution was longer, and these are its last steps.
    pub is_cut: bool,
    /// The step that shows best what is wrong: the one that throws, or else the last.
    pub failure: usize,
    /// For a livelock, the first of the steps that repeat for ever.
    pub loop_start: Option<usize>,
    /// In the order of their starts.
    pub threads: Vec<Thread>,
    /// Without lines.
    pub methods: Vec<StackFrame>,
    /// One for each call that some step is inside of.
    pub frames: Vec<Frame>,
    /// What the user's variables and statics have ever led to.
    pub objects: Vec<Object>,
    /// Standard output in pieces, each with the first step that comes after it.
    pub output: Vec<(usize, String)>,
    /// In the order of their steps.
    pub stale_reads: Vec<StaleRead>,
    /// About how much memory it takes.
    pub bytes: usize,
}

/// A thread is about to run a line of the user's code, or goes on after a switch or a call.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    pub thread: ThreadId,
    /// The innermost of the user's, if there is one.
    pub frame: Option<FrameId>,
    /// It does not go on with a line that an earlier step has begun.
    pub begins_line: bool,
}

/// A read that a step makes, and that sees an earlier write than the one which its cell shows.
#[derive(Debug, PartialEq, Serialize)]
pub struct StaleRead {
    pub step: usize,
    pub object: ObjectId,
    pub key: Key,
    pub seen: Value,
    pub latest: Value,
}

#[derive(Debug, Default, Serialize)]
pub struct Thread {
    pub name: String,
    pub is_daemon: bool,
    /// The innermost frame.
    pub top: History<Option<FrameId>>,
    pub state: History<ThreadState>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct ThreadState {
    pub status: Status,
    /// A phrase that follows its name, and that `object` completes: `waits for the monitor of`.
    pub activity: String,
    pub object: Option<ObjectId>,
    /// The threads that hold the lock that it waits for, even if they have ended, or the thread
    /// that it joins.
    pub waits_for: Vec<ThreadId>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    #[default]
    Unborn,
    /// It runs, or is not known to be held up.
    Ready,
    /// It waits for a lock.
    Blocked,
    /// It waits for anything else.
    Waiting,
    Ended,
}

#[derive(Debug, Serialize)]
pub struct Frame {
    pub method: usize,
    pub thread: ThreadId,
    pub caller: Option<FrameId>,
    /// The first step that is inside it.
    pub since: usize,
    pub line: History<Option<u16>>,
    /// Only the user's frames have any.
    pub locals: Vec<Cell>,
}

#[derive(Debug, Serialize)]
pub struct Object {
    /// As the text of a report has it, such as `forks[2]`, `Account#2` or `Bank.class`.
    pub name: String,
    /// The simple name of its class.
    pub class: String,
    /// The binary name of the class whose statics it holds.
    pub statics_of: Option<String>,
    /// The first step at which it is known.
    pub since: usize,
    /// The thread that holds its monitor or, if it is a lock, the lock.
    pub holder: History<Option<ThreadId>>,
    /// The thread that runs it, if it is a task.
    #[serde(skip)]
    pub runner: History<Option<ThreadId>>,
    pub cells: Vec<Cell>,
}

/// A variable, a field, an element or a map's entry.
#[derive(Debug, Serialize)]
pub struct Cell {
    pub key: Key,
    pub value: History<Value>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(untagged)]
pub enum Key {
    Name(String),
    Index(usize),
    Entry { of: Value },
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize)]
#[serde(untagged)]
pub enum Value {
    /// Out of scope, removed, or not yet there.
    #[default]
    Absent,
    /// As Java would write it: a number, a string, an enum constant or `null`.
    Literal(Box<str>),
    Object(ObjectId),
}

impl Recording {
    pub fn last_step(&self) -> usize {
        self.steps.len() - 1
    }

    /// A frame and its callers.
    pub fn callers(&self, innermost: Option<FrameId>) -> impl Iterator<Item = FrameId> {
        std::iter::successors(innermost, |&frame| self.frames[frame].caller)
    }

    /// The innermost frame first.
    pub fn stack(&self, thread: ThreadId, step: usize) -> impl Iterator<Item = FrameId> {
        self.callers(*self.threads[thread].top.at(step))
    }

    pub fn users_frames(&self, thread: ThreadId, step: usize) -> impl Iterator<Item = FrameId> {
        self.stack(thread, step).filter(|&frame| self.method_of(frame).is_user_code)
    }

    /// The step that has given a variable the value which it takes on at `step`. What a thread or
    /// a library's callback starts with comes from no step.
    pub fn writer_of_local(&self, frame: FrameId, step: usize) -> Option<usize> {
        let before = self.steps[step.checked_sub(1)?];
        let Frame { thread, since, .. } = self.frames[frame];
        let is_caller = || self.callers(Some(frame)).any(|it| before.frame == Some(it));
        (before.thread == thread && (step > since || is_caller())).then(|| step - 1)
    }

    /// The same for a cell of an object. What that held when it was first seen may be much older.
    pub fn writer_of_member(&self, object: ObjectId, step: usize) -> Option<usize> {
        (step > self.objects[object].since).then(|| step - 1)
    }

    pub fn method_of(&self, frame: FrameId) -> &StackFrame {
        &self.methods[self.frames[frame].method]
    }

    pub fn stale_reads_of(&self, step: usize) -> &[StaleRead] {
        let rest = &self.stale_reads[self.stale_reads.partition_point(|it| it.step < step)..];
        &rest[..rest.partition_point(|it| it.step == step)]
    }

    pub fn line_of(&self, step: usize) -> Option<u16> {
        *self.frames[self.steps[step].frame?].line.at(step)
    }

    pub fn place(&self, frame: FrameId, step: usize) -> StackFrame {
        StackFrame { line: *self.frames[frame].line.at(step), ..self.method_of(frame).clone() }
    }

    /// The objects that statics and variables lead to, the nearest first.
    pub fn reachable(&self, step: usize) -> Vec<ObjectId> {
        let is_statics = |&id: &ObjectId| {
            self.objects[id].statics_of.is_some() && self.objects[id].since <= step
        };
        let frames = (0..self.threads.len()).flat_map(|thread| self.stack(thread, step));
        let of_frames = frames.flat_map(|frame| references(&self.frames[frame].locals, step));
        let mut is_found = vec![false; self.objects.len()];
        let mut is_new = |&id: &ObjectId| !std::mem::replace(&mut is_found[id], true);
        let roots = (0..self.objects.len()).filter(is_statics).chain(of_frames);
        let mut found: Vec<_> = roots.filter(&mut is_new).collect();
        let mut next = 0;
        while let Some(&id) = found.get(next) {
            found.extend(references(&self.objects[id].cells, step).filter(&mut is_new));
            next += 1;
        }
        found
    }

    /// By the end a throwable has unwound its stack, so the step that made it tells more.
    pub(super) fn find_failure(&mut self, violation: &Violation) {
        let last = self.last_step();
        if violation.kind == ViolationKind::Deadlock
            && let Some(&thread) = self.waiters(last).first()
        {
            let frame = self.users_frames(thread, last).next();
            self.steps[last] = Step { thread, frame, begins_line: false };
        }
        let stack = violation.throwables.first().map_or(&[][..], |it| &it.stack);
        let Some(origin) = stack.iter().find(|frame| frame.is_user_code) else { return };
        let is_origin = |&step: &usize| {
            let Step { thread, frame, .. } = self.steps[step];
            thread == self.steps[self.last_step()].thread
                && frame.is_some_and(|frame| self.place(frame, step) == *origin)
        };
        self.failure = (0..self.last_step()).rev().find(is_origin).unwrap_or(self.failure);
    }
}

impl Cell {
    pub(super) fn new(key: Key) -> Self {
        Self { key, value: History::default() }
    }
}

/// The cells that exist at a step, with their values.
pub fn present(cells: &[Cell], step: usize) -> impl Iterator<Item = (&Cell, &Value)> {
    cells.iter().map(move |cell| (cell, cell.value.at(step))).filter(|it| *it.1 != Value::Absent)
}

fn references(cells: &[Cell], step: usize) -> impl Iterator<Item = ObjectId> {
    let values = present(cells, step).flat_map(|(cell, value)| match &cell.key {
        Key::Entry { of } => [of, value],
        _ => [value; 2],
    });
    values.filter_map(|value| if let Value::Object(id) = value { Some(*id) } else { None })
}
