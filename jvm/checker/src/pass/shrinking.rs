//! Puts a pass before `mc_core::shrink`: its states, and what counts as the same violation.

use execution::{Execution, Move, MoveBudget, Perturbation, Site};
use mc_core::shrink::formula::{Breach, Labelled, Stem, shrink_stem};
use mc_core::shrink::{Edge, Finish, Graph, Outgoing, Route, best_route, retrace, shrink};
use mc_core::{ActiveFormula, Actor, Expansion, Phase, StateId};
use rustc_hash::FxHashMap;
use vm::{StackFrame, ThrowableReport};

use super::Pass;
use super::expansion::{Arrival, Fault};
use super::findings::Findings;
use crate::guide::Guidance;
use crate::options::Shrinking;

/// The work of 120,000 short transitions.
const BUDGET: u64 = 120_000_000;

/// If more threads than these have changed, it is their objects that have moved.
const MAX_SUSPECTS: usize = 8;

/// What a shorter execution must have in common with the one that was found.
#[derive(Clone, PartialEq)]
pub(crate) enum Likeness {
    Failure(String, Vec<StackFrame>),
    /// Where the threads wait.
    Deadlock(Vec<StackFrame>),
    Race([Site; 2]),
    Invariant(String),
    /// Any state from which the execution can never end.
    Livelock,
}

impl Likeness {
    pub fn of_failure(mut throwable: ThrowableReport, shrinking: Shrinking) -> Self {
        if shrinking == Shrinking::AnyNumbers {
            throwable.description.retain(|character| !character.is_ascii_digit());
        }
        Self::Failure(throwable.description, throwable.stack)
    }

    pub fn of_race([one, other]: [Site; 2]) -> Self {
        Self::Race([one.min(other), one.max(other)])
    }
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
    /// The size of the store before any shrinking.
    stored_before: usize,
    /// See [`Labelled::label`].
    label: (Vec<ActiveFormula>, bool),
}

impl Pass {
    /// The moves that lead along a path.
    pub fn route_along(&mut self, path: &[StateId], finish: Finish) -> Route<Move> {
        self.aside(|pass| retrace(&mut Shrinker::new(pass, Goal::AnyOf(&[])), path, finish))
    }

    /// Looks for a simpler way to a fault like the one that ends `route`. If there is one, it
    /// replaces the route, and its fault is returned.
    pub fn shrink_to_fault(&mut self, route: &mut Route<Move>, fault: &Fault) -> Option<Fault> {
        // Each of many violations gets less.
        let budget = self.shrinking_budget() / (1 + self.findings.faults.len() as u64 / 4);
        self.while_shrinking(|pass| {
            let likeness = (budget > 0).then(|| pass.likeness_anew(route.last, fault))??;
            let mut shrinker = Shrinker::new(pass, Goal::Fault(likeness));
            // A route that has only lost its loops ends as before, and that end is not looked at.
            shrink(&mut shrinker, route, budget).then(|| {
                let found = shrinker.faults.remove(&(route.last, route.finish));
                found.unwrap_or_else(|| fault.clone())
            })
        })
    }

    /// The same for a way to any of some states. Says whether it has replaced the route.
    pub fn shrink_to_any(&mut self, route: &mut Route<Move>, states: &[StateId]) -> bool {
        let budget = self.shrinking_budget();
        self.while_shrinking(|pass| {
            shrink(&mut Shrinker::new(pass, Goal::AnyOf(states)), route, budget)
        })
    }

    /// A simpler way than `path` to break the formula of this index, unless shrinking is off.
    pub fn shrink_to_breach(
        &mut self,
        path: &[StateId],
        formula: usize,
        breach: &Breach,
    ) -> Option<Stem<Move>> {
        let budget = Some(self.shrinking_budget()).filter(|&budget| budget > 0)?;
        self.while_shrinking(|pass| {
            let mut shrinker = Shrinker::new(pass, Goal::AnyOf(&[]));
            shrink_stem(&mut shrinker, path, formula, breach, budget)
        })
    }

    /// The best way to such a fault with at most so many preemptions, if the program is small enough
    /// to find it.
    pub fn best_route(
        &mut self,
        likeness: Likeness,
        preemptions: usize,
    ) -> Option<(Route<Move>, Fault)> {
        let (first, budget) = (
            self.initial,
            self.shrinking_budget() / 4 / (1 + self.findings.faults.len() as u64 / 4),
        );
        self.while_shrinking(|pass| {
            let mut shrinker = Shrinker::new(pass, Goal::Fault(likeness));
            let route = best_route(&mut shrinker, first, preemptions, budget)?;
            let fault = shrinker.faults.remove(&(route.last, route.finish))?;
            Some((route, fault))
        })
    }

