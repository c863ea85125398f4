//! All that an actor may still access from each point of its code, as far as the search has seen.
//!
//! It starts empty and only grows. Whoever relies on the absence of a conflict is noted, so that a
//! later access which proves them wrong is noticed.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::ProgramPoint;
use super::access::{Access, Ended, Footprint};

/// A point with more accesses than these conflicts with everything.
const MAX_FUTURE_ACCESSES: usize = 256;
const MAX_NEXT_ACCESSES: usize = 32;

/// With more accesses than this at all points together, all conflict with everything.
const MAX_ACCESSES: usize = 2_000_000;

#[derive(Default)]
pub(super) struct Futures {
    numbers: FxHashMap<ProgramPoint, usize>,
    nodes: Vec<Node>,
    accesses: usize,
    /// The points at which a conflict has turned up that somebody had ruled out, in order.
    pub refuted: Vec<Refutation>,
    /// Counts the changes to what [`Futures::next`] gives.
    pub changes_to_next: u32,
}

/// A set of points, each hashed to one bit.
pub(super) type Refutation = u32;

#[derive(Default)]
struct Node {
    bit: Refutation,
    /// Each with the ends that come before it on every way there.
    future: FxHashMap<Access, Ended>,
    /// The accesses of the moves that start here.
    next: Vec<(Access, Ended)>,
    /// The points that lead here, each with the ends that are waited for on the way.
    sources: Vec<(usize, Ended)>,
    /// The moves that are taken not to conflict with this future, each with its actor's bits.
    reliances: Vec<(Arc<Footprint>, Ended)>,
}

impl Futures {
    pub fn add_move(&mut self, from: ProgramPoint, footprint: &Footprint, may_sleep: bool) {
        let from = self.number(from);
        for &(access, ended) in &footprint.accesses {
            let next = &mut self.nodes[from].next;
            let merged = (if next.len() < MAX_NEXT_ACCESSES { access } else { Access::TOTAL }, 0);
            if may_sleep && !next.contains(&(access, 0)) && !next.contains(&merged) {
                next.push(merged);
                self.changes_to_next += 1;
            }
            self.spread(from, access, ended);
        }
    }

    /// Says that the future of `to` is part of that of `from`.
    pub fn add_link(&mut self, from: ProgramPoint, to: ProgramPoint, ended: Ended) {
        let (from, to) = (self.number(from), self.number(to));
        if self.nodes[to].sources.iter().any(|&(it, known)| it == from && known & !ended == 0) {
            return;
        }
        self.nodes[to].sources.push((from, ended));
        let future: Vec<_> =
            self.nodes[to].future.iter().map(|(&it, &after)| (it, after)).collect();
        for (access, after) in future {
            self.spread(from, access, ended | after);
        }
    }

    /// The accesses of all the moves that have started at a point.
    pub fn next(&mut self, point: ProgramPoint) -> &[(Access, Ended)] {
        let number = self.number(point);
        &self.nodes[number].next
    }

    /// Whether an actor at `point` may come to conflict with a move while the mover, whose bits are
    /// `mover`, stands still. If not, a later proof of the opposite goes to `refuted`.
    pub fn may_conflict(
        &mut self,
        footprint: &Arc<Footprint>,
        mover: Ended,
        point: ProgramPoint,
    ) -> bool {
        let number = self.number(point);
        let node = &mut self.nodes[number];
        let conflicts = self.accesses > MAX_ACCESSES
            || node.future.iter().any(|(access, &ended)| conflict(footprint, mover, access, ended));
        let is_known =
            |it: &(Arc<Footprint>, Ended)| Arc::ptr_eq(&it.0, footprint) && it.1 == mover;
        if !conflicts && !node.reliances.iter().any(is_known) {
            node.reliances.push((Arc::clone(footprint), mover));
        }
        conflicts
    }

    pub fn memory(&self) -> usize {
        self.nodes.len() * 2 * size_of::<Node>() + self.accesses * 2 * size_of::<(Access, Ended)>()
    }

    fn number(&mut self, point: ProgramPoint) -> usize {
        *self.numbers.entry(point).or_insert_with(|| {
            self.nodes.push(Node { bit: point.bit(), ..Node::default() });
            self.nodes.len() - 1
        })
    }

    /// Adds an access to the future of a point, and of all that lead there.
    fn spread(&mut self, to: usize, access: Access, ended: Ended) {
        let mut pending = vec![(to, access, ended)];
        while let Some((number, mut access, mut ended)) = pending.pop() {
            if self.accesses > MAX_ACCESSES {
                return;
            }
            let node = &mut self.nodes[number];
            if node.future.len() >= MAX_FUTURE_ACCESSES && !node.future.contains_key(&access) {
                access = Access::TOTAL;
            }
            let is_covered = |by| node.future.get(by).is_some_and(|known| known & !ended == 0);
            if is_covered(&access) || is_covered(&Access::TOTAL) {
                continue;
            }
            let known = node.future.entry(access).or_insert_with(|| {
                self.accesses += 1;
                ended
            });
            ended &= *known;
            *known = ended;

            let reliances = node.reliances.len();
            node.reliances
                .retain(|(footprint, mover)| !conflict(footprint, *mover, &access, ended));
            if self.accesses > MAX_ACCESSES {
                self.refuted.push(Refutation::MAX);
            } else if node.reliances.len() < reliances {
                self.refuted.push(node.bit);
            }
            pending.extend(node.sources.iter().map(|&(from, first)| (from, access, first | ended)));
        }
    }
}

/// What comes only after the mover's end cannot come while it stands still.
fn conflict(footprint: &Footprint, mover: Ended, access: &Access, ended: Ended) -> bool {
    mover & ended == 0 && footprint.conflicts_with_access(access)
}
