//! Turns a path of states into a schedule, and explains it by replaying that.

use execution::{Course, Execution, Move, Perturbations, Start};
use explain::{Explainer, Replayed, Violation};
use mc_core::shrink::formula::{Breach, Stem};
use mc_core::shrink::{Finish, Route};
use mc_core::{Expansion, LtlCounterexample, StateId, Successor, Suffix};
use trace::{Ending, Recorder, Schedule};

use super::expansion::{Arrival, Fault};
use super::shrinking::finish_of;
use super::{Pass, Round};

/// A move, the state that it leaves, and how far it is to go.
type Hop = (StateId, Move, Course);

impl Pass {
    /// The fault is known not to come about without the perturbations `needed`.
    pub fn explain(&mut self, path: &[StateId], fault: Fault, needed: Perturbations) -> Violation {
        let mut fault = match fault {
            Fault::Told(violation) => return *violation,
            fault => fault,
        };
        let mut route = self.route_along(path, finish_of(&fault));
        let mut schedule = self.schedule_to_fault(&route, &fault);
        self.secure(&schedule);
        if let Some(simpler) = self.shrink_to_fault(&mut route, &fault) {
            fault = simpler;
            schedule = self.schedule_to_fault(&route, &fault);
        }
        let (round, needs) = {
            let perturbing = &self.execution.rules.perturbing;
            (perturbing.round, perturbing.needs.perturbations.choices())
        };
        if !(needs - needed).is_empty()
            && let Some(likeness) = self.likeness_of(route.last, &fault)
        {
            self.execution.rules.perturbing.round.perturbations =
                round.perturbations - (round.perturbations.choices() - needs);
            for perturbation in (needs - needed).iter() {
                let preemptions = route.preemptions.len();
                if let Some((route, fault)) =
                    self.route_without(perturbation, &likeness, preemptions)
                {
                    schedule = self.schedule_to_fault(&route, &fault);
                }
            }
            self.execution.rules.perturbing.round = round;
        }
        drop(route);
        self.explain_schedule(schedule)
    }

    /// Hands over the schedule of a violation that has just been found, so that nothing which
    /// happens later can lose it.
    pub fn secure(&self, schedule: &Schedule) {
        if let Some(on_violation) = &self.on_violation {
            on_violation(schedule);
        }
    }

    pub fn schedule_to_fault(&mut self, route: &Route<Move>, fault: &Fault) -> Schedule {
        let mut property = None;
        let (ending, final_hops) = match fault {
            Fault::Failure(failing) => {
                (Ending::Failure, vec![(route.last, failing.clone(), Course::Free)])
            }
            Fault::Race(sides) => {
                let approach = |(thread, site): (u16, _)| {
                    (route.last, Move::new(thread.into(), Start::Run), Course::UpTo(site))
                };
                (Ending::Race(sides.map(|side| side.0)), sides.map(approach).into())
            }
            Fault::Invariant(name) => {
                property = Some(name.clone());
                (Ending::Property, Vec::new())
            }
            Fault::Livelock => {
                let Round { moves, entry } = self.round_from(route.last);
                let hops = moves.into_iter().map(|(from, chosen)| (from, chosen, Course::Free));
                (Ending::Cycle(route.hops.len() + entry), hops.collect())
            }
            _ => (Ending::Deadlock, Vec::new()),
        };
        let mut schedule = self.schedule_of(route, final_hops, ending);
        schedule.property = property;
        schedule
    }

    /// Only the way into the cycle is shrunk, since a change to the cycle could make it unfair.
    pub fn explain_cycle(&mut self, stem: &[StateId], cycle: &[usize]) -> Violation {
        let (mut hops, _) = self.hops_from(*stem.last().expect("a stem has a state"), cycle);
        let states: Vec<StateId> = hops.iter().map(|hop| hop.0).collect();
        let mut route = self.route_along(stem, Finish::Here);
        let mut schedule = self.schedule_of(&route, hops.clone(), Ending::Cycle(route.hops.len()));
        self.secure(&schedule);
        if self.shrink_to_any(&mut route, &states) {
            hops.rotate_left(states.iter().take_while(|&&state| state != route.last).count());
            schedule = self.schedule_of(&route, hops, Ending::Cycle(route.hops.len()));
        }
        self.explain_schedule(schedule)
    }

    /// As with a livelock, only the way into a cycle is shrunk.
    pub fn explain_ltl(&mut self, lasso: LtlCounterexample) -> Violation {
        let LtlCounterexample { stem, formula, suffix, run } = lasso;
        let (hops, last) = self.hops_from(self.initial, &stem);
        let path: Vec<StateId> = hops.iter().map(|hop| hop.0).chain([last]).collect();
        let (mut cycle, breach) = match suffix {
            Suffix::Any => (Vec::new(), Breach::Any),
            Suffix::End => (Vec::new(), Breach::End),
            Suffix::Cycle(cycle) => {
                let hops = self.hops_from(last, &cycle).0;
                let states = hops.iter().map(|hop| hop.0).zip(run).collect();
                (hops, Breach::Cycle(states))
            }
        };
        let route = self.route_along(&path, Finish::Here);
        let mut schedule = self.schedule_to_breach(&route, formula, &breach, &cycle);
        self.secure(&schedule);
        if let Some(Stem { route, entry }) = self.shrink_to_breach(&path, formula, &breach) {
            cycle.rotate_left(entry);
            schedule = self.schedule_to_breach(&route, formula, &breach, &cycle);
        }
        self.explain_schedule(schedule)
    }

