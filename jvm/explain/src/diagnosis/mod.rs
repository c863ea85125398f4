//! Says why the execution that has just been replayed fails.

mod deadlock;
mod dropped_task;
mod failure;
mod library;
mod livelock;
mod notification;
mod property;
mod reordering;

use execution::Stuck;
pub(crate) use failure::Failed;
use trace::{Ending, Schedule};
use vm::{FailureKind, Ref, StackFrame};

use crate::findings::{
    Clue, Explanation, HeldLock, ThreadReport, Violation, ViolationKind, enumeration, names_of,
};
use crate::focus::Focus;
use crate::narration::{EntryId, Narrator};

/// A thread that is alive at the end.
struct Survivor<'a> {
    number: usize,
    object: Ref,
    report: &'a ThreadReport,
    locks: Vec<HeldLock>,
}

/// How an execution has ended.
pub(crate) struct End<'a> {
    pub schedule: &'a Schedule,
    /// The number of each of the violation's threads.
    pub threads: &'a [usize],
    pub stuck: &'a [Stuck],
    /// The thread that has found a failure.
    pub failed: Option<Failed>,
}

/// Adds the explanation and the steps.
pub(crate) fn diagnose(narrator: &mut Narrator<'_>, violation: &mut Violation, end: &End<'_>) {
    let (vm, narration) = (narrator.vm, narrator.narration);
    violation.ignorable = end.failed.and_then(|it| it.ignorable(narrator));
    let loop_start = loop_start(narrator, violation, end.schedule);
    let focus = library::focus_of_cause(narrator, violation, end, loop_start);
    let closer = narration.closer.as_deref();

    let mut insertions = Vec::new();
    let mut explanation = match closer.filter(|_| focus == Focus::Libraries) {
        Some(closer) => {
            let mut inside = Narrator::new(vm, narrator.names, closer);
            let explanation = explain(&mut inside, violation, end, loop_start);
            library::cite_waits(&mut inside, end.stuck, &explanation);
            library::cite_outdated_reads(&mut inside, narration);
            insertions = inside.insertions();
            let times: Vec<_> = inside.cited.iter().filter_map(|&id| closer.event(id)).collect();
            let same = narration.events().filter(|it| times.iter().any(|t| t.time == it.time));
            narrator.cited.extend(same.map(|it| it.id));
            explanation
        }
        None => {
            narrator.focus = focus;
            let mut explanation = explain(narrator, violation, end, loop_start);
            if let Some(closer) = closer {
                let mut inside = Narrator::new(vm, narrator.names, closer);
                if let Some(clue) = library::interference(&mut inside, narration) {
                    explanation.clues.push(clue);
                    insertions = inside.insertions();
                }
            }
            explanation
        }
    };
    explanation.clues.iter_mut().for_each(Clue::mark_users_call);
    if !narration.sliced.is_empty() {
        let fields = enumeration(narration.sliced.iter().map(|it| format!("`{it}`")));
        let text = format!("The trace does not follow {fields}, on which nothing depends");
        explanation.clues.push(Clue::aside(text, Vec::new()));
    }
    violation.explanation = explanation;
    violation.reordering = match closer.filter(|it| library::reads_stale(it)) {
        Some(closer) => reordering::explain(&mut Narrator::new(vm, narrator.names, closer)),
        None => reordering::explain(narrator),
    };

    // What follows the throw only carries the throwable to the end of the thread or program.
    let throw = failure::throw_of(narration, 0).filter(|_| end.failed.is_some());
    let is_deadlock = violation.kind == ViolationKind::Deadlock;
    (violation.steps, violation.loop_start) =
        narrator.steps(throw.map_or(EntryId::MAX, |it| it.id), loop_start, is_deadlock, insertions);
    if end
        .failed
        .is_some_and(|it| matches!(it.kind, FailureKind::Exit | FailureKind::Overrun { .. }))
    {
        violation.throwables.clear();
    }
}

fn loop_start(
    narrator: &Narrator<'_>,
    violation: &Violation,
    schedule: &Schedule,
) -> Option<usize> {
    let Ending::Cycle(entry) = schedule.ending else { return None };
    // In a changed program, a formula may be broken before the loop.
    let is_whole = narrator.narration.step_count() == schedule.step_count();
    (violation.kind == ViolationKind::Livelock || schedule.property.is_some() && is_whole)
        .then_some(entry)
}

/// With the lines that are in the narrator's focus.
fn explain(
    narrator: &mut Narrator<'_>,
    violation: &Violation,
    end: &End<'_>,
    loop_start: Option<usize>,
) -> Explanation {
    let finder = end.failed.map(|it| it.thread);
    let others = end.threads.iter().zip(&violation.threads).filter(|it| Some(*it.0) != finder);
    let survivors: Vec<Survivor<'_>> = others
        .map(|(&number, report)| {
            let object = narrator.vm.state.threads[number].status.object;
            Survivor { number, object, report, locks: narrator.held_locks(number) }
        })
        .collect();
    match (&violation.race, end.failed, violation.kind) {
        (Some(race), ..) => {
            Explanation { summary: violation.message.clone(), clues: race.clues().into() }
        }
        (None, Some(failed), _) => {
            failure::explain(narrator, failed, &violation.throwables, &survivors)
        }
        (None, None, ViolationKind::Property) => property::explain(
            narrator,
            loop_start,
            &violation.explanation,
            end.schedule,
            &survivors,
        ),
        (None, None, ViolationKind::Deadlock) => deadlock::explain(narrator, &survivors, end.stuck),
        (None, None, _) => livelock::explain(narrator, loop_start, end.schedule, &survivors),
    }
}

impl Survivor<'_> {
    /// What it does, for a thread that has no part in what is wrong.
    fn aside(&self) -> Clue {
        Clue::aside(self.sentence(), self.report.stack.clone())
    }

    fn waiting(&self, focus: Focus) -> Clue {
        Clue::within(focus, self.sentence(), self.report.stack.clone(), "waits here", &self.locks)
    }

    fn sentence(&self) -> String {
        let ThreadReport { name, activity, is_daemon, .. } = self.report;
        let daemon = if *is_daemon { " (a daemon)" } else { "" };
        match &self.locks[..] {
            [] => format!("{name}{daemon} {activity}"),
            locks => {
                format!("{name}{daemon} holds {} and {activity}", names_of(locks))
            }
        }
    }

    fn place(&self) -> Option<&StackFrame> {
        self.report.stack.iter().find(|frame| frame.is_user_code)
    }
}
