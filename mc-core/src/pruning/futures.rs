//! All that an actor may still touch from each point of its code, as far as the search has seen.
//!
//! It starts empty and only grows. Whoever relies on the absence of a conflict is noted, so that a
//! later touch which proves them wrong is noticed.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Point;
use super::touch::{Effects, Ended, Touch};

/// A point with more touches than these conflicts with everything.
const MAX_FUTURE_TOUCHES: usize = 256;
const MAX_NEXT_TOUCHES: usize = 32;

/// With more touches than this at all points together, all conflict with everything.
const MAX_TOUCHES: usize = 2_000_000;

#[derive(Default)]
pub(super) struct Futures {
    numbers: FxHashMap<Point, usize>,
    nodes: Vec<Node>,
    touches: usize,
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
    future: FxHashMap<Touch, Ended>,
    /// The touches of the moves that start here.
    next: Vec<(Touch, Ended)>,
    /// The points that lead here, each with the ends that are waited for on the way.
    sources: Vec<(usize, Ended)>,
    /// The moves that are taken not to conflict with this future, each with its actor's bits.
    reliances: Vec<(Arc<Effects>, Ended)>,
}

impl Futures {
    pub fn add_move(&mut self, from: Point, effects: &Effects) {
        let from = self.number(from);
        for &(touch, ended) in &effects.touches {
            let next = &mut self.nodes[from].next;
            let merged = (if next.len() < MAX_NEXT_TOUCHES { touch } else { Touch::TOTAL }, 0);
            if !next.contains(&(touch, 0)) && !next.contains(&merged) {
                next.push(merged);
                self.changes_to_next += 1;
            }
            self.spread(from, touch, ended);
        }
    }

    /// Says that the future of `to` is part of that of `from`.
    pub fn add_link(&mut self, from: Point, to: Point, ended: Ended) {
        let (from, to) = (self.number(from), self.number(to));
        if self.nodes[to].sources.iter().any(|&(it, known)| it == from && known & !ended == 0) {
            return;
        }
        self.nodes[to].sources.push((from, ended));
        let future: Vec<_> =
            self.nodes[to].future.iter().map(|(&it, &after)| (it, after)).collect();
        for (touch, after) in future {
            self.spread(from, touch, ended | after);
        }
    }

    /// The touches of all the moves that have started at a point.
    pub fn next(&mut self, point: Point) -> &[(Touch, Ended)] {
        let number = self.number(point);
        &self.nodes[number].next
    }

    /// Whether an actor at `point` may come to conflict with a move while the mover, whose bits are
    /// `mover`, stands still. If not, a later proof of the opposite goes to `refuted`.
    pub fn may_conflict(&mut self, effects: &Arc<Effects>, mover: Ended, point: Point) -> bool {
        let number = self.number(point);
        let node = &mut self.nodes[number];
        let conflicts = self.touches > MAX_TOUCHES
            || node.future.iter().any(|(touch, &ended)| conflict(effects, mover, touch, ended));
        let is_known = |it: &(Arc<Effects>, Ended)| Arc::ptr_eq(&it.0, effects) && it.1 == mover;
        if !conflicts && !node.reliances.iter().any(is_known) {
            node.reliances.push((Arc::clone(effects), mover));
        }
        conflicts
    }

    pub fn memory(&self) -> usize {
        self.nodes.len() * 2 * size_of::<Node>() + self.touches * 2 * size_of::<(Touch, Ended)>()
    }

    fn number(&mut self, point: Point) -> usize {
        *self.numbers.entry(point).or_insert_with(|| {
            self.nodes.push(Node { bit: point.bit(), ..Node::default() });
            self.nodes.len() - 1
        })
    }

    /// Adds a touch to the future of a point, and of all that lead there.
    fn spread(&mut self, to: usize, touch: Touch, ended: Ended) {
        let mut pending = vec![(to, touch, ended)];
        while let Some((number, mut touch, mut ended)) = pending.pop() {
            if self.touches > MAX_TOUCHES {
                return;
            }
            let node = &mut self.nodes[number];
            if node.future.len() >= MAX_FUTURE_TOUCHES && !node.future.contains_key(&touch) {
                touch = Touch::TOTAL;
            }
            let is_covered = |by| node.future.get(by).is_some_and(|known| known & !ended == 0);
            if is_covered(&touch) || is_covered(&Touch::TOTAL) {
                continue;
            }
            let known = node.future.entry(touch).or_insert_with(|| {
                self.touches += 1;
                ended
            });
            ended &= *known;
            *known = ended;

            let reliances = node.reliances.len();
            node.reliances.retain(|(effects, mover)| !conflict(effects, *mover, &touch, ended));
            if self.touches > MAX_TOUCHES {
                self.refuted.push(Refutation::MAX);
            } else if node.reliances.len() < reliances {
                self.refuted.push(node.bit);
            }
            pending.extend(node.sources.iter().map(|&(from, first)| (from, touch, first | ended)));
        }
    }
}

/// What comes only after the mover's end cannot come while it stands still.
fn conflict(effects: &Effects, mover: Ended, touch: &Touch, ended: Ended) -> bool {
    mover & ended == 0 && effects.conflicts_with_touch(touch)
}
