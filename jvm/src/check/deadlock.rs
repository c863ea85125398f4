//! Finds deadlocks among the threads that cannot move, and puts their waits into words.

use super::naming::synchronizer_kind;
use crate::thread::Timer;
use crate::{Blocker, Ref, Vm};

/// A thread that cannot move.
#[derive(Clone, Copy)]
pub(super) struct Stuck {
    pub thread: usize,
    pub blocker: Blocker,
    pub timer: Timer,
    /// The thread that holds the lock it waits for, if no timeout or interrupt can end the wait.
    holder: Option<usize>,
}

impl Stuck {
    pub fn has_deadline(&self) -> bool {
        self.timer != Timer::None
    }
}

/// The threads of a lock cycle, or all of them if none can ever move.
pub(super) fn find_deadlock(stuck: &[Stuck], can_any_move: bool) -> Option<Vec<usize>> {
    let holder = |thread| stuck.iter().find(|it| it.thread == thread)?.holder;
    for first in stuck.iter().filter(|it| it.holder.is_some()).map(|it| it.thread) {
        let chain = || std::iter::successors(Some(first), |&thread| holder(thread));
        if let Some(length) = chain().skip(1).take(stuck.len()).position(|it| it == first) {
            return Some(chain().take(length + 1).collect());
        }
    }
    let is_standstill = !can_any_move && !stuck.iter().any(Stuck::has_deadline);
    is_standstill.then(|| stuck.iter().map(|it| it.thread).collect())
}

impl Vm {
    /// For a thread that has just blocked.
    pub(super) fn stuck(&self, thread: usize) -> Stuck {
        let (blocker, timer) = (self.blocker, self.threads[thread].status.timer);
        let holder = match blocker {
            Blocker::Monitor { owner, .. } | Blocker::Initialization { owner, .. } => Some(owner),
            Blocker::Synchronizer { object, is_interruptible, .. } => {
                self.lock_owner(object).filter(|_| !is_interruptible)
            }
            Blocker::Park => {
                let is_interruptible = || {
                    let mut callers = self.threads[thread].stack.places().take(4);
                    callers.any(|place| place.method.name.ends_with("Interruptibly"))
                };
                self.lock_owner(self.park_blocker(thread)).filter(|_| !is_interruptible())
            }
            _ => None,
        };

        Stuck { thread, blocker, timer, holder: holder.filter(|_| timer == Timer::None) }
    }

    /// What a stuck thread does, as a phrase that follows its name.
    pub(super) fn describe_wait(&mut self, stuck: &Stuck) -> String {
        let wait = match stuck.blocker {
            Blocker::Monitor { object, owner } => {
                let object = self.name_object(object);
                format!("waits for the monitor of {object}, held by {}", self.thread_name(owner))
            }
            Blocker::Initialization { class, owner } => {
                format!(
                    "waits for the class {class:?}, which {} is initialising",
                    self.thread_name(owner)
                )
            }
            Blocker::Notification { object } if self.thread_number(object).is_some() => {
                format!("waits for {} to end", self.name_object(object))
            }
            Blocker::Notification { object } => {
                format!("waits to be notified on {}", self.name_object(object))
            }
            Blocker::Join { thread } => format!("waits for {} to end", self.name_object(thread)),
            Blocker::Sleep => return "sleeps".to_owned(),
            Blocker::Park => {
                self.describe_synchronizer(stuck.thread, self.park_blocker(stuck.thread))
            }
            Blocker::Synchronizer { object, .. } => {
                self.describe_synchronizer(stuck.thread, object)
            }
        };
        if stuck.has_deadline() { format!("{wait}, with a timeout") } else { wait }
    }

    fn describe_synchronizer(&mut self, thread: usize, synchronizer: Ref) -> String {
        let frames: Vec<_> = self.threads[thread].stack.places().map(|it| it.method).collect();
        if let Some(phrase) = super::naming::library_wait(&frames) {
            return phrase.to_owned();
        }
        if synchronizer.is_null() {
            return "is parked".to_owned();
        }
        let name = self.name_object(synchronizer);
        match (self.exclusive_owner(synchronizer), synchronizer_kind(self.class_of(synchronizer))) {
            (Ref::NULL, Some((_, wait))) => wait.replace("{}", &name),
            (Ref::NULL, None) => format!("waits for {name}"),
            (owner, _) => {
                let ended = if self.is_thread_alive(owner) { "" } else { ", which has ended" };
                format!("waits for {name}, held by {}{ended}", self.name_object(owner))
            }
        }
    }

    fn park_blocker(&self, thread: usize) -> Ref {
        self.get(self.threads[thread].status.object, "parkBlocker")
    }

    /// The live thread that alone can release a lock of the JDK.
    fn lock_owner(&self, synchronizer: Ref) -> Option<usize> {
        self.thread_number(self.exclusive_owner(synchronizer))
    }

    fn exclusive_owner(&self, synchronizer: Ref) -> Ref {
        const LOCKS: &str = "java/util/concurrent/locks/Reentrant";
        if synchronizer.is_null() || !self.class_of(synchronizer).name.starts_with(LOCKS) {
            return Ref::NULL;
        }
        self.get(synchronizer, "exclusiveOwnerThread")
    }
}
