//! Says what a thread that cannot move waits for, and finds deadlocks among such threads.
//!
//! The search, the reduction, the reports and the debugger all start from this one classification.

use vm::{Blocker, ClassRef, FieldRef, Ref, Timer, Vm, WaitProgress};

use crate::footprint::Aspect;
use crate::library::{Facts, Holders, Synchronizer};

/// A thread that cannot move.
#[derive(Clone)]
pub struct Stuck {
    pub thread: usize,
    /// How it waits.
    pub blocker: Blocker,
    pub wait: Wait,
    pub timer: Timer,
    /// Whether it could return for no reason from a wait that the user's code has called itself.
    pub is_direct: bool,
    /// Whether an interrupt ends its wait for a library's lock.
    is_interruptible: bool,
}

/// What a thread waits for.
#[derive(Clone, PartialEq)]
pub enum Wait {
    /// The owner may have gone since the thread blocked.
    Monitor {
        object: Ref,
        owner: Option<usize>,
    },
    Initialization {
        class: ClassRef,
        owner: usize,
    },
    Notification(Ref),
    /// The end of this thread.
    End(Ref),
    Sleep,
    /// One of so many carriers, which are all pinned.
    Carrier(usize),
    /// A library's lock. See [`Synchronizer::Lock`].
    Lock {
        lock: Ref,
        holders: Holders,
        is_taken: bool,
    },
    /// A signal, and then the lock.
    Condition {
        condition: Ref,
        lock: Ref,
        owner: Option<usize>,
    },
    /// Anything else in a library. The object may be null.
    Library(Ref),
}

/// What a thread must change to end another's wait, unless it interrupts that or gives up a lock.
#[derive(Clone, Copy)]
pub enum Awaited {
    Aspect(Ref, Aspect),
    Field(Ref, FieldRef),
}

impl Awaited {
    /// For the running thread, which has run into `blocker`. `None` if that is not known.
    pub fn of(vm: &Vm, facts: &Facts, blocker: Blocker) -> Option<Self> {
        let thread = vm.current_thread();
        Some(match blocker {
            Blocker::Sleep => Self::Field(thread, vm.program.core().thread_interrupted),
            Blocker::Park => Self::Aspect(thread, Aspect::Permit),
            Blocker::Monitor { object, .. } | Blocker::Notification { object } => {
                Self::Aspect(object, Aspect::Monitor)
            }
            Blocker::Synchronizer { object, .. } => {
                match Wait::on(vm, facts, vm.running.thread, object) {
                    Wait::Lock { lock, .. } | Wait::Condition { lock, .. } => {
                        Self::Aspect(lock, Aspect::Model)
                    }
                    _ => Self::Field(object, (facts.awaited_field)(vm, object)?),
                }
            }
            _ => return None,
        })
    }
}

impl Wait {
    /// For a thread that has run into `blocker`, and has not moved since. Others may have.
    pub fn of(vm: &Vm, facts: &Facts, thread: usize, blocker: Blocker) -> Self {
        let status = &vm.state.threads[thread].status;
        let monitor = |object| Self::Monitor { object, owner: vm.monitor(object).0 };
        match blocker {
            Blocker::Monitor { object, .. } => monitor(object),
            Blocker::Initialization { class, owner } => Self::Initialization { class, owner },
            Blocker::Notification { object } => match status.wait.map(|wait| wait.progress) {
                Some(WaitProgress::InWaitSet) if vm.thread_number(object).is_some() => {
                    Self::End(object)
                }
                Some(WaitProgress::InWaitSet) => Self::Notification(object),
                _ => monitor(object),
            },
            Blocker::Join { thread } => Self::End(thread),
            Blocker::Sleep => Self::Sleep,
            Blocker::Carrier { carriers } => Self::Carrier(carriers),
            Blocker::Park => Self::on(vm, facts, thread, vm.raw_get(status.object, "parkBlocker")),
            Blocker::Synchronizer { object, .. } => Self::on(vm, facts, thread, object),
            Blocker::SystemCall { object, .. } => Self::Library(object),
        }
    }

    /// That of a thread on a library's object, which may be null.
    pub fn on(vm: &Vm, facts: &Facts, thread: usize, object: Ref) -> Self {
        match (!object.is_null()).then(|| (facts.synchronizer)(vm, thread, object)) {
            Some(Synchronizer::Lock { holders, is_taken }) => {
                Self::Lock { lock: object, holders, is_taken }
            }
            Some(Synchronizer::Condition { lock, owner }) => {
                Self::Condition { condition: object, lock, owner }
            }
            Some(Synchronizer::Other) | None => Self::Library(object),
        }
    }

    /// The object that is waited on, or null.
    pub fn object(&self) -> Ref {
        match *self {
            Self::Monitor { object, .. }
            | Self::Notification(object)
            | Self::End(object)
            | Self::Lock { lock: object, .. }
            | Self::Condition { condition: object, .. }
            | Self::Library(object) => object,
            Self::Initialization { .. } | Self::Sleep | Self::Carrier(_) => Ref::NULL,
        }
    }

    /// The threads that hold the lock which is waited for, if it is one.
    pub fn holders(&self) -> &[usize] {
        match self {
            Self::Monitor { owner, .. } => owner.as_slice(),
            Self::Initialization { owner, .. } => std::slice::from_ref(owner),
            Self::Lock { holders, .. } => holders,
            _ => &[],
        }
    }
}

impl Stuck {
    /// For the thread that has just blocked.
    pub fn new(vm: &Vm, facts: &Facts) -> Self {
        let (thread, blocker) = (vm.running.thread, vm.running.blocker);
        let wait = Wait::of(vm, facts, thread, blocker);
        let is_interruptible = match (blocker, &wait) {
            (Blocker::Synchronizer { is_interruptible, .. }, _) => is_interruptible,
            (_, Wait::Lock { .. }) => (facts.parks_interruptibly)(vm, thread),
            _ => false,
        };
        let is_direct = blocker.allows_spurious_wakeup() && (facts.is_direct_wait)(vm, blocker);
        let timer = timer_of(vm, thread, blocker);
        Self { thread, blocker, wait, timer, is_direct, is_interruptible }
    }

    /// For a thread that has not moved since, while others have.
    pub fn refreshed(&self, vm: &Vm, facts: &Facts) -> Self {
        let wait = Wait::of(vm, facts, self.thread, self.blocker);
        Self { wait, timer: timer_of(vm, self.thread, self.blocker), ..*self }
    }

    pub fn has_deadline(&self) -> bool {
        self.timer != Timer::None
    }

    /// [`Wait::holders`], if no timeout or interrupt can end the wait.
    fn holders(&self) -> &[usize] {
        if self.has_deadline() || self.is_interruptible { &[] } else { self.wait.holders() }
    }
}

/// No deadline gives a thread a carrier.
fn timer_of(vm: &Vm, thread: usize, blocker: Blocker) -> Timer {
    match blocker {
        Blocker::Carrier { .. } => Timer::None,
        _ => vm.state.threads[thread].status.timer,
    }
}

/// The threads of a lock cycle, or all of them if none can ever move.
pub fn find_deadlock(stuck: &[Stuck], can_any_move: bool) -> Option<Vec<usize>> {
    for first in stuck.iter().filter(|it| !it.holders().is_empty()) {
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
    for &holder in last.holders() {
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
