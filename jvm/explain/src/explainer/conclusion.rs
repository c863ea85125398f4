//! Says what is wrong at the end of one execution, and what each thread is doing there.

use std::collections::BTreeSet;

use execution::{Broken, Execution, Finding, Purpose, RoundRobinEnd, Stuck, When, find_deadlock};
use trace::{Schedule, Step};
use vm::{Event, FailureKind, Thread, ThrowableReport};

use super::Explainer;
use crate::diagnosis::{End, Failed, diagnose};
use crate::findings::{Clue, Explanation, Race, RunEnd, ThreadReport, Violation, ViolationKind};

/// What each thread that is alive is doing.
#[derive(Default)]
struct Threads {
    numbers: Vec<usize>,
    reports: Vec<ThreadReport>,
    stuck: Vec<Stuck>,
}

impl Explainer<'_> {
    /// How a plain run has ended.
    pub fn conclude_run(mut self, end: RoundRobinEnd) -> RunEnd {
        let finding = match end {
            RoundRobinEnd::Exited(status) => return RunEnd::Exited(status),
            RoundRobinEnd::Violated(finding) => Some(finding),
            RoundRobinEnd::Standstill => None,
        };
        let Execution { vm, rules } = &mut *self.execution;
        if finding.is_some() {
            // Threads that can still move must pause when they are probed, which takes a frozen heap.
            if !vm.state.heap.is_frozen() {
                vm.freeze_heap();
            }
            rules.purpose = Purpose::Check { keeps_output: false };
        }
        let violation = self.conclude(finding, &Schedule::default());
        RunEnd::Violated(violation.expect("a standstill is a deadlock"))
    }

    /// Completes a finding. Without one, it looks for a deadlock.
    pub(super) fn conclude(
        &mut self,
        finding: Option<Finding>,
        schedule: &Schedule,
    ) -> Option<Box<Violation>> {
        let failed = match finding {
            Some(Finding::Failure(kind, _)) if kind != FailureKind::Property => {
                Some(Failed { thread: self.execution.vm.running.thread, kind })
            }
            _ => None,
        };
        let found = finding.map(|finding| self.state(finding, schedule));
        let vm = &self.execution.vm;
        let output = String::from_utf8_lossy(&vm.state.output).into_owned();
        let needs = self.execution.rules.perturbing.needs.clone();
        let mut threads = self.probe_threads(schedule.ending.probing_ticks());
        let found = found.or_else(|| threads.deadlock(self.execution.has_test_ended()))?;
        if let Some(failed) = failed
            && let Some(position) = threads.position(failed.thread)
        {
            let report = &mut threads.reports[position];
            report.activity = failed.activity().to_owned();
            report.stack.clear();
        }
        let mut violation = Violation { threads: threads.reports, output, needs, ..found };
        let end = End { schedule, threads: &threads.numbers, stuck: &threads.stuck, failed };
        diagnose(&mut self.narrator(), &mut violation, &end);
        Some(Box::new(violation))
    }

    /// What is wrong, before the threads and the steps are added.
    fn state(&mut self, finding: Finding, schedule: &Schedule) -> Violation {
        match finding {
            Finding::Failure(kind, throwables) => of_failure(kind, throwables),
            Finding::Property(broken) => of_property(broken),
            Finding::Race(pair) => {
                let location =
                    self.execution.vm.program.location(pair[0].access.location).to_string();
                of_race(Race { location, accesses: pair.map(|it| self.racing_access(&it)) })
            }
            Finding::Unordered(log, race) => of_race(self.unordered(&log, race)),
            Finding::Livelock { loop_start } => of_livelock(&schedule.steps[loop_start..]),
        }
    }

    fn probe_threads(&mut self, ticks: u64) -> Threads {
        self.execution.emit(Event::Probe);
        let mut threads = Threads::default();
        for thread in Vec::from_iter(self.execution.living_threads()) {
            let vm = &self.execution.vm;
            let Thread { status, stack } = &vm.state.threads[thread];
            let activity = match vm.is_thread_alive(status.object) {
                true => "can run",
                false => "has ended, and the program is about to",
            };
            let mut report = ThreadReport {
                name: vm.thread_name(thread),
                is_daemon: status.is_daemon,
                activity: activity.to_owned(),
                stack: stack.describe(),
            };
            if self.execution.probe(thread, ticks) {
                let stuck = self.execution.stuck();
                report.activity = self.describe_wait(&stuck);
                report.stack = self.execution.vm.state.threads[thread].stack.describe();
                threads.stuck.push(stuck);
            }
            threads.numbers.push(thread);
            threads.reports.push(report);
        }
        threads
    }
}