    /// [`Pass::best_route`], without each perturbation in force that it can do without. Those are
    /// no longer in force afterwards.
    pub fn best_route_with_fewest_needs(
        &mut self,
        likeness: Likeness,
        preemptions: usize,
    ) -> Option<(Route<Move>, Fault)> {
        let choices = self.execution.rules.perturbing.round.perturbations.choices();
        let without =
            choices.iter().filter_map(|it| self.route_without(it, &likeness, preemptions));
        without.last().or_else(|| self.best_route(likeness, preemptions))
    }

    /// A way to such a fault without a perturbation. If there is one, that is no longer in force.
    pub(super) fn route_without(
        &mut self,
        perturbation: Perturbation,
        likeness: &Likeness,
        preemptions: usize,
    ) -> Option<(Route<Move>, Fault)> {
        /// A few more preemptions make a better report than a perturbation does.
        const SPARE_PREEMPTIONS: usize = 2;
        let round = &mut self.execution.rules.perturbing.round;
        let before = round.perturbations;
        round.perturbations = before.without(perturbation);
        let time = std::mem::take(&mut self.time);
        let route = self.best_route(likeness.clone(), preemptions + SPARE_PREEMPTIONS);
        self.time = time;
        if route.is_none() {
            self.execution.rules.perturbing.round.perturbations = before;
        }
        route
    }

    /// That of a fault that the search has found in a state.
    pub(super) fn likeness_of(&mut self, state: StateId, fault: &Fault) -> Option<Likeness> {
        let is_wanted = self.shrinking != Shrinking::Off;
        self.while_shrinking(|pass| is_wanted.then(|| pass.likeness_anew(state, fault))?)
    }

    /// Runs `work` aside, and has the budgets stop its moves. That ends no search.
    fn while_shrinking<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let budget = &mut self.execution.rules.budget;
        (budget.is_enforced, budget.phase) = (true, Phase::Shrinking);
        let result = self.aside(work);
        let budget = &mut self.execution.rules.budget;
        (budget.is_enforced, budget.phase, budget.refusal) = (false, Phase::Searching, None);
        budget.settle();
        result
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
                Some(Likeness::of_failure(chain.swap_remove(0), self.shrinking))
            }
            Fault::Deadlock => self.findings.deadlocks().next().cloned().map(Likeness::Deadlock),
            &Fault::Race(sides) => Some(Likeness::of_race(sides.map(|side| side.1))),
            Fault::Invariant(name) => Some(Likeness::Invariant(name.clone())),
            Fault::Livelock => Some(Likeness::Livelock),
            Fault::Told(_) => None,
        }
    }
}

impl<'a> Shrinker<'a> {
    fn new(pass: &'a mut Pass, goal: Goal<'a>) -> Self {
        let (faults, label) = Default::default();
        Self { stored_before: pass.store.memory(), pass, goal, faults, label }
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
        self.label = (expansion.formulas, expansion.may_end);
        let mut finishes = Vec::new();
        match &self.goal {
            Goal::AnyOf(states) => finishes.extend(states.contains(&state).then_some(Finish::Here)),
            Goal::Fault(Likeness::Livelock) => {
                if self.pass.plainly_never_ends(state) {
                    finishes.push(Finish::Here);
                    self.faults.insert((state, Finish::Here), Fault::Livelock);
                }
            }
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

    fn suspects(&mut self, from: StateId, to: StateId) -> Vec<Actor> {
        let changed = self.pass.store.changed_threads(from, to);
        changed.take(MAX_SUSPECTS).map(|thread| thread as Actor).collect()
    }

    fn is_out_of_budget(&mut self, bytes: usize) -> bool {
        let Pass { execution: Execution { rules, .. }, store, .. } = self.pass;
        let bytes = bytes + store.memory().saturating_sub(self.stored_before);
        rules.budget.settle();
        rules.budget.keep(bytes);
        let lack = |budget: &mut MoveBudget| {
            budget.lack_of_time().or_else(|| budget.meter.as_mut()?.check(bytes))
        };
        rules.budget.enforce(lack).is_err()
    }
}

impl Labelled for Shrinker<'_> {
    fn label(&self) -> (&[ActiveFormula], bool) {
        (&self.label.0, self.label.1)
    }
}

pub(super) fn finish_of(fault: &Fault) -> Finish {
    match fault {
        Fault::Failure(failing) => Finish::By(failing.thread),
        _ => Finish::Here,
    }
}
