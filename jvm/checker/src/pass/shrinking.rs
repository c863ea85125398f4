//! Puts a pass before `mc_core::shrink`: its states, and what counts as the same violation.

use execution::{Move, Site};
use mc_core::shrink::{Edge, Finish, Graph, Outgoing, Route, shrink};
use mc_core::{Actor, Expansion, StateId};
use rustc_hash::FxHashMap;
use vm::StackFrame;

use super::Pass;
use super::expansion::{Arrival, Fault};
use super::findings::Findings;
use crate::guide::Guidance;
use crate::options::Shrinking;

/// The work of 120,000 short transitions.
const BUDGET: u64 = 120_000_000;

/// What a shorter execution must have in common with the one that was found.
#[derive(PartialEq)]
enum Likeness {
    Failure(String, Vec<StackFrame>),
    /// Where the threads wait.
    Deadlock(Vec<StackFrame>),
    Race([Site; 2]),
    Invariant(String),
}

enum Goal<'a> {
    Fault(Likeness),
    AnyOf(&'a [StateId]),
}

struct Shrinker<'a> {
    pass: &'a mut Pass,
    goal: Goal<'a>,
    /// Each fault that is like the goal.
    faults: FxHashMap<(StateId, Finish), Fault>,
}

impl Pass {
    /// The simplest way that can be found to a fault like the one at the end of `path`.
    pub fn route_to_fault(&mut self, path: &[StateId], fault: Fault) -> (Route<Move>, Fault) {
        let (last, finish) = (path[path.len() - 1], finish_of(&fault));
        // Each of many violations gets less.
        let budget = self.shrinking_budget() / (1 + self.findings.faults.len() as u64 / 4);
        self.aside(|pass| {
            let likeness = (budget > 0).then(|| pass.likeness_anew(last, &fault)).flatten();
            let (goal, budget) =
                likeness.map_or((Goal::AnyOf(&[]), 0), |it| (Goal::Fault(it), budget));
            let faults = [((last, finish), fault)].into_iter().collect();
            let mut shrinker = Shrinker { pass, goal, faults };
            let route = shrink(&mut shrinker, path, finish, budget);
            let fault = shrinker.faults.remove(&(route.last, route.finish));
            (route, fault.expect("a route ends at a fault"))
        })
    }

    /// The same for a way to any of some states, one of which ends `path`.
    pub fn route_to_any(&mut self, path: &[StateId], states: &[StateId]) -> Route<Move> {
        let budget = if states.is_empty() { 0 } else { self.shrinking_budget() };
        self.aside(|pass| {
            let mut shrinker =
                Shrinker { pass, goal: Goal::AnyOf(states), faults: FxHashMap::default() };
            shrink(&mut shrinker, path, Finish::Here, budget)
        })
    }

    fn shrinking_budget(&self) -> u64 {
        if self.shrinking == Shrinking::Off { 0 } else { BUDGET }
    }

    /// Runs `work` with findings of its own, so that it sees again the faults that the search has
    /// reported, and takes none away that the search is yet to report.
    fn aside<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let own = Findings { is_aside: true, ..Findings::default() };
        let findings = std::mem::replace(&mut self.findings, own);
        let result = work(self);
        self.findings = findings;
        result
    }

    /// Every expansion of the shrinker is made here. It must leave out no interleaving, and keep
    /// the numbers of the threads. Says whether it covers all threads.
    fn expand_for_shrinking(
        &mut self,
        state: StateId,
        only: Option<Actor>,
        out: &mut Expansion<Fault>,
    ) -> bool {
        self.findings.faults.clear();

        self.restore(state);
        let is_alive = |thread: &usize| {
            self.execution.vm.state.threads.get(*thread).is_some_and(|it| it.is_alive())
        };
        // A halt leaves the moves that came before it, and those are real.
        if let Some(thread) = only.map(usize::from).filter(is_alive)
            && self.step(state, thread, out, &mut Guidance::default()) != Ok(false)
        {
            return false;
        }
        out.clear();
        let _ = self.expand(state, out);
        true
    }

    fn likeness_anew(&mut self, state: StateId, fault: &Fault) -> Option<Likeness> {
        self.expand_for_shrinking(state, None, &mut Expansion::default());
        self.likeness(state, fault)
    }

    /// For a fault of the last expansion.
    fn likeness(&mut self, state: StateId, fault: &Fault) -> Option<Likeness> {
        match fault {
            Fault::Failure(failing) => {
                let Ok(Arrival::Failure(mut chain)) = self.make_move(state, failing) else {
                    return None;
                };
                let mut throwable = chain.swap_remove(0);
                if self.shrinking == Shrinking::AnyNumbers {
                    throwable.description.retain(|character| !character.is_ascii_digit());
                }
                Some(Likeness::Failure(throwable.description, throwable.stack))
            }
            Fault::Deadlock => self.findings.deadlocks().next().cloned().map(Likeness::Deadlock),
            &Fault::Race([(_, one), (_, other)]) => {
                Some(Likeness::Race([one.min(other), one.max(other)]))
            }
            Fault::Invariant(name) => Some(Likeness::Invariant(name.clone())),
            Fault::EndlessTest | Fault::Told(_) => None,
        }
    }
}

impl Graph for Shrinker<'_> {
    type Move = Move;

    fn outgoing(&mut self, state: StateId, only: Option<Actor>) -> Outgoing<Move> {
        if matches!(self.goal, Goal::Fault(Likeness::Race(_))) {
            self.pass.findings.racy_locations.clear();
            self.pass.findings.observations.races.clear();
        }
        let mut expansion = Expansion::default();
        let is_whole = self.pass.expand_for_shrinking(state, only, &mut expansion);
        let edges = expansion.successors.iter().zip(self.pass.moves.drain(..));
        let edges = edges.map(|(it, by)| Edge { actor: it.actor, by, to: it.state }).collect();
        let mut finishes = Vec::new();
        match &self.goal {
            Goal::AnyOf(states) => finishes.extend(states.contains(&state).then_some(Finish::Here)),
            Goal::Fault(wanted) => {
                for fault in expansion.faults {
                    if self.pass.likeness(state, &fault).as_ref() == Some(wanted) {
                        finishes.push(finish_of(&fault));
                        self.faults.insert((state, finish_of(&fault)), fault);
                    }
                }
            }
        }
        Outgoing { edges, enabled: expansion.enabled, finishes, is_whole }
    }

    fn work(&self) -> u64 {
        self.pass.work() + self.pass.execution.vm.running.instructions
    }
}

fn finish_of(fault: &Fault) -> Finish {
    match fault {
        Fault::Failure(failing) => Finish::By(failing.thread),
        _ => Finish::Here,
    }
}
