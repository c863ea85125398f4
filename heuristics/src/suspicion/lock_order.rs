//! Finds cycles in the order in which threads nest locks (Bensalem and Havelund's GoodLock).
//!
//! A cycle is harmless if two of its links cannot be under way at once: they are of one thread,
//! a start or a join orders them, or both hold the same *gate* lock.

use rustc_hash::{FxHashMap, FxHashSet};

use super::history::History;
use super::{Action, Event, Lock, Sign};

/// Cycles can be exponentially many, so the search ends after this many links or signs.
const MAX_STEPS: usize = 200_000;
const MAX_CYCLES: usize = 64;

/// A thread takes the lock `inner` while it holds `outer`.
struct Link {
    outer: Lock,
    inner: Lock,
    acquisitions: [usize; 2],
}

pub(super) fn cycles(events: &[Event], history: &History) -> Vec<Sign> {
    let links = links(events, history);
    let mut by_outer = FxHashMap::<Lock, Vec<usize>>::default();
    for (index, link) in links.iter().enumerate() {
        by_outer.entry(link.outer).or_default().push(index);
    }
    let can_overlap = |a: &Link, b: &Link| {
        let (a, b) = (a.acquisitions[1], b.acquisitions[1]);
        history.are_concurrent(a, b)
            && !history.locks(a).any(|gate| history.locks(b).any(|held| held == gate))
    };

    let (mut signs, mut steps) = (Vec::new(), 0);
    // Each cycle is found from its least link. A path holds links, and how many ways on were tried.
    for first in 0..links.len() {
        let mut path = vec![(first, 0)];
        while let Some((last, tried)) = path.last_mut() {
            steps += 1;
            if steps > MAX_STEPS || signs.len() == MAX_CYCLES {
                return signs;
            }
            let Some(&next) = by_outer.get(&links[*last].inner).and_then(|it| it.get(*tried))
            else {
                path.pop();
                continue;
            };
            *tried += 1;
            if next > first && path.iter().all(|it| can_overlap(&links[it.0], &links[next])) {
                path.push((next, 0));
                if links[next].inner == links[first].outer {
                    signs.push(Sign::LockCycle(
                        path.iter().map(|it| links[it.0].acquisitions).collect(),
                    ));
                    path.pop();
                }
            }
        }
    }
    signs
}

/// Without those that repeat an earlier one in all that matters.
fn links(events: &[Event], history: &History) -> Vec<Link> {
    let mut seen = FxHashSet::default();
    let mut links = Vec::new();
    for (position, event) in events.iter().enumerate() {
        if let Action::Acquire(inner) = event.action
            && seen.insert((
                history.segment(position),
                inner,
                Vec::from_iter(history.locks(position)),
            ))
        {
            let held = history.held(position).iter();
            links.extend(held.map(|&(outer, at)| Link {
                outer,
                inner,
                acquisitions: [at, position],
            }));
        }
    }
    links
}
