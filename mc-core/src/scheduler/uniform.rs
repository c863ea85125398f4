use fastrand::Rng;

use super::Scheduler;
use crate::model::Actor;

/// Every actor that can move is as likely as any other.
pub struct Uniform;

impl Scheduler for Uniform {
    fn priority(&mut self, _: Actor, rng: &mut Rng) -> u64 {
        rng.u64(..)
    }
}
