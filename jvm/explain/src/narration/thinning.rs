//! Keeps a narration to a bounded size, by dropping the events that a diagnosis is least likely to
//! need. Each round drops about half of them, so all rounds together take linear time.

use rustc_hash::{FxHashMap, FxHashSet};
use vm::Ref;

use super::{Entry, EntryId, Narration, What};

pub(super) const MAX_EVENTS: usize = 32_000;

/// How many events are kept for each reason. With the marks for what lies between them, they are
/// well below [`MAX_EVENTS`].
const FIRST: usize = 1_000;
const LAST: usize = 8_000;
const NEAR_SWITCHES: usize = 3_000;
const LAST_OF_THREADS: usize = 4_000;
const LAST_WRITES: usize = 1_000;
const THROWS: usize = 100;

/// How many events before and after a switch are near it, and how many are a thread's last.
const NEAR: usize = 4;

impl Narration {
    pub(super) fn thin(&mut self) {
        let kept = self.events_to_keep();
        let mut events = Vec::<Entry>::with_capacity(2 * kept.len());
        for event in std::mem::take(&mut self.events).into_values() {
            let was_of_several = matches!(event.what, What::Omission { is_of_several: true });
            match events.last_mut() {
                _ if kept.contains(&event.id) => events.push(event),
                Some(Entry { what: What::Omission { is_of_several }, thread, .. }) => {
                    *is_of_several |= was_of_several || *thread != event.thread;
                }
                _ => events.push(Entry {
                    what: What::Omission { is_of_several: was_of_several },
                    ..event
                }),
            }
        }
        self.events = events.into_iter().map(|event| (event.id, event)).collect();
    }

    /// Of each kind, the latest.
    fn events_to_keep(&self) -> FxHashSet<EntryId> {
        let latest: Vec<&Entry> = self.events().rev().collect();
        let ends = latest.iter().take(LAST).chain(latest.iter().rev().take(FIRST));
        let earlier = &latest[LAST..];

        let switches = earlier.windows(2 * NEAR);
        let switches = switches.filter(|near| near[NEAR - 1].thread != near[NEAR].thread);
        let near_switches = switches.flatten().take(NEAR_SWITCHES);

        let mut counts = FxHashMap::<Ref, usize>::default();
        let last_of_threads = latest.iter().filter(|event| {
            let count = counts.entry(event.thread).or_default();
            *count += 1;
            *count <= NEAR
        });

        let sources: FxHashSet<_> = self.traffic.values().filter_map(|it| it.last_write).collect();
        let last_writes = earlier.iter().filter(|it| sources.contains(&it.id)).take(LAST_WRITES);
        let throws = earlier.iter().filter(|it| matches!(it.what, What::Throw(..))).take(THROWS);

        let all = ends.chain(near_switches).chain(last_of_threads.take(LAST_OF_THREADS));
        all.chain(last_writes).chain(throws).map(|event| event.id).collect()
    }
}
