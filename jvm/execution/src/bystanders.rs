//! The threads that are blocked while one runs *solo*, and whether they still are.
//!
//! While nobody else can move, and the clock cannot either, a switch has nobody to switch to. So a
//! solo thread's transition goes on until it changes something that one of the others waits for.

use vm::{Access, Blocker, Mode, Ref, Status, Vm};

use crate::library::Facts;
use crate::waits::{Stuck, Wait};

/// All that the waits of the blocked threads depend on, as it was when they were found blocked.
#[derive(Clone, Default)]
pub struct Bystanders {
    threads: Vec<(usize, Status)>,
    objects: Vec<Ref>,
    /// Those of the objects, one after another.
    words: Vec<u32>,
}

impl Bystanders {
    pub fn clear(&mut self) {
        self.threads.clear();
        self.objects.clear();
        self.words.clear();
    }

    /// The object on which a wait depends beside its own thread, or null. `None` if it can depend on
    /// more.
    pub fn awaited_by(vm: &Vm, facts: &Facts, stuck: &Stuck) -> Option<Ref> {
        Some(match (stuck.blocker, &stuck.wait) {
            (Blocker::Sleep | Blocker::Park, _) => Ref::NULL,
            (Blocker::Monitor { object, .. } | Blocker::Join { thread: object }, _) => object,
            // Until it is notified, it does not matter who holds the monitor.
            (Blocker::Notification { .. }, Wait::Notification(_)) => Ref::NULL,
            (Blocker::Notification { object }, _) => object,
            (Blocker::Synchronizer { .. }, &Wait::Lock { lock, .. }) => lock,
            (Blocker::Synchronizer { .. }, &Wait::Condition { condition, .. }) => condition,
            (Blocker::Synchronizer { object, .. }, _)
                if (facts.awaited_field)(vm, object).is_some() =>
            {
                object
            }
            _ => return None,
        })
    }

    /// Adds a thread that has blocked without reading shared data.
    pub fn add(&mut self, vm: &Vm, thread: usize, awaited: Ref) {
        let status = vm.state.threads[thread].status;
        self.threads.push((thread, status));
        // A thread's own object has its interrupt flag.
        for object in [awaited, status.object].into_iter().filter(|it| !it.is_null()) {
            if !self.objects.contains(&object) {
                self.objects.push(object);
                self.words.extend(vm.state.heap.content(object));
            }
        }
    }

    #[inline]
    pub(crate) fn are_undisturbed(&self, vm: &Vm) -> bool {
        let mut words = self.words.as_slice();
        self.threads.iter().all(|(thread, status)| vm.state.threads[*thread].status == *status)
            && self.objects.iter().all(|&object| {
                let content = vm.state.heap.content(object);
                words.split_off(..content.len()) == Some(content)
            })
    }
}

/// Tells when a solo thread seems to spin. The search sees that sooner in short transitions.
#[derive(Clone, Default)]
pub struct Repetition {
    /// The variables that it has read last, each once.
    recent: [(Ref, u32); 16],
    oldest: usize,
    /// Those since it wrote, or read another variable.
    operations: u32,
}

impl Repetition {
    const MAX_OPERATIONS: u32 = 32;

    pub(crate) fn note(&mut self, access: Access) {
        let variable = (access.object, access.start);
        if access.mode == Mode::Write {
            self.operations = 0;
        } else if !self.recent.contains(&variable) {
            self.recent[self.oldest] = variable;
            (self.oldest, self.operations) = ((self.oldest + 1) % self.recent.len(), 0);
        }
    }

    /// Counts an operation, and says whether there have been too many.
    pub(crate) fn count(&mut self) -> bool {
        self.operations += 1;
        self.operations >= Self::MAX_OPERATIONS
    }
}

/// Runs from different states often come together, and short transitions would then share the rest.
/// So many long ones can cost far more than they save.
#[derive(Clone, Default)]
pub struct LongSoloRuns {
    runs: usize,
    operations: usize,
}

impl LongSoloRuns {
    const LONG: usize = 256;
    const MAX_RUNS: usize = 64;
    const MAX_OPERATIONS: usize = 1 << 20;

    /// Counts a run of so many operations, and says whether there have been too many.
    pub(crate) fn count(&mut self, operations: usize) -> bool {
        if operations >= Self::LONG {
            (self.runs, self.operations) = (self.runs + 1, self.operations + operations);
        }
        self.runs > Self::MAX_RUNS && self.operations > Self::MAX_OPERATIONS
    }
}
