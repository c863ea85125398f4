//! Which threads go round, and on what they keep looking at.

use execution::Start;
use trace::Schedule;

use super::Survivor;
use crate::findings::{Clue, Explanation, Mark, enumeration};
use crate::narration::{Entry, Narrator};

const MAX_MARKS: usize = 4;

pub(super) fn explain(
    narrator: &mut Narrator<'_>,
    loop_start: Option<usize>,
    schedule: &Schedule,
    threads: &[Survivor<'_>],
) -> Explanation {
    let cycle = loop_start.and_then(|start| schedule.steps.get(start..)).unwrap_or_default();
    let moves = |thread: &&Survivor<'_>| {
        cycle
            .iter()
            .any(|step| usize::from(step.thread) == thread.number && step.start != Start::Spin)
    };
    let (looping, others): (Vec<_>, Vec<_>) = threads.iter().partition(moves);
    let mut clues: Vec<Clue> =
        looping.iter().map(|thread| going_round(narrator, thread, loop_start)).collect();
    // The test's own wait is what the loop keeps from ending.
    let has_test = narrator.names.setting.test.is_some();
    let is_test = |thread: &Survivor<'_>| has_test && thread.number == 0;
    clues.extend(others.iter().map(|thread| match is_test(thread) {
        true => thread.waiting(narrator.focus),
        false => thread.aside(),
    }));

    let names = enumeration(looping.iter().map(|thread| thread.report.name.clone()));
    let whole = if has_test { "test" } else { "program" };
    let summary = match looping.len() {
        0 => format!("the {whole} never ends, though time passes"),
        1 => format!("the {whole} never ends: {names} repeats the same steps for ever"),
        _ => {
            format!("the {whole} never ends: {names} take turns to repeat the same steps for ever")
        }
    };
    Explanation { summary, clues }
}

fn going_round(
    narrator: &mut Narrator<'_>,
    thread: &Survivor<'_>,
    loop_start: Option<usize>,
) -> Clue {
    let narration = narrator.narration;
    let is_telling = |event: &&Entry| {
        event.step >= loop_start && (narrator.has_news(event) || event.synchronizes())
    };
    let events: Vec<&Entry> = narration.events_of(thread.object).filter(is_telling).collect();
    let mut marks = Vec::<Mark>::new();
    let calls = events.first().filter(|it| it.is_in_library()).map(|it| it.stack());
    for event in events {
        if marks.len() < MAX_MARKS
            && marks.iter().all(|mark| Some(&mark.place) != event.place().as_ref())
        {
            marks.extend(narrator.cite(event, true));
        }
    }
    let (text, stack) =
        (format!("{} keeps going round", thread.report.name), thread.report.stack.clone());
    if marks.is_empty() {
        Clue::within(narrator.focus, text, stack, "loops here", &[])
    } else {
        Clue { text, marks, stack: calls.unwrap_or_default() }
    }
}
