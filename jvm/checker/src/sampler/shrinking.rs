//! Turns a fault of a sampled execution into a violation: confirms it, shrinks it and records it.

use execution::{Course, Execution, Move, Perturbations, Sampling, Start, Stuck};
use explain::Violation;
use mc_core::scheduler::Sequential;
use mc_core::shrink::script::{self, Rerun, Stretch};
use mc_core::{Phase, Task};
use trace::{Ending, Recorder, Schedule};

use super::run::{End, Fault, Run};
use super::script::{CLOCK, Note};
use crate::options::{CheckOptions, Shrinking};
use crate::pass::{Likeness, Pass, Round, TimeAnalysis};

/// Shrinking may take this much work, or so many times that of the execution if that is more.
const LEAST_BUDGET: u64 = 100_000_000;
const RERUNS: u64 = 40;
/// A result of at most so many steps is worth a search for the very best.
const SHORT_SCRIPT: u32 = 400;

/// The run, as a system that follows scripts to one fault.
struct Follower<'a> {
    run: &'a mut Run,
    likeness: Likeness,
    max_steps: u64,
    max_work: u64,
    /// That of the best run so far, which is kept with its fault: the threads of a race may have
    /// other numbers in each.
    cost: (usize, u64),
    best: Option<(Fault, Vec<Stretch>)>,
}

impl Run {
    /// Runs the last execution again with the referee asked at every doubt, and says how that ends.
    pub fn confirm(&mut self) -> Option<End> {
        let (script, max_steps) =
            (std::mem::take(&mut self.script.stretches), self.max_steps_of_rerun());
        self.follow(&script, max_steps)
    }

    /// Explains the fault of a variant's execution by one from the base of the check's pass, if the
    /// same script leads to it there. The variant's settings are not to blame then.
    pub fn explain_without_settings(
        &self,
        fault: &Fault,
        work: u64,
        pass: &mut Pass,
        options: &CheckOptions,
    ) -> Option<Violation> {
        let (ours, theirs) =
            (self.pass.execution.rules.perturbing.round, pass.execution.rules.perturbing.round);
        if ours.ends_prefix != theirs.ends_prefix {
            return None;
        }
        let mut plain = Self::new(pass.sibling(options));
        plain.pass.adopt_assumptions(&self.pass);
        plain.pass.execution.rules.perturbing.round.perturbations =
            ours.perturbations.choices() | theirs.perturbations;
        plain.script = self.script.clone();
        let End::Fault(same) = plain.follow(&self.script.stretches, self.max_steps_of_rerun())?
        else {
            return None;
        };
        (plain.likeness(&same) == self.likeness(fault)).then(|| plain.explain(same, work))
    }

    /// For an execution that is at its fault, which has taken so much work.
    pub fn explain(&mut self, mut fault: Fault, work: u64) -> Violation {
        let (likeness, max_steps) = (self.likeness(&fault), self.max_steps_of_rerun());
        let mut script = std::mem::take(&mut self.script.stretches);
        let mut schedule = self.record(&script, &fault);
        self.pass.secure(&schedule);
        let mut needs = self.pass.execution.rules.perturbing.needs.perturbations;

        // Its script is long only because it took a while to see that it goes round.
        if likeness == Likeness::Livelock {
            let round = self.pass.execution.rules.perturbing.round;
            let preemptions = script::preemptions(&script).count();
            if let Some(best) = self.best_schedule(Likeness::Livelock, preemptions) {
                return self.pass.violation_of(&best);
            }
            self.pass.execution.rules.perturbing.round = round;
        }
        if self.pass.shrinking != Shrinking::Off {
            self.races.sought =
                if let Fault::Race(pair) = fault { Some(pair[0].access.location) } else { None };
            // Each of many violations gets less.
            let budget =
                LEAST_BUDGET.max(RERUNS * work) / (1 + self.pass.findings.faults.len() as u64 / 4);
            let max_work = self.work() + self.time.work + budget;
            let mut follower = Follower {
                run: self,
                likeness: likeness.clone(),
                max_steps,
                max_work,
                cost: script::cost(&script),
                best: None,
            };
            script::shrink(&mut follower, script.clone());

            if let Some(best) = follower.best {
                (fault, script) = best;
                schedule = self.record(&script, &fault);
                needs = self.pass.execution.rules.perturbing.needs.perturbations;
            }
            for perturbation in needs.choices().iter() {
                let round = self.pass.execution.rules.perturbing.round;
                self.confine_to(round.perturbations.without(perturbation));
                match self.follow(&script, max_steps) {
                    Some(End::Fault(same)) if self.likeness(&same) == likeness => {
                        (fault, script) = (same, std::mem::take(&mut self.script.stretches));
                        schedule = self.record(&script, &fault);
                        needs = self.pass.execution.rules.perturbing.needs.perturbations;
                    }
                    _ => self.pass.execution.rules.perturbing.round = round,
                }
            }
            self.races.sought = None;
        }
        self.stop_sampling();
        self.confine_to(needs);
        let is_short = script.iter().map(|it| it.steps).sum::<u32>() <= SHORT_SCRIPT;
        let preemptions = script::preemptions(&script).count();
        let best = is_short.then(|| self.best_schedule(likeness, preemptions)).flatten();
        self.pass.violation_of(&best.unwrap_or(schedule))
    }

