//! Finds the states from which a test can never return.
//!
//! A test differs from a program in how it ends. Once it has returned, threads that wait for good
//! are no deadlock. Until then, such a state is a livelock.

use explain::{Limit, Violation};
use mc_core::{Edge, Expansion, Halt, InBottom, StateId};
use rustc_hash::FxHashMap;

use super::expansion::Fault;
use super::findings::Claim;
use super::side_search::SideSearch;
use super::{Pass, halt_at};

/// How many states the search for a test that cannot end may walk at a time.
const WALK_LIMIT: usize = 1_000_000;

impl Pass {
    /// Adds a fault if the test can never end from a state that has just been expanded.
    pub fn check_test_can_end(
        &mut self,
        state: StateId,
        out: &mut Expansion<Fault>,
        is_pruned: bool,
    ) -> Result<(), Halt> {
        // Every cycle has an edge to an id that is not higher, and most new edges lead higher.
        // Pruning may drop that edge, but the state with the highest id has no other.
        let mut go_back = out.successors.iter().map(|successor| successor.state <= state);
        let may_close_cycle = match is_pruned {
            true => (!out.enabled.is_empty() || go_back.len() > 0) && go_back.all(|it| it),
            false => go_back.any(|it| it),
        };
        if self.execution.rules.test.is_none() || !may_close_cycle || self.findings.has_endless_test
        {
            return Ok(());
        }
        let mut components = std::mem::take(&mut self.time.endless);
        let mut known = FxHashMap::<StateId, Vec<Edge>>::default();
        let (limit, mut walk) = (self.states_of_a_walk(WALK_LIMIT), SideSearch::default());
        let trapped = self.within_budget(|pass| {
            components.component(state, limit, &mut |from, position| {
                let edges = known.entry(from).or_insert_with(|| pass.edges_of_test(from));
                let edge = edges.get(position).copied();
                // This also halts if a budget has cut those edges short.
                walk.heed_budget(pass, known.len()).map(|()| edge)
            })
        });
        self.time.endless = components;
        match trapped? {
            InBottom::No => {}
            InBottom::Undecided => {
                let reason = self.execution.rules.budget.limits().check_states(limit as u64 + 1);
                return Err(reason.map_or_else(|| halt_at(Limit::TestEnding), Halt::Incomplete));
            }
            // A write that the search has not yet learnt of may be what ends the cycle.
            InBottom::Yes { .. } if !self.execution.rules.assumptions.pending.is_empty() => {
                return Err(Halt::Restart);
            }
            // So may a deadline that was not let pass.
            InBottom::Yes { .. } if self.time.has_doubt => {}
            InBottom::Yes { .. } => {
                self.findings.has_endless_test = true;
                out.faults
                    .extend(self.findings.claim(Claim::EndlessTest).then_some(Fault::EndlessTest));
            }
        }
        Ok(())
    }

    /// Extends a path that ends in a bottom component until it goes round, moving each thread in turn.
    pub fn explain_endless_test(&mut self, path: &[StateId]) -> Violation {
        let (mut states, mut hops) = (path.to_vec(), Vec::new());
        let (mut seen, mut last_actor) = (FxHashMap::default(), None);
        loop {
            let state = states[states.len() - 1];
            if let Some(entry) = seen.insert((state, last_actor), hops.len()) {
                return self.explain_cycle(&states[..path.len() + entry], &hops[entry..]);
            }
            let successors = self.successors(state);
            let next = successors.iter().position(|it| Some(it.actor) > last_actor).unwrap_or(0);
            last_actor = Some(successors[next].actor);
            states.push(successors[next].state);
            hops.push(next);
        }
    }

    fn edges_of_test(&mut self, from: StateId) -> Vec<Edge> {
        self.restore(from);
        if self.execution.has_test_ended()
            || self.execution.rules.is_other_test_running(&self.execution.vm)
        {
            return vec![Edge::Exit];
        }
        let Expansion { successors, transitions, .. } = self.expand_quietly(from);
        if transitions as usize > successors.len() {
            return vec![Edge::Exit];
        }
        successors.iter().map(|it| Edge::To { state: it.state, marked: false }).collect()
    }
}
