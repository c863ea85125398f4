//! Remembers who runs solo in the state that moves are being made from.

use execution::{Move, Perturbations};
use mc_core::StateId;

use super::Pass;

#[derive(Clone, Copy)]
pub(super) struct Soloist {
    state: StateId,
    /// Shrinking follows states again under fewer.
    perturbations: Perturbations,
    pub thread: Option<usize>,
}

impl Soloist {
    pub fn makes(self, chosen: &Move) -> bool {
        self.thread == Some(chosen.thread.into()) && chosen.start.is_run() && !chosen.is_polling
    }
}

impl Pass {
    #[inline]
    pub(super) fn soloist_of(&mut self, state: StateId) -> Soloist {
        let perturbations = self.execution.rules.perturbing.round.perturbations;
        match self.soloist {
            Some(known) if (known.state, known.perturbations) == (state, perturbations) => known,
            _ => {
                let thread = self.execution.find_soloist(&mut self.store, state);
                *self.soloist.insert(Soloist { state, perturbations, thread })
            }
        }
    }
}
