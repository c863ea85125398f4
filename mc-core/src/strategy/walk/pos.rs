use fastrand::Rng;
use rustc_hash::FxHashMap;

use super::Scheduler;
use crate::{Actor, Successor};

/// Partial-order sampling. Each pending move has a random priority, which is drawn again only when
/// a move that conflicts with it runs. So an actor can stay put while others do unrelated work.
#[derive(Default)]
pub struct Pos {
    priorities: FxHashMap<Actor, u64>,
}

impl Scheduler for Pos {
    const COMPARES_MOVES: bool = true;

    fn begin(&mut self, _: u32, _: &mut Rng) {
        self.priorities.clear();
    }

    fn priority(&mut self, actor: Actor, rng: &mut Rng) -> u64 {
        *self.priorities.entry(actor).or_insert_with(|| rng.u64(..))
    }

    fn moved(&mut self, taken: &Successor, possible: &[Successor], _: bool) {
        for other in possible {
            if other.actor == taken.actor || other.touches.conflicts_with(taken.touches) {
                self.priorities.remove(&other.actor);
            }
        }
    }
}
