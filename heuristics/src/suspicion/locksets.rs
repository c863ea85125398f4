//! Eraser's rule (Savage et al.): some one lock must be held at every access to a shared variable.
//!
//! The candidate locks are kept for each segment of a thread. That takes the place of Eraser's
//! states: setting a variable up before a start, or reading it after a join, is not sharing it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::history::History;
use super::{Action, Event, Lock, Sign, Variable};

/// The reads, or the writes, of one variable in one segment.
struct Usage {
    is_write: bool,
    /// Those held at every one of them.
    locks: Vec<Lock>,
    /// The access that has last narrowed `locks`.
    witness: usize,
}

/// One sign for each variable and pair of threads.
pub(super) fn unprotected_accesses(events: &[Event], history: &History) -> Vec<Sign> {
    let mut variables = FxHashMap::<Variable, Vec<Usage>>::default();
    let mut reported = FxHashSet::default();
    let mut signs = Vec::new();
    for (position, event) in events.iter().enumerate() {
        let Action::Access { variable, is_write, needs_lock: true } = event.action else {
            continue;
        };
        let usages = variables.entry(variable).or_default();
        let Some(changed) = refine(usages, is_write, position, history) else { continue };
        for other in usages.iter() {
            let threads = [event.thread, events[other.witness].thread];
            if (is_write || other.is_write)
                && history.are_concurrent(position, other.witness)
                && !other.locks.iter().any(|lock| usages[changed].locks.contains(lock))
                && reported.insert((
                    variable,
                    threads[0].min(threads[1]),
                    threads[0].max(threads[1]),
                ))
            {
                signs.push(Sign::UnprotectedAccess([other.witness, position]));
            }
        }
    }
    signs
}

/// Takes in an access. Returns the index of its usage, if that has changed.
fn refine(
    usages: &mut Vec<Usage>,
    is_write: bool,
    access: usize,
    history: &History,
) -> Option<usize> {
    let is_own = |usage: &Usage| {
        usage.is_write == is_write && history.segment(usage.witness) == history.segment(access)
    };
    let Some(index) = usages.iter().position(is_own) else {
        usages.push(Usage { is_write, locks: history.locks(access).collect(), witness: access });
        return Some(usages.len() - 1);
    };
    let usage = &mut usages[index];
    let before = usage.locks.len();
    usage.locks.retain(|&lock| history.locks(access).any(|held| held == lock));
    (usage.locks.len() < before).then(|| {
        usage.witness = access;
        index
    })
}