    /// Leaves only these choices in force.
    fn confine_to(&mut self, kept: Perturbations) {
        let in_force = &mut self.pass.execution.rules.perturbing.round.perturbations;
        *in_force = *in_force & (kept | Perturbations::SETTINGS);
    }

    /// Searches the stored states, under all that the execution has taught.
    fn best_schedule(&mut self, likeness: Likeness, preemptions: usize) -> Option<Schedule> {
        let Execution { vm, rules } = &self.pass.execution;
        let kept = (rules.assumptions.clone(), vm.running.watched_reads.clone());
        self.pass.execution.apply_refinements();
        self.pass.time = TimeAnalysis::default();
        let best = self.pass.best_route_with_fewest_needs(likeness, preemptions);
        let best = best.filter(|_| {
            !self.pass.execution.rules.assumptions.may_have_delayed_read()
                || !self.pass.time.has_passed()
        });
        let schedule = best.map(|(route, fault)| self.pass.schedule_to_fault(&route, &fault));
        (self.pass.execution.rules.assumptions, self.pass.execution.vm.running.watched_reads) =
            kept;
        schedule
    }

    fn likeness(&self, fault: &Fault) -> Likeness {
        match fault {
            Fault::Failure(throwable) => {
                Likeness::of_failure(throwable.clone(), self.pass.shrinking)
            }
            Fault::Deadlock(places) => Likeness::Deadlock(places.clone()),
            Fault::Race(pair) => Likeness::of_race(pair.map(|it| it.site)),
            Fault::Livelock => Likeness::Livelock,
        }
    }

    fn max_steps_of_rerun(&self) -> u64 {
        4 * self.steps + 10_000
    }

    /// `None` if it has not ended within so many steps.
    fn follow(&mut self, script: &[Stretch], max_steps: u64) -> Option<End> {
        self.reset(Sampling::default());
        self.time.is_strict = true;
        let end = self.follow_to_end(script, max_steps).err();
        self.time.is_strict = false;
        end
    }

    fn follow_to_end(&mut self, script: &[Stretch], max_steps: u64) -> Result<(), End> {
        let (scheduler, plain) = (&mut Sequential::default(), &Note::default());
        // The steps that a task could not make in its stretch are made in its next one.
        let mut debts = Vec::<u32>::new();
        for &stretch in script.iter().filter(|it| it.task != CLOCK) {
            let (task, note) = (stretch.task, self.script.note(stretch));
            debts.resize(debts.len().max(task as usize + 1), 0);
            let mut left = stretch.steps + std::mem::take(&mut debts[task as usize]);
            let awaits_clock = note.start == Start::Expire && !note.is_early;
            let mut has_moved = self.try_task(task, &note, scheduler)?;
            while !has_moved && awaits_clock && self.has_deadline(task) && self.may_go_on(max_steps)
            {
                self.prepare(scheduler)?;
                has_moved = self.try_task(task, &note, scheduler)?;
                if !has_moved {
                    self.step(scheduler)?;
                }
            }
            while has_moved && self.may_go_on(max_steps) {
                left = left.saturating_sub(1);
                let state = &self.tasks[task as usize];
                let goes_on = left > 0 || stretch.is_open && !state.is_spinning;
                has_moved =
                    goes_on && state.stuck.is_none() && self.try_task(task, plain, scheduler)?;
            }
            debts[task as usize] = if stretch.is_open { 0 } else { left };
            self.check_new_wait(scheduler)?;
        }
        while self.may_go_on(max_steps) {
            self.step(scheduler)?;
        }
        Ok(())
    }

