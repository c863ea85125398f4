//! Says why the execution that has just been replayed fails.

mod deadlock;
mod failure;
mod livelock;
mod notification;
mod property;

use super::conclusion::Survey;
use super::narration::{EventId, Narration, Teller};
use crate::report::{
    Clue, Explanation, HeldLock, StackFrame, ThreadReport, Violation, ViolationKind,
};
use crate::schedule::Ending;
use crate::{Ref, Vm};

/// A thread that is alive at the end.
struct Survivor<'a> {
    number: usize,
    object: Ref,
    report: &'a ThreadReport,
    locks: Vec<HeldLock>,
}

impl Vm {
    /// Adds the explanation and the steps. `failed` is the thread that a throwable has ended.
    pub(super) fn diagnose(
        &mut self,
        violation: &mut Violation,
        survey: &Survey,
        failed: Option<usize>,
    ) {
        let others = survey.threads.iter().filter(|(number, _)| Some(*number) != failed);
        let survivors: Vec<Survivor<'_>> = others
            .map(|&(number, ref report)| {
                let (object, locks) = (self.threads[number].status.object, self.held_locks(number));
                Survivor { number, object, report, locks }
            })
            .collect();
        let is_deadlock = violation.kind == ViolationKind::Deadlock;
        let loop_start = match violation.schedule.ending {
            Ending::Cycle(entry) if violation.kind == ViolationKind::Livelock => Some(entry),
            // In a changed program, a formula may be broken before the loop.
            Ending::Cycle(entry)
                if violation.schedule.property.is_some()
                    && self.has_replayed(&violation.schedule) =>
            {
                Some(entry)
            }
            _ => None,
        };
        self.with_names(|names, vm| {
            let nothing = Narration::default();
            let narration = vm.narration_so_far().unwrap_or(&nothing);
            let mut teller = Teller { vm, names, narration, cited: Vec::new() };
            let mut last_event = EventId::MAX;
            violation.explanation = match (&violation.race, failed) {
                (Some(race), _) => {
                    Explanation { summary: violation.message.clone(), clues: race.clues().into() }
                }
                (None, Some(thread)) => {
                    // What follows the throw only carries the throwable to the end of the thread.
                    last_event = failure::throw_of(narration, 0).map_or(last_event, |it| it.id);
                    failure::explain(&mut teller, thread, &violation.throwables, &survivors)
                }
                (None, None) if violation.kind == ViolationKind::Property => {
                    property::explain(&mut teller, loop_start, violation, &survivors)
                }
                (None, None) if is_deadlock => {
                    deadlock::explain(&mut teller, &survivors, &survey.stuck)
                }
                (None, None) => {
                    livelock::explain(&mut teller, loop_start, &violation.schedule, &survivors)
                }
            };
            let preemptions = violation.schedule.preemptions.as_deref().unwrap_or_default();
            (violation.steps, violation.loop_start) =
                teller.steps(last_event, loop_start, preemptions, is_deadlock);
        });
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
                format!("{name}{daemon} holds {} and {activity}", crate::report::names_of(locks))
            }
        }
    }

    fn place(&self) -> Option<&StackFrame> {
        self.report.stack.iter().find(|frame| frame.is_user_code)
    }
}
