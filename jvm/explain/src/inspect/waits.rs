//! Who waits for whom at a step of a recording.

use super::recording::{Recording, Status, ThreadId};

impl Recording {
    /// The threads that must go on before this one can: those that hold its lock, the one that it
    /// joins, or the one that runs its future.
    pub fn awaited(&self, thread: ThreadId, step: usize) -> impl Iterator<Item = ThreadId> {
        let state = self.threads[thread].state.at(step);
        let runner = state.object.and_then(|object| *self.objects[object].runner.at(step));
        state.waits_for.iter().copied().chain(runner)
    }

    /// Whether a chain of one or more waits leads from a thread to another, or back to itself.
    pub fn waits_lead(&self, from: ThreadId, to: ThreadId, step: usize) -> bool {
        let mut reached = vec![from];
        let mut next = 0;
        while let Some(&thread) = reached.get(next) {
            for awaited in self.awaited(thread, step) {
                if awaited == to {
                    return true;
                }
                reached.extend((!reached.contains(&awaited)).then_some(awaited));
            }
            next += 1;
        }
        false
    }

    /// The threads that are held up at a step, those nearest to the cause first: a cycle, then
    /// waits for locks, then other waits in the user's code. A join is seldom the cause.
    pub fn waiters(&self, step: usize) -> Vec<ThreadId> {
        let state = |thread: ThreadId| self.threads[thread].state.at(step);
        let is_held_up = |&it: &_| matches!(state(it).status, Status::Blocked | Status::Waiting);
        let mut waiters: Vec<_> = (0..self.threads.len()).filter(is_held_up).collect();
        waiters.sort_by_cached_key(|&thread| {
            (
                !self.waits_lead(thread, thread, step),
                self.users_frames(thread, step).next().is_none(),
                state(thread).status != Status::Blocked,
                self.awaited(thread, step).next().is_some(),
            )
        });
        waiters
    }
}