    fn has_deadline(&self, task: Task) -> bool {
        self.tasks
            .get(task as usize)
            .and_then(|it| it.stuck.as_ref())
            .is_some_and(Stuck::has_deadline)
    }

    fn may_go_on(&self, max_steps: u64) -> bool {
        const STEPS_BETWEEN_CLOCKS: u64 = 256;
        self.steps < max_steps
            && !(self.steps.is_multiple_of(STEPS_BETWEEN_CLOCKS) && self.is_out_of_time())
    }

    fn is_out_of_time(&self) -> bool {
        self.pass
            .execution
            .rules
            .budget
            .meter
            .as_ref()
            .is_some_and(|it| it.check_time(Phase::Shrinking).is_some())
    }

    /// Makes the very moves of an execution that has ended in `fault`. A stretch becomes one step.
    fn record(&mut self, script: &[Stretch], fault: &Fault) -> Schedule {
        self.reset(Sampling::default());
        let (mut recorder, mut first_steps) =
            (Recorder::start(&mut self.pass.execution), Vec::new());
        for &stretch in script {
            first_steps.push(recorder.step_count());
            let Note { start, picks, .. } = self.script.note(stretch);
            let state = self.tasks.get(stretch.task as usize);
            let (thread, mut is_first) = state
                .map_or((0, false), |it| (it.number.expect("it has moved before"), !it.has_run));
            let mut chosen = Move { picks, ..Move::new(thread, start) };
            for made in 0..stretch.steps {
                let execution = &mut self.pass.execution;
                if made == 0 || !recorder.extend_step(execution) {
                    recorder.before_move(execution, &chosen, Course::Free);
                }
                let suspension =
                    execution.make_sampled_move(&chosen, std::mem::take(&mut is_first));
                recorder.after_move(execution, suspension);
                chosen = Move::new(thread, Start::Run);
                self.after_recorded_move(stretch.task);
            }
        }
        self.stop_sampling();
        let ending = match fault {
            Fault::Failure(_) => Ending::Failure,
            Fault::Deadlock(_) => Ending::Deadlock,
            Fault::Race(pair) => Ending::Race(pair.map(|it| it.thread)),
            Fault::Livelock => self.record_cycle(&mut recorder),
        };
        let mut schedule =
            recorder.finish(&mut self.pass.execution, ending, self.pass.preloaded.clone());
        schedule.preemptions =
            Some(script::preemptions(script).map(|it| first_steps[it]).collect());
        schedule
    }

    /// From a state from which the execution can never end.
    fn record_cycle(&mut self, recorder: &mut Recorder) -> Ending {
        let round = self.ask_referee(u64::MAX, |referee, state| Ok(referee.round_from(state)));
        let Round { moves, entry } = round.unwrap_or_default();
        let (Pass { execution, store, .. }, ending) =
            (&mut self.pass, Ending::Cycle(recorder.step_count() + entry));
        execution.checking().forget_limits();
        // Each move must end where the referee's did.
        let was_on = std::mem::take(&mut execution.rules.assumptions.contention.is_on);
        for (_, chosen) in moves {
            recorder.before_move(execution, &chosen, Course::Free);
            let suspension = execution.make_move(store, &chosen);
            recorder.after_move(execution, suspension);
        }
        execution.rules.assumptions.contention.is_on = was_on;
        ending
    }
}

impl Rerun for Follower<'_> {
    fn rerun(&mut self, script: &[Stretch]) -> Option<Vec<Stretch>> {
        let End::Fault(fault) = self.run.follow(script, self.max_steps)? else { return None };
        let done = (self.run.likeness(&fault) == self.likeness)
            .then(|| self.run.script.stretches.clone())?;
        if script::cost(&done) < self.cost {
            (self.cost, self.best) = (script::cost(&done), Some((fault, done.clone())));
        }
        Some(done)
    }

    fn is_spent(&self) -> bool {
        self.run.work() + self.run.time.work >= self.max_work || self.run.is_out_of_time()
    }
}
