//! Finds the races that hide behind something which orders threads without making one happen
//! before the other: a sleep, a look at a thread's state, an opaque flag, or another race.
//!
//! Such accesses are never both about to run, so no state shows them. Where a program has any of
//! those, the pass keeps what each edge does to happens-before, and audits that graph at its end.

use execution::{ANY_METHOD, Assumption, EventLog, Execution, Races, Refinement, Reorderable};
use explain::Race;
use mc_core::{Halt, StateId};
use trace::{Ending, Schedule, follow};
use vm::{LocationId, Ref};
use weak_memory::{Access, Flow, Graph, Holder, Renaming, Step, Transition};

use super::{Pass, halt_for};

/// What [`Keeping::WhileFew`] allows.
const BYTES_OF_FEW_EDGES: usize = 4 << 20;

/// Which of its edges a pass keeps.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Keeping {
    Nothing,
    /// All, unless they grow many while nothing calls for an audit. A search without reduction is
    /// audited all the same while that is cheap, since the others are checked against it.
    WhileFew,
    All,
}

/// The edges of a pass, with what they do to happens-before.
pub(super) struct OrderGraph {
    pub graph: Graph,
    pub keeping: Keeping,
    /// A buffer.
    transition: Transition,
}

impl OrderGraph {
    pub fn new(keeping: Keeping) -> Box<Self> {
        Box::new(Self { graph: Graph::default(), keeping, transition: Transition::default() })
    }
}

impl Pass {
    /// Drops the edges so far. Only a pass that has expanded no state yet may begin to keep them.
    pub fn keep_order(&mut self, keeping: Keeping) {
        let is_kept = keeping != Keeping::Nothing;
        self.order = is_kept.then(|| OrderGraph::new(keeping));
        self.execution.rules.ordering.steps = is_kept.then(Vec::new);
    }

    pub fn keeps_order(&self) -> bool {
        self.order.is_some()
    }

    /// Whether something other than time can keep two accesses apart without ordering them.
    pub fn has_weak_signals(&self) -> bool {
        let rules = &self.execution.rules;
        !rules.notes.reorderable.is_empty()
            // Without reduction, no location is marked as racy.
            || !rules.assumptions.is_reducing && rules.notes.has_conflict
            || !rules.assumptions.include(Assumption::UNOBSERVED_THREAD_STATES)
    }

    /// To be called just after a move has been made, and the state that it leads to has been saved.
    #[inline]
    pub(super) fn log_edge(&mut self, from: StateId, thread: u16, to: Option<StateId>) {
        let (Execution { vm, rules }, store) = (&mut self.execution, &self.store);
        let (Some(order), Some(steps)) = (&mut self.order, &mut rules.ordering.steps) else {
            return;
        };
        if self.findings.is_paused || self.findings.is_aside {
            return;
        }
        let transition = &mut order.transition;
        std::mem::swap(&mut transition.steps, steps);
        steps.clear();
        transition.thread = thread;
        transition.living.clear();
        if to.is_some() {
            transition.living.extend(vm.living_numbers());
            let mentioned = transition.steps.iter().flat_map(objects_of).map(Ref);
            let objects = store.walked_objects().chain(mentioned).filter(|&it| vm.is_shared(it));
            let moves = objects.map(|it| (it.0, store.new_address(vm, it).unwrap_or(Ref::NULL).0));
            let mut objects = Vec::from_iter(moves.filter(|it| it.0 != it.1));
            objects.sort_unstable();
            objects.dedup();
            let has_moves = !objects.is_empty();
            transition
                .steps
                .extend(has_moves.then(|| Step::Rename(Renaming { objects, threads: Vec::new() })));
        }
        order.graph.add(from.0, to.map(|it| it.0), transition);
        if order.keeping == Keeping::WhileFew
            && order.graph.memory() > BYTES_OF_FEW_EDGES
            && !rules.notes.has_time_passed
            && !self.has_weak_signals()
        {
            self.keep_order(Keeping::Nothing);
        }
    }

    /// The same for a state that only stands for another, under other names.
    pub(super) fn log_renaming(&mut self, from: StateId, renaming: Renaming, to: StateId) {
        if let Some(steps) = &mut self.execution.rules.ordering.steps {
            *steps = vec![Step::Rename(renaming)];
            self.log_edge(from, 0, Some(to));
        }
    }

