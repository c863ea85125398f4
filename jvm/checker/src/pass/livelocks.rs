//! Finds the states from which a test can never return, or a program can never end.
//!
//! Such a state is a livelock, unless the test has returned, or the program ends on no schedule. The
//! side search for one is dear. So a program's search keeps its edges, and only the few states
//! that those leave in doubt are looked at. If one is a livelock, the next pass finds the way there.

use execution::{Move, Refinement, Start};
use explain::Limit;
use mc_core::{Edge, Expansion, Halt, InBottom, StateId, Suspects};
use rustc_hash::FxHashMap;

use super::expansion::Fault;
use super::side_search::SideSearch;
use super::{Pass, halt_at};

/// How many states the search for a livelock may walk at a time.
const WALK_LIMIT: usize = 1_000_000;

/// The same where only a time limit raises the question: at first, and once it has stayed open.
const WALKS_UNDER_LIMIT: [usize; 2] = [20_000, SHORT_WALK];
const SHORT_WALK: usize = 200;

/// A way into a cycle and round it.
#[derive(Default)]
pub struct Round {
    /// Each with the state that it leaves.
    pub moves: Vec<(StateId, Move)>,
    /// The position of the cycle's first move.
    pub entry: usize,
}

impl Pass {
    /// Adds a fault if the execution can never end from a state that has just been expanded.
    pub fn check_can_end(
        &mut self,
        state: StateId,
        out: &mut Expansion<Fault>,
        is_pruned: bool,
        is_breadth_first: bool,
    ) -> Result<(), Halt> {
        let may_end = out.may_end && self.unsure_exits == 0;
        let successors = out.successors.iter().filter(|it| !it.is_unsure);
        if self.execution.rules.test.is_none() && !self.execution.rules.assumptions.may_hang {
            // Pruning has left the moves as they were, so they fit the successors only by thread.
            let has =
                |actor, kind| self.moves.iter().any(|it| it.thread == actor && is_sure(it) == kind);
            let is_unsure = |actor| has(actor, false) && !has(actor, true);
            let sure = successors.filter(|it| !is_unsure(it.actor)).map(|it| it.state);
            let has_doubled = self.walked.add(state, sure, may_end, is_breadth_first);
            return if has_doubled { self.look_for_livelock(false) } else { Ok(()) };
        }
        // Every cycle has an edge to an id that is not higher, and most new edges lead higher.
        // Pruning may drop that edge, but the state with the highest id has no other.
        let mut go_back = successors.map(|successor| successor.state <= state);
        let may_close_cycle = match is_pruned {
            true => (!out.enabled.is_empty() || !out.successors.is_empty()) && go_back.all(|it| it),
            false => go_back.any(|it| it),
        };
        if may_end || self.findings.has_livelock {
            return Ok(());
        }
        let limit = match may_close_cycle {
            true => WALK_LIMIT,
            false if self.is_limit_running_on(state) => {
                WALKS_UNDER_LIMIT[usize::from(self.time.has_open_question)]
            }
            false => return Ok(()),
        };
        let limit = self.states_of_a_walk(limit);
        match self.is_endless(state, limit)? {
            InBottom::No => {}
            // The limit will end the test all the same.
            InBottom::Undecided if !may_close_cycle => self.time.has_open_question = true,
            InBottom::Undecided => {
                let reason = self.execution.rules.budget.limits().check_states(limit as u64 + 1);
                return Err(reason.map_or_else(|| halt_at(Limit::Ending), Halt::Incomplete));
            }
            // A write that the search has not yet learnt of may be what ends the cycle.
            InBottom::Yes { .. } if !self.execution.rules.assumptions.pending.is_empty() => {
                return Err(Halt::Restart);
            }
            // So may a deadline that was not let pass.
            InBottom::Yes { .. } if self.time.has_doubt => {}
            InBottom::Yes { .. } if self.accepts_hang(state) => {}
            InBottom::Yes { .. } => {
                out.faults.extend(self.findings.is_new_livelock().then_some(Fault::Livelock));
            }
        }
        Ok(())
    }

    /// Whether it is an outcome that the test accepts if it can never end from this state.
    fn accepts_hang(&mut self, state: StateId) -> bool {
        self.restore(state);
        self.execution.rules.accepts_hang(&self.execution.vm)
    }

    /// For the state that has just been expanded.
    fn is_limit_running_on(&mut self, state: StateId) -> bool {
        self.moves.iter().any(|it| matches!(it.start, Start::Expire | Start::Spin)) && {
            self.restore(state);
            self.execution.rules.is_limit_running_on(&self.execution.vm)
        }
    }

    /// The same state without a test's running time limits, which would keep it from coming back.
    fn without_limits(&mut self, state: StateId) -> StateId {
        self.restore(state);
        match self.execution.checking().forget_limits() {
            true => self.store.save(&self.execution.vm),
            false => state,
        }
    }

