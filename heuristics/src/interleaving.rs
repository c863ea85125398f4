use mc_core::strategy::{Facts, Heuristic};
use mc_core::{Actor, StateId, Successor};

/// Prefers actors that have not moved lately, so that executions with many switches come first.
///
/// A move costs the sum over its actor's moves in the history: 1 for the oldest that the history
/// can hold, and one more for each step nearer. Only the excess over the cheapest move out of the
/// same state counts, or short histories would always win and the search would go breadth first.
pub struct Interleaving {
    history: u16,
    /// By state: the move that first reached it. `None` for the first state.
    arrivals: Vec<Option<(StateId, Actor)>>,
    /// By actor: the cost of a move from the state at hand.
    penalties: Vec<u64>,
}

impl Interleaving {
    /// With a shorter history than there are actors, the later ones would not get a turn.
    pub const DEFAULT_HISTORY: u16 = 64;

    /// Looks back over `history` moves.
    pub fn new(history: u16) -> Self {
        Self { history, arrivals: Vec::new(), penalties: Vec::new() }
    }

    fn weigh_history(&mut self, mut state: StateId) {
        self.penalties.fill(0);
        for weight in (1..=self.history).rev() {
            let Some(&Some((parent, actor))) = self.arrivals.get(state.0 as usize) else { break };
            *slot(&mut self.penalties, actor.into()) += u64::from(weight);
            state = parent;
        }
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
        if !successors.is_empty() {
            self.weigh_history(parent.node.state);
        }
        for &Successor { actor, state, .. } in successors {
            *slot(&mut self.arrivals, state.0 as usize) = Some((parent.node.state, actor));
        }
        let mut penalty = |it: &Successor| *slot(&mut self.penalties, it.actor.into());
        let least = successors.iter().map(&mut penalty).min().unwrap_or(0);
        successors.iter().map(move |successor| penalty(successor) - least)
    }

    fn memory(&self) -> usize {
        size_of_val(self.arrivals.as_slice())
    }
}

fn slot<T: Clone + Default>(values: &mut Vec<T>, index: usize) -> &mut T {
    if index >= values.len() {
        values.resize(index + 1, T::default());
    }
    &mut values[index]
}
