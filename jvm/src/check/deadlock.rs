//! Finds deadlocks among the threads that cannot move.

use smallvec::{SmallVec, smallvec};

use crate::thread::Timer;
use crate::{Blocker, Ref, Vm};

pub(super) const OWNABLE: &str = "java/util/concurrent/locks/AbstractOwnableSynchronizer";

/// A thread that cannot move.
#[derive(Clone)]
pub(super) struct Stuck {
    pub thread: usize,
    pub blocker: Blocker,
    pub timer: Timer,
    /// The threads that hold the lock it waits for, if no timeout or interrupt can end the wait.
    holders: Holders,
}

/// Only readers can be several.
pub(crate) type Holders = SmallVec<[usize; 2]>;

impl Stuck {
    pub fn has_deadline(&self) -> bool {
        self.timer != Timer::None
    }
}

/// The threads of a lock cycle, or all of them if none can ever move.
pub(super) fn find_deadlock(stuck: &[Stuck], can_any_move: bool) -> Option<Vec<usize>> {
    for first in stuck.iter().filter(|it| !it.holders.is_empty()) {
        let mut chain = vec![first.thread];
        if close_cycle(stuck, &mut chain, &mut Vec::new()) {
            return Some(chain);
        }
    }
    let is_standstill = !can_any_move && !stuck.iter().any(Stuck::has_deadline);
    is_standstill.then(|| stuck.iter().map(|it| it.thread).collect())
}

/// Extends a chain of threads, each waiting for the next, until it leads back to its first.
fn close_cycle(stuck: &[Stuck], chain: &mut Vec<usize>, tried: &mut Vec<usize>) -> bool {
    let Some(last) = stuck.iter().find(|it| Some(&it.thread) == chain.last()) else { return false };
    for &holder in &last.holders {
        if holder == chain[0] {
            return true;
        }
        if !tried.contains(&holder) {
            tried.push(holder);
            chain.push(holder);
            if close_cycle(stuck, chain, tried) {
                return true;
            }
            chain.pop();
        }
    }
    false
}

impl Vm {
    /// For a thread that has just blocked.
    pub(super) fn stuck(&self, thread: usize) -> Stuck {
        let (blocker, timer) = (self.blocker, self.threads[thread].status.timer);
        let is_interruptible = || {
            let mut callers = self.threads[thread].stack.places().take(4);
            callers.any(|place| place.method.name.ends_with("Interruptibly"))
        };
        let holders = match blocker {
            _ if timer != Timer::None => Holders::new(),
            Blocker::Monitor { owner, .. } | Blocker::Initialization { owner, .. } => {
                smallvec![owner]
            }
            Blocker::Synchronizer { object, is_interruptible: false, .. } => {
                self.lock_holders(thread, object)
            }
            Blocker::Park if !is_interruptible() => {
                self.lock_holders(thread, self.park_blocker(thread))
            }
            _ => Holders::new(),
        };
        Stuck { thread, blocker, timer, holders }
    }

    /// The object that a stuck thread waits for, or null.
    pub(super) fn awaited(&self, stuck: &Stuck) -> Ref {
        match stuck.blocker {
            Blocker::Monitor { object, .. }
            | Blocker::Notification { object }
            | Blocker::Synchronizer { object, .. }
            | Blocker::Join { thread: object } => object,
            Blocker::Park => self.park_blocker(stuck.thread),
            Blocker::Initialization { .. } | Blocker::Sleep => Ref::NULL,
        }
    }

    fn park_blocker(&self, thread: usize) -> Ref {
        self.get(self.threads[thread].status.object, "parkBlocker")
    }

    /// The live threads that must each release a lock of the JDK before `waiter` can get it.
    pub(crate) fn lock_holders(&self, waiter: usize, synchronizer: Ref) -> Holders {
        let name = if synchronizer.is_null() { "" } else { self.class_of(synchronizer).name };
        // A program may park with the lock itself as its blocker, and that has no owner.
        let kind = name.strip_prefix("java/util/concurrent/locks/Reentrant");
        let Some(kind) = kind.filter(|it| it.ends_with("Sync")) else {
            return Holders::new();
        };
        let owner = self.exclusive_owner(synchronizer);
        let mut callers = self.threads[waiter].stack.places().take(6);
        if owner.is_null()
            && kind.starts_with("ReadWriteLock")
            && callers.any(|place| place.method.class.name.ends_with("$WriteLock"))
        {
            return (0..self.threads.len()).filter(|&it| self.reads(it, synchronizer)).collect();
        }
        self.thread_number(owner).into_iter().collect()
    }

    /// Whether a thread holds a read lock. All readers but the first count in a thread local.
    pub(super) fn reads(&self, thread: usize, synchronizer: Ref) -> bool {
        let thread = self.threads[thread].status.object;
        if thread.is_null() {
            return false;
        }
        let (locals, key) =
            (self.get::<Ref>(thread, "threadLocals"), self.get(synchronizer, "readHolds"));
        let counts_holds = |entry: Ref| {
            !entry.is_null()
                && self.get::<Ref>(entry, "referent") == key
                && self.get::<i32>(self.get(entry, "value"), "count") > 0
        };
        self.get::<Ref>(synchronizer, "firstReader") == thread
            || !locals.is_null()
                && self.elements(self.get(locals, "table")).into_iter().any(counts_holds)
    }

    pub(super) fn exclusive_owner(&self, synchronizer: Ref) -> Ref {
        self.get(synchronizer, "exclusiveOwnerThread")
    }
}
