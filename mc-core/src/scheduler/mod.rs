//! Random schedulers, which decide who moves next in one execution.
//!
//! They see actors and footprints, and no state, so they serve any driver that runs executions.

mod pct;
mod pos;
mod uniform;

use fastrand::Rng;

pub use pct::Pct;
pub use pos::Pos;
pub use uniform::Uniform;

use crate::model::{Actor, FootprintMask};

/// Of the actors that can move, the one with the highest priority does.
pub trait Scheduler: Send {
    /// Whether `moved` must be given every move that was possible, with its footprint.
    const COMPARES_MOVES: bool = false;

    /// An execution begins, which will take about this many steps.
    fn begin(&mut self, _steps: u32, _rng: &mut Rng) {}

    /// Asked once for each actor at each step.
    fn priority(&mut self, actor: Actor, rng: &mut Rng) -> u64;

    /// `is_circling` says that the execution has been in the new state before.
    fn moved(&mut self, _taken: Move, _possible: impl Iterator<Item = Move>, _is_circling: bool) {}
}

/// What a scheduler knows of a transition.
#[derive(Clone, Copy, Debug)]
pub struct Move {
    pub actor: Actor,
    pub footprint: FootprintMask,
}
