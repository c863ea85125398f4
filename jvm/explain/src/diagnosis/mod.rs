//! Says why the execution that has just been replayed fails.

mod deadlock;
mod failure;
mod livelock;
mod notification;
mod property;
mod reordering;

use execution::Stuck;
pub(crate) use failure::Failed;
use trace::{Ending, Schedule};
use vm::{FailureKind, Ref, StackFrame};

use crate::findings::{
    Clue, Explanation, HeldLock, ThreadReport, Violation, ViolationKind, names_of,
};
use crate::narration::{EntryId, Narrator};

/// A thread that is alive at the end.
struct Survivor<'a> {
    number: usize,
    object: Ref,
    report: &'a ThreadReport,
    locks: Vec<HeldLock>,
}

/// Adds the explanation and the steps. `threads` has the number of each of the violation's threads,
/// and `failed` is the one that has found a failure.
pub(crate) fn diagnose(
    narrator: &mut Narrator<'_>,
    violation: &mut Violation,
    schedule: &Schedule,
    threads: &[usize],
    stuck: &[Stuck],
    failed: Option<Failed>,
) {
    violation.ignorable = failed.and_then(|it| it.ignorable(narrator));
    let finder = failed.map(|it| it.thread);
    let others = threads.iter().zip(&violation.threads).filter(|it| Some(*it.0) != finder);
    let survivors: Vec<Survivor<'_>> = others
        .map(|(&number, report)| {
            let object = narrator.vm.state.threads[number].status.object;
            Survivor { number, object, report, locks: narrator.held_locks(number) }
        })
        .collect();
    let kind = violation.kind;
    let loop_start = match schedule.ending {
        Ending::Cycle(entry) if kind == ViolationKind::Livelock => Some(entry),
        // In a changed program, a formula may be broken before the loop.
        Ending::Cycle(entry)
            if schedule.property.is_some()
                && narrator.narration.step_count() == schedule.step_count() =>
        {
            Some(entry)
        }
        _ => None,
    };
    let mut last_event = EntryId::MAX;
    let explanation = match (&violation.race, failed, kind) {
        (Some(race), ..) => {
            Explanation { summary: violation.message.clone(), clues: race.clues().into() }
        }
        (None, Some(failed), _) => {
            // What follows the throw only carries the throwable to the end of the thread or program.
            last_event = failure::throw_of(narrator.narration, 0).map_or(last_event, |it| it.id);
            failure::explain(narrator, failed, &violation.throwables, &survivors)
        }
        (None, None, ViolationKind::Property) => {
            property::explain(narrator, loop_start, &violation.explanation, schedule, &survivors)
        }
        (None, None, ViolationKind::Deadlock) => deadlock::explain(narrator, &survivors, stuck),
        (None, None, _) => livelock::explain(narrator, loop_start, schedule, &survivors),
    };
    violation.reordering = reordering::explain(narrator);
    let preemptions = schedule.preemptions.as_deref().unwrap_or_default();
    (violation.steps, violation.loop_start) =
        narrator.steps(last_event, loop_start, preemptions, kind == ViolationKind::Deadlock);
    violation.explanation = explanation;
    if failed.is_some_and(|it| matches!(it.kind, FailureKind::Exit | FailureKind::Overrun { .. })) {
        violation.throwables.clear();
    }
}

impl Survivor<'_> {
    /// What it does, for a thread that has no part in what is wrong.
    fn aside(&self) -> Clue {
        Clue::aside(self.sentence(), self.report.stack.clone())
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
