//! Finds deadlocks among the threads that cannot move, and puts their waits into words.

use smallvec::{SmallVec, smallvec};

use super::naming::simple_name;
use crate::thread::Timer;
use crate::{Blocker, Ref, Vm, Wait};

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

    /// What a stuck thread does, as a phrase that follows its name.
    pub(super) fn describe_wait(&mut self, stuck: &Stuck) -> String {
        let object = self.awaited(stuck);
        let wait = match stuck.blocker {
            Blocker::Monitor { owner, .. } => {
                let object = self.name_object(object);
                format!("waits for the monitor of `{object}`, held by {}", self.thread_name(owner))
            }
            Blocker::Initialization { class, owner } => {
                let (class, owner) = (simple_name(class), self.thread_name(owner));
                format!("waits for the class `{class}`, which {owner} is initialising")
            }
            Blocker::Sleep => return "sleeps".to_owned(),
            Blocker::Join { .. } | Blocker::Notification { .. }
                if self.thread_number(object).is_some() =>
            {
                format!("waits for {} to end", self.name_object(object))
            }
            _ => self.describe_wait_in_library(stuck, object),
        };
        if stuck.has_deadline() { format!("{wait}, with a timeout") } else { wait }
    }

    fn describe_wait_in_library(&mut self, stuck: &Stuck, object: Ref) -> String {
        let frames = self.threads[stuck.thread].stack.receivings();
        let known = (self.program.library.vocabulary.wait)(self, &frames, object);
        let Wait { phrase, kind, subject } = match (known, stuck.blocker) {
            (Some(wait), _) => wait,
            (None, Blocker::Notification { .. }) => {
                Wait { phrase: "waits to be notified on {}", kind: "", subject: object }
            }
            (None, _) if object.is_null() => return "is parked".to_owned(),
            (None, _) => Wait { phrase: "waits for {}", kind: "", subject: object },
        };
        let name = self.name_awaited(stuck.thread, kind, subject);
        let is_ownable = !subject.is_null() && self.class_of(subject).extends(OWNABLE);
        let owner = if is_ownable { self.exclusive_owner(subject) } else { Ref::NULL };
        if !owner.is_null() {
            let ended = if self.is_thread_alive(owner) { "" } else { ", which has ended" };
            return format!("waits for {name}, held by {}{ended}", self.name_object(owner));
        }
        let readers = self.lock_holders(stuck.thread, subject);
        if !readers.is_empty() {
            let readers: Vec<_> = readers.iter().map(|&it| self.thread_name(it)).collect();
            return format!("waits for {name}, held for reading by {}", readers.join(" and "));
        }
        phrase.replace("{}", &name)
    }

    /// What a thread parks on may be deep inside the object that the user called.
    fn name_awaited(&mut self, thread: usize, kind: &str, object: Ref) -> String {
        let name = self.with_names(|names, vm| {
            let mut events = vm
                .narration_so_far()
                .into_iter()
                .flat_map(|it| it.events_of(vm.threads[thread].status.object).rev());
            let called = events.next().and_then(|event| event.call()?.receiver);
            let subject =
                called.filter(|it| !it.is_null() && !names.knows(object)).unwrap_or(object);
            (!subject.is_null()).then(|| names.object(vm, subject))
        });
        match name {
            Some(name) if name.starts_with(kind) => format!("`{name}`"),
            Some(name) => format!("the {kind} `{name}`"),
            None if kind.starts_with(['A', 'E', 'I', 'O', 'U', 'e']) => format!("an {kind}"),
            None => format!("a {kind}"),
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