    fn schedule_to_breach(
        &mut self,
        route: &Route<Move>,
        formula: usize,
        breach: &Breach,
        cycle: &[Hop],
    ) -> Schedule {
        let (final_hops, ending) = match breach {
            Breach::Any => (Vec::new(), Ending::Property),
            Breach::End => {
                self.expand_again(route.last);
                let last = self.last_move.take().map(|chosen| (route.last, chosen, Course::Free));
                (Vec::from_iter(last), Ending::Property)
            }
            Breach::Cycle(_) => (cycle.to_vec(), Ending::Cycle(route.hops.len())),
        };
        let property = Some(self.formula_in(route.last, formula));
        let mut schedule = self.schedule_of(route, final_hops, ending);
        schedule.property = property;
        schedule
    }

    /// Follows successors by their indexes, and says where that leads.
    fn hops_from(&mut self, mut state: StateId, positions: &[usize]) -> (Vec<Hop>, StateId) {
        let mut hops = Vec::new();
        for &position in positions {
            let next = self.successors(state)[position].state;
            hops.push((state, self.moves[position].clone(), Course::Free));
            state = next;
        }
        (hops, state)
    }

    /// The schedule along a path, and on to the end of the program if that is one move away.
    pub fn schedule_along(&mut self, path: &[StateId], ending: Ending) -> Schedule {
        let (route, last) = (self.route_along(path, Finish::Here), path[path.len() - 1]);
        let Expansion { enabled, successors, .. } = self.expand_again(last);
        let mut final_hops = Vec::new();
        if let Some(&thread) =
            enabled.iter().find(|&&actor| successors.iter().all(|it| it.actor != actor))
        {
            let mut chosen = Move::new(thread.into(), Start::Run);
            if matches!(self.make_move(last, &chosen), Ok(Arrival::Stuck(_))) {
                chosen.start = Start::Expire;
            }
            final_hops.push((last, chosen, Course::Free));
        }
        self.schedule_of(&route, final_hops, ending)
    }

    /// Runs a replay from the first state, and then puts back what that has replaced.
    pub(super) fn rehearse<T>(&mut self, replay: impl FnOnce(&mut Self) -> T) -> T {
        self.restore(self.initial);
        let Execution { vm, rules } = &self.execution;
        let kept =
            (rules.assumptions.clone(), vm.running.watched_reads.clone(), rules.perturbing.round);
        let replayed = self.outside_budget(replay);
        let Execution { vm, rules } = &mut self.execution;
        (rules.assumptions, vm.running.watched_reads, rules.perturbing.round) = kept;
        rules.steering = None;
        replayed
    }

    pub fn violation_of(&mut self, schedule: &Schedule) -> Violation {
        self.explain_schedule(schedule.clone())
    }

    /// The violation takes the schedule over, which spares the copy of a long one.
    fn explain_schedule(&mut self, schedule: Schedule) -> Violation {
        let replayed = self.rehearse(|Self { execution, store, vocabulary, .. }| {
            Explainer::new(execution, vocabulary).replay(store, schedule)
        });
        match replayed {
            Ok(Replayed::Violation(violation)) => {
                self.findings.book(violation.memory());
                *violation
            }
            other => panic!("a schedule that the search found does not replay: {other:?}"),
        }
    }

    pub fn successors(&mut self, state: StateId) -> Vec<Successor> {
        self.expand_again(state).successors
    }

    /// For a state that the search has expanded.
    pub fn expand_again(&mut self, state: StateId) -> Expansion<Fault> {
        self.outside_budget(|pass| pass.expand_quietly(state))
    }

    /// This finds nothing anew.
    pub fn expand_quietly(&mut self, state: StateId) -> Expansion<Fault> {
        let mut expansion = Expansion::default();
        self.findings.is_paused = true;
        // A halt came after the successors that a path can hold, or the search would have none.
        let _ = self.expand(state, &mut expansion);
        self.findings.is_paused = false;
        expansion
    }

    /// Records a route, and the hops that go on from its end.
    fn schedule_of(
        &mut self,
        route: &Route<Move>,
        final_hops: Vec<Hop>,
        ending: Ending,
    ) -> Schedule {
        let Route { hops, last, preemptions, .. } = route;
        let hops =
            hops.iter().map(|hop| (hop.from, hop.by.clone(), Course::Free)).chain(final_hops);
        self.execution.rules.perturbing.reset_needs();
        let mut recorder = Recorder::start(&mut self.execution);
        for (from, chosen, course) in hops {
            self.restore(from);
            recorder.before_move(&mut self.execution, &chosen, course);
            let suspension = self.run_move(from, &chosen);
            recorder.after_move(&self.execution, suspension);
        }
        self.restore(*last);
        let mut schedule = recorder.finish(&mut self.execution, ending, self.preloaded.clone());
        schedule.preemptions = Some(preemptions.clone());
        schedule
    }
}
