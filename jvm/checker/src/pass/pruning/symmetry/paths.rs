//! Turns a path through canonical states into one that real threads take.

use mc_core::{Expansion, StateId};

use super::marker::Marker;
use super::rearranging::Arrangement;
use crate::guide::Guidance;
use crate::pass::Pass;

impl Pass {
    /// A path with no canonical state. It ends in the same state as `path`, but for the marker.
    pub fn realize(&mut self, path: &[StateId]) -> Vec<StateId> {
        let mut real = Vec::new();
        // Backwards, with how the later states have been arranged since they were canonicalised.
        let mut later: Option<Arrangement> = None;
        for (position, &state) in path.iter().enumerate().rev() {
            self.restore(state);
            if !self.load_symmetry() {
                later = None;
                real.push(state);
                continue;
            }
            let mut arrangement = self.pruning.symmetry.marker.unchanged();
            if let Some(&next) = path.get(position + 1) {
                let (hop, is_move) = self.arrangement_between(state, next);
                arrangement = match later {
                    Some(rest) => rest.iter().map(|&it| hop[usize::from(it)]).collect(),
                    None => hop,
                };
                if !is_move {
                    real.pop();
                }
            }
            self.restore(state);
            self.pruning.symmetry.marker.rearrange(
                &mut self.execution.vm,
                &self.store,
                &arrangement,
            );
            Marker::remove(&mut self.execution.vm);
            real.push(self.store.save(&self.execution.vm));
            later = Some(arrangement);
            self.unload_symmetry();
        }
        real.reverse();
        real
    }

    /// How the threads change places on a hop out of a canonical state, and whether a thread moves.
    fn arrangement_between(&mut self, state: StateId, next: StateId) -> (Arrangement, bool) {
        if let Some((_, arrangement)) = self.split(state).into_iter().find(|it| it.0 == next) {
            return (arrangement, false);
        }
        let mut out = Expansion::default();
        (self.findings.is_paused, self.pruning.is_looking_ahead) = (true, true);
        // A halt came after the successors that a path can hold, or the search would have none.
        let _ = self.begin_expansion(state, &mut out).and_then(|()| {
            self.look_ahead(state, Default::default(), &mut out, &mut Guidance::default())
        });
        (self.findings.is_paused, self.pruning.is_looking_ahead) = (false, false);
        let position = out.successors.iter().position(|it| it.state == next);
        (
            self.pruning.symmetry.arrangements.swap_remove(position.expect("an expansion repeats")),
            true,
        )
    }
}