    /// In the edges of a program's search so far, which may be all.
    pub fn look_for_livelock(&mut self, is_whole: bool) -> Result<(), Halt> {
        let suspects = self.findings.has_ended.then(|| self.walked.suspects(is_whole)).flatten();
        let Some(Suspects { states, can_end, may_lead_on }) = suspects else { return Ok(()) };
        self.time.endless.rule_out(&can_end);
        let limit = self.states_of_a_walk(WALK_LIMIT);
        for state in states {
            match self.is_endless(state, limit)? {
                InBottom::No => continue,
                // The search itself will go there, and the last look will ask again.
                InBottom::Undecided if may_lead_on => {}
                _ => self.execution.rules.assumptions.refine(Refinement::Hang),
            }
            break;
        }
        Ok(())
    }

    /// Whether it is a livelock if the execution can never end from the state that it is in.
    pub fn must_end(&self) -> bool {
        match self.execution.rules.test {
            Some(_) => !self.execution.has_test_ended(),
            None => self.findings.has_ended,
        }
    }

    /// Whether the execution is sure never to end from a state.
    pub fn can_never_end(&mut self, state: StateId) -> Result<bool, Halt> {
        let (limit, _) = self.time.limits(WALK_LIMIT, u64::MAX);
        self.is_surely_endless(state, limit)
    }

    /// [`Pass::can_never_end`] for the shrinker, which may pass over a state that is hard to decide.
    pub(super) fn plainly_never_ends(&mut self, state: StateId) -> bool {
        let was_enforced = self.execution.rules.budget.is_enforced;
        let is_endless = self.is_surely_endless(state, SHORT_WALK) == Ok(true);
        self.execution.rules.budget.is_enforced = was_enforced;
        is_endless
    }

    fn is_surely_endless(&mut self, state: StateId, limit: usize) -> Result<bool, Halt> {
        let is_endless = matches!(self.is_endless(state, limit)?, InBottom::Yes { .. });
        Ok(is_endless
            && self.execution.rules.assumptions.pending.is_empty()
            && !self.time.has_doubt)
    }

    /// Goes on from a state of a bottom component until it has gone round, moving each thread in turn.
    pub fn round_from(&mut self, state: StateId) -> Round {
        let mut state = self.without_limits(state);
        let (mut round, mut seen, mut last_actor) = (Round::default(), FxHashMap::default(), None);
        loop {
            if let Some(entry) = seen.insert((state, last_actor), round.moves.len()) {
                return Round { entry, ..round };
            }
            let successors = self.successors(state);
            let mut sure = (0..successors.len())
                .filter(|&it| is_sure(&self.moves[it]) && !successors[it].is_unsure);
            let first = sure.clone().next().unwrap_or(0);
            let next = sure.find(|&it| Some(successors[it].actor) > last_actor).unwrap_or(first);
            round.moves.push((state, self.moves[next].clone()));
            (state, last_actor) = (successors[next].state, Some(successors[next].actor));
        }
    }

    fn is_endless(&mut self, state: StateId, limit: usize) -> Result<InBottom, Halt> {
        let state = self.without_limits(state);
        let mut components = std::mem::take(&mut self.time.endless);
        let (mut known, mut walk) =
            (FxHashMap::<StateId, Vec<Edge>>::default(), SideSearch::default());
        // Each transition of a thread that counts for ever is a long one, and a sampler must go on.
        let end = self.instructions().saturating_add(self.time.limits(limit, u64::MAX).1);
        let trapped = self.within_budget(|pass| {
            components.component(state, limit, &mut |from, position| {
                if pass.instructions() > end && !known.contains_key(&from) {
                    return Ok(Some(Edge::Exit));
                }
                let edges = known.entry(from).or_insert_with(|| pass.edges_to_end(from));
                let edge = edges.get(position).copied();
                // This also halts if a budget has cut those edges short.
                walk.heed_budget(pass, known.len()).map(|()| edge)
            })
        });
        self.time.endless = components;
        trapped
    }

    fn edges_to_end(&mut self, from: StateId) -> Vec<Edge> {
        self.restore(from);
        if self.execution.has_test_ended()
            || self.execution.rules.is_other_test_running(&self.execution.vm)
        {
            return vec![Edge::Exit];
        }
        let Expansion { successors, transitions, serves_request, .. } = self.expand_quietly(from);
        if (transitions - self.unsure_exits) as usize > successors.len() || serves_request {
            return vec![Edge::Exit];
        }
        let sure = successors.iter().zip(&self.moves).filter(|it| is_sure(it.1) && !it.0.is_unsure);
        sure.map(|(it, _)| Edge::To { state: it.state, marked: false }).collect()
    }
}

/// A stall or a wake-up for no reason need never come, so it is no way out of a livelock.
fn is_sure(chosen: &Move) -> bool {
    !chosen.start.is_perturbation()
}
