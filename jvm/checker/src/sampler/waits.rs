//! The threads that are set aside, each under what may let it go on.
//!
//! A missed signal only delays a thread: all are tried again before time passes or a deadlock is
//! declared.

use std::collections::VecDeque;

use execution::Wait;
use mc_core::Task;
use rustc_hash::FxHashMap;
use vm::Ref;

/// A signal wakes this many of its waiters, and each that can move wakes as many more. So freeing
/// a lock costs the same however many threads want it.
pub(super) const WAKE_AT_ONCE: usize = 6;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Key {
    Monitor(Ref),
    Change(Ref),
    End(Ref),
}

#[derive(Default)]
pub(super) struct Waits {
    queues: FxHashMap<Key, VecDeque<Task>>,
    /// For each task, the queue that it is in.
    keys: Vec<Option<Key>>,
}

impl Key {
    /// `None` if only the clock or a signal to the thread itself can end the wait.
    pub fn of(wait: &Wait) -> Option<Self> {
        match *wait {
            Wait::Monitor { object, .. } => Some(Self::Monitor(object)),
            Wait::Initialization { class, .. } => class.mirror.get().copied().map(Self::Change),
            Wait::End(thread) => Some(Self::End(thread)),
            Wait::Notification(_) | Wait::Sleep | Wait::Carrier(_) => None,
            _ => Some(Self::Change(wait.object())),
        }
    }
}

impl Waits {
    /// Puts a task in one queue, or in none.
    pub fn list(&mut self, task: Task, key: Option<Key>) {
        if self.keys.len() <= task as usize {
            self.keys.resize(task as usize + 1, None);
        }
        let before = std::mem::replace(&mut self.keys[task as usize], key);
        if before == key {
            return;
        }
        if let Some(queue) = before.and_then(|it| self.queues.get_mut(&it)) {
            queue.retain(|&other| other != task);
        }
        if let Some(key) = key {
            // Empty queues are kept for their capacity, up to a point.
            if self.queues.len() > 2 * self.keys.len() + 64 {
                self.queues.retain(|_, queue| !queue.is_empty());
            }
            self.queues.entry(key).or_default().push_back(task);
        }
    }

    /// Takes out the tasks that have waited longest.
    #[inline]
    pub fn take(&mut self, key: Key, most: usize, woken: &mut Vec<(Task, Option<Key>)>) {
        let Some(queue) = self.queues.get_mut(&key) else { return };
        let count = most.min(queue.len());
        let are_more = count < queue.len();
        for task in queue.drain(..count) {
            self.keys[task as usize] = None;
            woken.push((task, are_more.then_some(key)));
        }
    }
}
