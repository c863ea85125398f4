//! Estimates how promising a state is, for the heuristic searches.

use mc_core::{Guide, StateId, Successor};

use crate::Vm;

/// What the search has asked to be told. It outlasts the passes.
#[derive(Default)]
pub(crate) struct Guidance {
    pub guide: Guide,
    pub notes_touches: bool,
}

impl Guidance {
    /// For a VM that has just moved out of the state `_from` in so many instructions.
    pub fn assess(&mut self, _vm: &mut Vm, _from: StateId, instructions: u64, to: &mut Successor) {
        if matches!(self.guide, Guide::Distance | Guide::ContextDistance) {
            to.cost = instructions.clamp(1, u32::MAX.into()) as u32;
        }
    }
}
