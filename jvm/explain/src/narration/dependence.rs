//! Finds the events that a failure depends on, so that a long schedule is not cut there.
//!
//! An event depends on the write that it has read, and on all that its thread did before. In a loop
//! that is every round, so a line counts only for the few times that are nearest to the failure.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Entry, EntryId, Narration, What};

const TIMES_OF_A_LINE: usize = 2;

impl Narration {
    /// What the `cited` events depend on, and the threads that are left waiting after `last`.
    pub(super) fn needed_for(&self, cited: &[EntryId], last: EntryId) -> FxHashSet<EntryId> {
        let is_telling = |event: &&Entry| {
            self.is_contested(event)
                || event.synchronizes()
                || event.blocks()
                || cited.contains(&event.id)
        };
        let (mut latest, mut predecessors) = (FxHashMap::default(), FxHashMap::default());
        for event in self.events().take_while(|event| event.id <= last).filter(is_telling) {
            predecessors.extend(latest.insert(event.thread, event).map(|it| (event.id, it.id)));
        }
        let mut waits: Vec<_> = latest.values().filter(|it| it.blocks()).map(|it| it.id).collect();
        waits.sort_unstable();

        let mut needed: FxHashSet<EntryId> = cited.iter().chain(&waits).copied().collect();
        let mut reached = needed.clone();
        let mut queue: VecDeque<EntryId> = cited.iter().copied().chain(waits).collect();
        let mut times = FxHashMap::default();
        while let Some(id) = queue.pop_front() {
            let Some(event) = self.event(id) else { continue };
            let site = event.places.first().map(|it| (it.method.id, it.bytecode_offset));
            let times: &mut usize = times.entry(site).or_default();
            *times += 1;
            // A lock that a thread still holds at the end is as near as its wait.
            if *times <= TIMES_OF_A_LINE || self.is_never_undone(event) {
                needed.insert(id);
                needed.extend(event.source());
            }
            let causes = event.source().into_iter().chain(predecessors.get(&id).copied());
            queue.extend(causes.filter(|&cause| reached.insert(cause)));
        }
        needed
    }

    fn is_never_undone(&self, event: &Entry) -> bool {
        let What::Lock(object) = event.what else { return false };
        let mut later = self.after(event.id);
        !later.any(|it| it.is_omission() || matches!(it.what, What::Unlock(it) if it == object))
    }
}
