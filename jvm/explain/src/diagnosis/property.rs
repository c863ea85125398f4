//! What has broken a property.

use trace::Schedule;
use vm::Mode;

use super::{Survivor, livelock};
use crate::findings::{Clue, Explanation};
use crate::narration::Narrator;

/// The explanation comes with its summary, and the clue that says where the property stands.
pub(super) fn explain(
    narrator: &mut Narrator<'_>,
    loop_start: Option<usize>,
    explanation: &Explanation,
    schedule: &Schedule,
    threads: &[Survivor<'_>],
) -> Explanation {
    let Explanation { summary, mut clues } = explanation.clone();
    if loop_start.is_some() {
        clues.extend(livelock::explain(narrator, loop_start, schedule, threads).clues);
    } else if schedule.property.is_some() {
        clues.extend(last_change(narrator));
    }
    Explanation { summary, clues }
}

/// A transition ends after each write that a predicate can see, so this is the last of the last.
fn last_change(narrator: &mut Narrator<'_>) -> Option<Clue> {
    let mut events = narrator.narration.events().rev().filter(|it| it.step.is_some()).peekable();
    let step = events.peek()?.step;
    let write = events
        .take_while(|it| it.step == step && !it.is_omission())
        .find(|it| it.subject().is_some_and(|(_, mode)| mode == Mode::Write))?;
    let text =
        format!("{} has just changed `{}`", narrator.thread(write.thread), narrator.subject(write));
    Some(Clue {
        text,
        marks: narrator.cite(write, true).into_iter().collect(),
        stack: write.stack(),
    })
}