impl Threads {
    fn position(&self, thread: usize) -> Option<usize> {
        self.numbers.iter().position(|&it| it == thread)
    }

    fn deadlock(&self, may_idle: bool) -> Option<Violation> {
        const NAMED_THREADS: usize = 8;
        let threads =
            find_deadlock(&self.stuck, may_idle || self.stuck.len() < self.numbers.len())?;
        let reports =
            threads.iter().filter_map(|&thread| Some(&self.reports[self.position(thread)?]));
        let mut waits: Vec<_> = reports.map(|it| format!("{} {}", it.name, it.activity)).collect();
        if waits.len() > NAMED_THREADS {
            let others = waits.split_off(NAMED_THREADS).len();
            waits.push(format!("{others} more threads wait"));
        }
        Some(Violation::new(ViolationKind::Deadlock, waits.join("; ")))
    }
}

fn of_failure(kind: FailureKind, mut throwables: Vec<ThrowableReport>) -> Violation {
    let message = throwables[0].description.clone();
    let kind = match kind {
        FailureKind::Assertion | FailureKind::UnreadAssertion => ViolationKind::Assertion,
        FailureKind::Exception | FailureKind::UnreadException => ViolationKind::Exception,
        FailureKind::Overrun { is_assertion: true } => ViolationKind::Assertion,
        FailureKind::Overrun { is_assertion: false } => ViolationKind::Exception,
        FailureKind::Exit => ViolationKind::Exit,
        FailureKind::Property => {
            let stack = throwables.swap_remove(0).stack;
            let clues = vec![Clue::at("This call finds it".to_owned(), stack, "here", &[])];
            let explanation = Explanation { summary: message.clone(), clues };
            return Violation { explanation, ..Violation::new(ViolationKind::Property, message) };
        }
    };
    Violation { throwables, ..Violation::new(kind, message) }
}

fn of_property(Broken { text, is_formula, thrown, when, stated_at }: Broken) -> Violation {
    let noun = if is_formula { "formula" } else { "invariant" };
    let cause = thrown.map(|it| format!(": its predicate throws {it}")).unwrap_or_default();
    let message = format!("the {noun} `{text}` does not hold{cause}");
    let circumstance = match when {
        When::Now => "",
        When::AtEnd => " on an execution that ends, and so repeats its last state",
        When::OnCycle => " on a fair schedule that repeats for ever",
    };
    let clues = vec![Clue::at("The program states it".to_owned(), stated_at, "here", &[])];
    let explanation = Explanation { summary: format!("{message}{circumstance}"), clues };
    Violation { explanation, ..Violation::new(ViolationKind::Property, message) }
}

fn of_race(race: Race) -> Violation {
    let [first, second] = [0, 1].map(|side| &race.accesses[side].thread);
    let message = format!("{first} and {second} race on {}", race.location);
    Violation { race: Some(race), ..Violation::new(ViolationKind::Race, message) }
}

fn of_livelock(cycle: &[Step]) -> Violation {
    let names: BTreeSet<&str> = cycle.iter().map(|step| &step.name[..]).collect();
    let names = Vec::from_iter(names).join(", ");
    let message =
        format!("the program never ends on a fair schedule that repeats steps of {names}");
    Violation::new(ViolationKind::Livelock, message)
}
