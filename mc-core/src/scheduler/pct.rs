use fastrand::Rng;
use rustc_hash::FxHashMap;

use super::{Move, Scheduler};
use crate::model::Actor;

/// Random priorities lie above this, and lowered ones below.
const MIDDLE: u64 = 1 << 63;

/// Probabilistic concurrency testing. Each actor has a random priority, and at a few random steps
/// the one that moves drops below all others.
///
/// With `n` actors and `k` steps, a walk finds a fault that needs `d` orderings with a probability
/// of at least `1 / (n * k^(d-1))`.
pub struct Pct {
    depth: u16,
    priorities: FxHashMap<Actor, u64>,
    lowest: u64,
    change_points: Vec<u32>,
    step: u32,
}

impl Pct {
    /// For faults that need up to `depth` orderings.
    pub fn new(depth: u16) -> Self {
        Self {
            depth,
            priorities: FxHashMap::default(),
            lowest: MIDDLE,
            change_points: Vec::new(),
            step: 0,
        }
    }
}

impl Scheduler for Pct {
    fn begin(&mut self, steps: u32, rng: &mut Rng) {
        self.priorities.clear();
        (self.lowest, self.step) = (MIDDLE, 0);
        self.change_points = (1..self.depth).map(|_| rng.u32(1..=steps)).collect();
    }

    fn priority(&mut self, actor: Actor, rng: &mut Rng) -> u64 {
        *self.priorities.entry(actor).or_insert_with(|| rng.u64(MIDDLE..))
    }

    fn moved(&mut self, taken: Move, _: impl Iterator<Item = Move>, is_circling: bool) {
        self.step += 1;
        // An actor that spins would otherwise keep out the one that it waits for.
        if is_circling || self.change_points.contains(&self.step) {
            self.lowest -= 1;
            self.priorities.insert(taken.actor, self.lowest);
        }
    }
}
