use fastrand::Rng;
use rustc_hash::FxHashMap;

use super::{Move, Scheduler};
use crate::model::Actor;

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

    fn moved(&mut self, taken: Move, possible: impl Iterator<Item = Move>, _: bool) {
        for other in possible {
            if other.actor == taken.actor || other.footprint.conflicts_with(taken.footprint) {
                self.priorities.remove(&other.actor);
            }
        }
    }
}
