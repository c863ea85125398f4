//! Reads one execution for signs of races and deadlocks in others (Havelund's first pass).
//!
//! A sign is only a guess, which a search of the threads that it names has to confirm.

mod history;
mod lock_order;
mod locksets;

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use history::History;

/// The first thread is 0, and no number is used twice.
pub type Thread = usize;
pub type Lock = u64;
pub type Variable = u64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Event {
    pub thread: Thread,
    pub action: Action,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// A variable that `needs_lock` is neither volatile nor the like.
    Access {
        variable: Variable,
        is_write: bool,
        needs_lock: bool,
    },
    /// Of a lock that the thread does not hold yet.
    Acquire(Lock),
    Release(Lock),
    Start(Thread),
    Join(Thread),
}

/// Events are named by their positions in the execution.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Sign {
    /// Two accesses, at least one a write, to a variable that no lock protects throughout.
    UnprotectedAccess([usize; 2]),
    /// For each thread, an acquisition and a later one under it, of the next thread's first lock.
    LockCycle(Vec<[usize; 2]>),
}

/// All the signs in an execution.
pub fn signs(events: &[Event]) -> Vec<Sign> {
    let history = History::of(events);
    let mut signs = lock_order::cycles(events, &history);
    signs.extend(locksets::unprotected_accesses(events, &history));
    signs
}

impl Sign {
    pub fn threads(&self, events: &[Event]) -> BTreeSet<Thread> {
        match self {
            Self::UnprotectedAccess(pair) => pair.iter().map(|&it| events[it].thread).collect(),
            Self::LockCycle(links) => links.iter().map(|link| events[link[0]].thread).collect(),
        }
    }
}

/// Which threads of an execution need which others.
#[derive(Default)]
pub struct Dependencies {
    /// Each pairs a thread with one that it needs.
    starters: BTreeSet<(Thread, Thread)>,
    writers: BTreeSet<(Thread, Thread)>,
}

impl Dependencies {
    pub fn of(events: &[Event]) -> Self {
        let mut dependencies = Self::default();
        let (mut reads, mut writes) = (FxHashSet::default(), BTreeSet::new());
        for &Event { thread, action } in events {
            match action {
                Action::Start(child) => drop(dependencies.starters.insert((child, thread))),
                Action::Access { variable, is_write: true, .. } => {
                    writes.insert((variable, thread));
                }
                Action::Access { variable, .. } => drop(reads.insert((variable, thread))),
                _ => {}
            }
        }
        for (variable, reader) in reads {
            let writers = writes.range((variable, 0)..=(variable, Thread::MAX));
            // A thread that has set things up for its children is needed only to start them.
            let writers = writers.filter(|it| !dependencies.starters.contains(&(reader, it.1)));
            dependencies.writers.extend(writers.map(|&(_, writer)| (reader, writer)));
        }
        dependencies
    }

    /// The threads, and those without which they would not be started.
    pub fn with_starters(&self, threads: BTreeSet<Thread>) -> BTreeSet<Thread> {
        closure(threads, &self.starters)
    }

    /// The threads, those that write what they read, directly or not, and the starters of all.
    pub fn with_writers(&self, threads: BTreeSet<Thread>) -> BTreeSet<Thread> {
        self.with_starters(closure(threads, &self.writers))
    }
}

fn closure(mut threads: BTreeSet<Thread>, needs: &BTreeSet<(Thread, Thread)>) -> BTreeSet<Thread> {
    let mut pending = Vec::from_iter(threads.iter().copied());
    while let Some(thread) = pending.pop() {
        let needed = needs.range((thread, 0)..=(thread, Thread::MAX)).map(|pair| pair.1);
        pending.extend(needed.filter(|&other| threads.insert(other)));
    }
    threads
}
