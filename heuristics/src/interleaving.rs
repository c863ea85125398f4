//! The `interleaving` heuristic.

use mc_core::strategy::{Facts, Heuristic};
use mc_core::{Actor, StateId, Successor};

/// Prefers actors that have not moved lately, so that executions with many switches come first.
///
/// A move costs one for each other move out of its state whose actor has waited longer, and the
/// costs add up along a path. So the search first lets the actors take strict turns, then departs
/// from that once at any point, then twice, and does not get lost near the end of one execution.
pub struct Interleaving {
    history: u16,
    /// By state. `None` for the first.
    arrivals: Vec<Option<Arrival>>,
}

/// The move that first reached a state.
#[derive(Clone, Copy)]
struct Arrival {
    from: StateId,
    actor: Actor,
    /// Of the whole path.
    cost: u32,
}

impl Interleaving {
    /// With a shorter history than there are actors, the later ones would not get a turn.
    pub const DEFAULT_HISTORY: u16 = 64;

    /// Looks back over `history` moves.
    pub fn new(history: u16) -> Self {
        Self { history, arrivals: Vec::new() }
    }

    fn arrival(&self, state: StateId) -> Option<Arrival> {
        *self.arrivals.get(state.0 as usize)?
    }

    /// The indices of the successors, from the one whose actor has waited longest.
    fn by_waiting_time(&self, state: StateId, successors: &[Successor]) -> Vec<usize> {
        let mut order = Vec::from_iter(0..successors.len());
        let mut unseen = order.len();
        let history = std::iter::successors(self.arrival(state), |last| self.arrival(last.from));
        for Arrival { actor, .. } in history.take(self.history.into()) {
            if unseen <= 1 {
                break;
            }
            while let Some(at) =
                order[..unseen].iter().rposition(|&it| successors[it].actor == actor)
            {
                order[at..unseen].rotate_left(1);
                unseen -= 1;
            }
        }
        order
    }
}

impl Default for Interleaving {
    fn default() -> Self {
        Self::new(Self::DEFAULT_HISTORY)
    }
}

impl Heuristic for Interleaving {
    fn begin(&mut self) {
        self.arrivals = Vec::new();
    }

    fn costs(&mut self, parent: &Facts<'_>, successors: &[Successor]) -> impl Iterator<Item = u64> {
        let from = parent.node.state;
        let so_far = self.arrival(from).map_or(0, |arrival| arrival.cost);
        let mut costs = vec![0; successors.len()];
        for (cost, index) in (so_far..).zip(self.by_waiting_time(from, successors)) {
            let Successor { actor, state, .. } = successors[index];
            if self.arrivals.len() <= state.0 as usize {
                self.arrivals.resize(state.0 as usize + 1, None);
            }
            self.arrivals[state.0 as usize] = Some(Arrival { from, actor, cost });
            costs[index] = cost.into();
        }
        costs.into_iter()
    }

    fn memory(&self) -> usize {
        size_of_val(self.arrivals.as_slice())
    }
}