    /// To be called at the end of a pass. A race that counts as an error is left in the findings.
    pub fn audit_races(&mut self) -> Result<(), Halt> {
        let Some(mut order) = self.order.take() else { return Ok(()) };
        let (known, reported) =
            (self.execution.rules.notes.reorderable.clone(), self.findings.racy_locations.clone());
        let is_open = |write: &Access| {
            !known.contains(&Reorderable::Writes(write.location, write.label))
                || write.is_users && !reported.contains(&write.location)
        };
        let races = order.graph.races(self.initial.0, is_open, &mut |bytes| self.heed_audit(bytes));
        self.order = Some(order);
        for weak_memory::Race { accesses, path } in races? {
            self.execution.rules.note_unordered(accesses);
            let is_news = !self.findings.racy_locations.contains(&accesses[0].location);
            if let Some(path) = path.filter(|_| is_news) {
                self.report_races_along(&Vec::from_iter(path.into_iter().map(StateId)));
            }
        }
        if self.findings.untold.is_empty() { Ok(()) } else { Err(Halt::Restart) }
    }

    /// To be called at the end of a pass in which reads may be stale.
    pub fn audit_volatile_order(&mut self) -> Result<(), Halt> {
        let Some(mut order) = self.order.take() else { return Ok(()) };
        let known = self.execution.rules.notes.reorderable.clone();
        let is_open = |location| !known.contains(&Reorderable::Overtaken(location));
        let locations = order.graph.overtaken(is_open, &mut |bytes| self.heed_audit(bytes));
        self.order = Some(order);
        for location in locations? {
            self.execution.rules.note_reorderable(Reorderable::Writes(location, ANY_METHOD));
            self.execution.rules.note_reorderable(Reorderable::Overtaken(location));
        }
        Ok(())
    }

    /// For an audit that takes so many bytes by now.
    pub(super) fn heed_audit(&mut self, bytes: usize) -> Result<(), Halt> {
        let budget = &mut self.execution.rules.budget;
        let lack = budget.lack_of_time().or_else(|| budget.meter.as_mut()?.check(bytes));
        lack.map_or(Ok(()), |reason| Err(Halt::Incomplete(reason)))
    }

    fn report_races_along(&mut self, path: &[StateId]) {
        // The threads of such a path change places, so it is found again without that.
        if self.has_canonicalized() {
            return self.give_up_symmetry();
        }
        if self.has_stand_in(path) {
            let refinement = Refinement::Invalidated(Assumption::SUBSUMPTION);
            return self.execution.rules.assumptions.refine(refinement);
        }
        let (mut schedule, races) =
            (self.schedule_along(path, Ending::Sample), self.execution.rules.semantics.races);
        for (location, race) in self.races_along(&schedule).unwrap_or_default() {
            if self.findings.note_race(location, races, race.clone()) && races == Races::Error {
                schedule.ending = Ending::Unordered(race.location);
                self.secure(&schedule);
                let violation = self.violation_of(&schedule);
                self.findings.untold.push(violation);
            }
        }
    }

    /// The first race on each location.
    fn races_along(&mut self, schedule: &Schedule) -> Result<Vec<(LocationId, Race)>, Halt> {
        let followed = self.rehearse(|pass| follow(&mut pass.execution, &mut pass.store, schedule));
        let log = self.execution.rules.observers.detach::<EventLog>();
        followed.map_err(halt_for)?;
        let (log, mut explainer) = (log.expect("a sample is logged"), self.explainer());
        Ok(log
            .races
            .iter()
            .map(|&race| (race.location, explainer.unordered(&log.events, race)))
            .collect())
    }
}

fn objects_of(step: &Step) -> impl Iterator<Item = u32> {
    let of = |holder| if let Holder::Object(object, _) = holder { Some(object) } else { None };
    let objects = match *step {
        Step::Access(access) => [Some(access.object), None],
        Step::Flow(Flow::Pass(from, to)) => [of(from), of(to)],
        _ => [None, None],
    };
    objects.into_iter().flatten()
}
