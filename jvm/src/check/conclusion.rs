//! Says what is wrong at the end of one execution, and what each thread is doing there.

use std::collections::BTreeSet;

use super::deadlock::{Stuck, find_deadlock};
use super::observer::Course;
use super::properties::Broken;
use super::transition::MAX_TURN_TICKS;
use crate::Vm;
use crate::interpreter::Suspension;
use crate::report::{
    Clue, Explanation, Race, Replayed, ThreadReport, ThrowableReport, Violation, ViolationKind,
};
use crate::schedule::{Ending, Schedule, Step};
use crate::vm::Purpose;

/// What is wrong, before the threads and the steps are added.
pub(super) struct Finding {
    kind: ViolationKind,
    message: String,
    throwables: Vec<ThrowableReport>,
    race: Option<Box<Race>>,
    /// For a property, the summary and where it stands.
    explanation: Explanation,
}

impl Finding {
    fn new(kind: ViolationKind, message: String) -> Self {
        Self {
            kind,
            message,
            throwables: Vec::new(),
            race: None,
            explanation: Explanation::default(),
        }
    }

    pub fn of_failure(kind: ViolationKind, mut throwables: Vec<ThrowableReport>) -> Self {
        let message = throwables[0].description.clone();
        if kind != ViolationKind::Property {
            return Self { throwables, ..Self::new(kind, message) };
        }
        let stack = throwables.swap_remove(0).stack;
        let clues = vec![Clue::at("This call finds it".to_owned(), stack, "here", &[])];
        let explanation = Explanation { summary: message.clone(), clues };
        Self { explanation, ..Self::new(kind, message) }
    }

    pub fn of_property(Broken { message, circumstance, stated_at, .. }: Broken) -> Self {
        let clues = vec![Clue::at("The program states it".to_owned(), stated_at, "here", &[])];
        let explanation = Explanation { summary: format!("{message}{circumstance}"), clues };
        Self { explanation, ..Self::new(ViolationKind::Property, message) }
    }

    pub fn of_race(race: Race) -> Self {
        let [first, second] = [0, 1].map(|side| &race.accesses[side].thread);
        let message = format!("{first} and {second} race on {}", race.location);
        Self { race: Some(race.into()), ..Self::new(ViolationKind::Race, message) }
    }

    pub fn of_livelock(cycle: &[Step]) -> Self {
        let names: BTreeSet<&str> = cycle.iter().map(|step| &step.name[..]).collect();
        let names = Vec::from_iter(names).join(", ");
        let message =
            format!("the program never ends on a fair schedule that repeats steps of {names}");
        Self::new(ViolationKind::Livelock, message)
    }
}

/// What each thread that is alive is doing.
pub(super) struct Survey {
    pub threads: Vec<(usize, ThreadReport)>,
    pub stuck: Vec<Stuck>,
}

impl Vm {
    /// The report for a plain run in which no thread can move.
    pub(crate) fn describe_standstill(&mut self) -> Violation {
        self.conclude_run(None)
    }

    pub(crate) fn describe_broken(&mut self, broken: Broken) -> Violation {
        self.conclude_run(Some(Finding::of_property(broken)))
    }

    pub(crate) fn describe_failure(
        &mut self,
        kind: ViolationKind,
        chain: Vec<ThrowableReport>,
    ) -> Violation {
        self.conclude_run(Some(Finding::of_failure(kind, chain)))
    }

    fn conclude_run(&mut self, finding: Option<Finding>) -> Violation {
        // Threads that can still move must pause when they are tried, which takes a frozen heap.
        if finding.is_some() && !self.heap.is_frozen() {
            self.freeze_heap();
        }
        if finding.is_some() {
            self.purpose = Purpose::Check { keeps_output: false };
        }
        self.observer = Some(Box::default());
        match self.conclude(finding, &Schedule::default()) {
            Replayed::Violation(violation) => *violation,
            other => unreachable!("a standstill is a deadlock, not {other:?}"),
        }
    }

    /// Whether all that a test has left behind waits for good.
    pub(super) fn is_idle_after_test(&self) -> bool {
        self.has_test_ended() && {
            let Survey { threads, stuck } = self.clone().survey(&Ending::Deadlock);
            stuck.len() == threads.len() && !stuck.iter().any(Stuck::has_deadline)
        }
    }

    /// Tries each thread, as far as it gets without doing anything that others could notice.
    pub(super) fn survey(&mut self, ending: &Ending) -> Survey {
        // Unless it decides the verdict, a thread that spins is not worth watching for long.
        let ticks = if *ending == Ending::Deadlock { MAX_TURN_TICKS } else { 1 << 12 };
        let mut survey = Survey { threads: Vec::new(), stuck: Vec::new() };
        for thread in 0..self.threads.len() {
            if !self.threads[thread].is_alive() {
                continue;
            }
            let status = self.threads[thread].status;
            let mut report = ThreadReport {
                name: self.thread_name(thread),
                is_daemon: status.is_daemon,
                activity: "can run".to_owned(),
                stack: self.threads[thread].stack.describe(),
            };
            let has_ended = !self.is_thread_alive(status.object);
            self.begin_turn(thread, None);
            self.begin_observed_turn(Course::Free);
            self.turn.must_not_progress = true;
            if matches!(self.resume(thread, ticks), Suspension::Blocked) {
                let stuck = self.stuck(thread);
                report.activity = self.describe_wait(&stuck);
                report.stack = self.threads[thread].stack.describe();
                survey.stuck.push(stuck);
            } else if has_ended {
                report.activity = "has ended, and the program is about to".to_owned();
            }
            survey.threads.push((thread, report));
        }
        survey
    }

    /// Completes a finding. Without one, it looks for a deadlock.
    pub(super) fn conclude(&mut self, finding: Option<Finding>, schedule: &Schedule) -> Replayed {
        let failed = finding.as_ref().filter(|it| !it.throwables.is_empty()).map(|_| self.current);
        let output = String::from_utf8_lossy(&self.output).into_owned();
        let mut survey = self.survey(&schedule.ending);
        let Some(finding) = finding.or_else(|| survey.deadlock(self.has_test_ended())) else {
            return Replayed::Passed;
        };
        if let Some((_, report)) = survey.threads.iter_mut().find(|it| Some(it.0) == failed) {
            report.activity = "ends with the throwable".to_owned();
            report.stack.clear();
        }
        let mut violation = Violation {
            kind: finding.kind,
            message: finding.message,
            explanation: finding.explanation,
            throwables: finding.throwables,
            race: finding.race.map(|race| *race),
            threads: survey.threads.iter().map(|thread| thread.1.clone()).collect(),
            steps: Vec::new(),
            loop_start: None,
            output,
            schedule: schedule.with_landmarks(self.program),
        };
        self.diagnose(&mut violation, &survey, failed);
        Replayed::Violation(Box::new(violation))
    }
}

impl Survey {
    fn deadlock(&self, may_idle: bool) -> Option<Finding> {
        const NAMED_THREADS: usize = 8;
        let threads =
            find_deadlock(&self.stuck, may_idle || self.stuck.len() < self.threads.len())?;
        let reports =
            threads.iter().filter_map(|&number| self.threads.iter().find(|it| it.0 == number));
        let mut waits: Vec<_> =
            reports.map(|(_, it)| format!("{} {}", it.name, it.activity)).collect();
        if waits.len() > NAMED_THREADS {
            let others = waits.split_off(NAMED_THREADS).len();
            waits.push(format!("{others} more threads wait"));
        }
        Some(Finding::new(ViolationKind::Deadlock, waits.join("; ")))
    }
}
