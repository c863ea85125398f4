//! What has broken a property.

use super::{Survivor, livelock};
use crate::Mode;
use crate::check::narration::Teller;
use crate::report::{Clue, Explanation, Violation};

/// The violation comes with its summary, and the clue that says where the property stands.
pub(super) fn explain(
    teller: &mut Teller<'_>,
    loop_start: Option<usize>,
    violation: &Violation,
    threads: &[Survivor<'_>],
) -> Explanation {
    let Violation { explanation, schedule, .. } = violation;
    let Explanation { summary, mut clues } = explanation.clone();
    if loop_start.is_some() {
        clues.extend(livelock::explain(teller, loop_start, schedule, threads).clues);
    } else if schedule.property.is_some() {
        clues.extend(last_change(teller));
    }
    Explanation { summary, clues }
}

/// A turn ends after each write that a predicate can see, so this is the last of the last turn.
fn last_change(teller: &mut Teller<'_>) -> Option<Clue> {
    let mut events = teller.narration.events().rev().filter(|it| it.step.is_some()).peekable();
    let step = events.peek()?.step;
    let write = events
        .take_while(|it| it.step == step)
        .find(|it| it.subject().is_some_and(|(_, mode)| mode == Mode::Write))?;
    let text =
        format!("{} has just changed `{}`", teller.thread(write.thread), teller.subject(write));
    Some(Clue { text, marks: teller.cite(write, true).into_iter().collect(), stack: write.stack() })
}
