//! Where a throwable came from, what the failing line had read, and who had written that.

use vm::{CodePlace, FailureKind, Mode, Ref, ThrowableReport};

use super::{Survivor, dropped_task};
use crate::findings::{Clue, Explanation, Mark};
use crate::narration::{Entry, Narration, Narrator, What};

const MAX_READS: usize = 3;
/// How far back a thread's events are searched for what led to its failure.
const MAX_DISTANCE: usize = 40;

/// How an execution has failed, and the number of the thread that was running.
#[derive(Clone, Copy)]
pub(crate) struct Failed {
    pub thread: usize,
    pub kind: FailureKind,
}

impl Failed {
    /// A phrase that follows the thread's name.
    pub fn activity(self) -> &'static str {
        match self.kind {
            FailureKind::Assertion | FailureKind::Exception => "ends with the throwable",
            FailureKind::Overrun { .. } => "can run",
            _ => "has come to the end",
        }
    }

    /// See [`crate::Violation::ignorable`]. Nobody means an assertion to fail.
    pub(super) fn ignorable(self, narrator: &Narrator<'_>) -> Option<String> {
        let may_be_meant = self.kind == FailureKind::UnreadException
            || self.kind == FailureKind::Exception && self.thread != 0;
        let throwable = narrator.narration.fatal.first().filter(|_| may_be_meant)?;
        Some(narrator.vm.class_of(*throwable).java_name())
    }
}

pub(super) fn explain(
    narrator: &mut Narrator<'_>,
    Failed { thread, kind }: Failed,
    chain: &[ThrowableReport],
    others: &[Survivor<'_>],
) -> Explanation {
    if let FailureKind::Overrun { .. } = kind {
        let ThrowableReport { description, stack } = chain[0].clone();
        let running = Clue::at("It has still not ended".to_owned(), stack, "is here", &[]);
        let clues = [running].into_iter().chain(others.iter().map(Survivor::aside)).collect();
        return Explanation { summary: description, clues };
    }
    let (object, narration) = (narrator.vm.state.threads[thread].status.object, narrator.narration);
    let is_unread = matches!(kind, FailureKind::UnreadAssertion | FailureKind::UnreadException);
    let failed = if is_unread { "A task".to_owned() } else { narrator.thread(object) };
    let origin = match kind {
        FailureKind::Exit => cause_of_exit(narrator, object).map(|read| (0, read)),
        _ => (0..chain.len()).rev().find_map(|it| Some((it, throw_of(narration, it)?))),
    };
    let reads = match origin {
        Some((_, read)) if kind == FailureKind::Exit => vec![read],
        Some((_, throw)) => reads_behind(narrator, throw),
        None => Vec::new(),
    };

    let mut clues = Vec::new();
    for (position, ThrowableReport { description, stack }) in chain.iter().enumerate() {
        let throw = throw_of(narration, position);
        narrator.cited.extend(throw.map(|throw| throw.id));
        let thrower = throw.map_or_else(|| failed.clone(), |throw| narrator.thread(throw.thread));
        let text = match (position, throw) {
            (0, _) if kind == FailureKind::Exit => format!("{thrower} ends it"),
            (0, _) => format!("{thrower} throws it"),
            (_, Some(_)) => format!("Its cause, in {thrower}, is {description}"),
            (_, None) => format!("Its cause is {description}"),
        };
        let label = if kind == FailureKind::Exit { "exits here" } else { "thrown here" };
        let mut clue = Clue::within(narrator.focus, text, stack.clone(), label, &[]);
        if origin.is_some_and(|origin| origin.0 == position) {
            let marks: Vec<Mark> =
                reads.iter().rev().filter_map(|read| narrator.cite(read, false)).collect();
            clue.marks.splice(..0, marks);
        }
        clues.push(clue);
    }
    // A wait with a timeout fails where one without would hang.
    let is_timeout =
        |_: &&Entry| narrator.vm.class_of(narration.fatal[0]).name.ends_with("/TimeoutException");
    let called = throw_of(narration, 0).filter(is_timeout).and_then(|throw| throw.call()?.receiver);
    clues.extend(called.and_then(|future| dropped_task::clue(narrator, future)));
    let origin_of = |event: &Entry| event.call().map_or(event.id, |call| call.id);
    let mut told = Vec::new();
    for read in reads.iter().rev() {
        let write = read.source().and_then(|id| narration.event(id));
        let Some(write) =
            write.filter(|it| it.subject().is_some() && !told.contains(&origin_of(it)))
        else {
            continue;
        };
        told.push(origin_of(write));
        let overwrite = lost_update(narration, write);
        if overwrite.is_none_or(|[.., stale]| stale.id != write.id) {
            clues.push(last_write(narrator, write));
        }
        clues.extend(overwrite.map(|events| interleaved(narrator, events, write)));
    }
    clues.extend(others.iter().filter_map(|other| match other.place() {
        Some(_) => Some(other.aside()),
        None if narration.has_run(other.object) => None,
        None => Some(Clue::aside(format!("{} has not run yet", other.report.name), Vec::new())),
    }));
    if kind == FailureKind::UnreadException {
        clues.push(Clue::aside("Another schedule ends without it".to_owned(), Vec::new()));
    }
    let description = &chain[0].description;
    let summary = match kind {
        FailureKind::Exit => description.clone(),
        _ if is_unread => {
            format!("a task fails into a Future that nobody reads, with {description}")
        }
        _ => format!("{failed} fails with {description}"),
    };
    Explanation { summary, clues }
}

/// The last read of a thread that has ended the program, which is the best guess at why it has.
fn cause_of_exit<'a>(narrator: &Narrator<'a>, thread: Ref) -> Option<&'a Entry> {
    let own = narrator.narration.events().rev().filter(|event| event.thread == thread);
    own.take(MAX_DISTANCE).find(|event| narrator.has_news(event))
}

/// Where a throwable of the fatal chain first reached the user's code.
pub(super) fn throw_of(narration: &Narration, position: usize) -> Option<&Entry> {
    let throwable = *narration.fatal.get(position)?;
    narration
        .events()
        .rev()
        .find(|event| matches!(event.what, What::Throw(_, it) if it == throwable))
}

/// The reads of the failing line, or of the nearest line of its callers that has any, the last
/// first. Failing that, the values were in variables, and the thread's last reads of what other
/// threads wrote are the best guess.
fn reads_behind<'a>(narrator: &Narrator<'a>, throw: &Entry) -> Vec<&'a Entry> {
    let narration = narrator.narration;
    let own = narration.unbroken_past_of(throw.thread, throw.id);
    let recent: Vec<&Entry> =
        own.filter(|it| !matches!(it.what, What::Pause)).take(MAX_DISTANCE).collect();
    let line_of =
        |place: &CodePlace| (place.method.id, place.method.line_at(place.bytecode_offset));
    let on_lines = throw.places.iter().map(|place| {
        let is_there = |event: &&Entry| event.places.iter().any(|it| line_of(it) == line_of(place));
        recent
            .iter()
            .copied()
            .take_while(is_there)
            .filter(|event| narrator.has_news(event))
            .collect()
    });
    let is_foreign = |event: &&Entry| {
        let write = event.source().and_then(|id| narration.event(id));
        event.is_stale()
            || narrator.has_news(event) && write.is_some_and(|write| write.thread != event.thread)
    };
    let foreign = || recent.iter().copied().filter(is_foreign).take(2).collect();
    let mut reads: Vec<&Entry> =
        { on_lines }.find(|reads: &Vec<_>| !reads.is_empty()).unwrap_or_else(foreign);
    let mut seen = Vec::new();
    reads.retain(|read| {
        let subject = (read.subject().map(|it| it.0), read.call().map(|call| call.id));
        !seen.contains(&subject) && {
            seen.push(subject);
            true
        }
    });
    // What another thread wrote says most, and what has never changed least.
    reads.sort_by_key(|read| (!is_foreign(read), read.source().is_none()));
    reads.truncate(MAX_READS);
    reads.sort_by_key(|read| std::cmp::Reverse(read.id));
    reads
}

fn last_write(narrator: &mut Narrator<'_>, write: &Entry) -> Clue {
    let verb = if write.call().is_some() { "change to" } else { "write to" };
    let text = format!(
        "The last {verb} `{}` was by {}",
        narrator.subject(write),
        narrator.thread(write.thread)
    );
    Clue { text, marks: narrator.cite(write, true).into_iter().collect(), stack: write.stack() }
}

/// The latest write, up to `last`, that came after another thread's, though its own thread had last
/// read before that. Returns the read, the other thread's write and this one.
pub(super) fn lost_update<'a>(narration: &'a Narration, last: &'a Entry) -> Option<[&'a Entry; 3]> {
    const MAX_CANDIDATES: usize = 500;
    let (slot, _) = last.subject()?;
    let matters =
        |event: &&Entry| event.is_omission() || event.subject().is_some_and(|(it, _)| it == slot);
    let history: Vec<&Entry> = narration.before(last.id + 1).filter(matters).collect();
    let writes = |event: &Entry| event.subject().is_some_and(|(_, mode)| mode == Mode::Write);
    let call_of = |event: &Entry| event.call().map(|call| call.id);
    let is_own = |event: &Entry, write: &Entry| {
        event.may_hide(write.thread)
            || event.thread == write.thread
                && (call_of(event).is_none() || call_of(event) != call_of(write))
    };
    // Most writes come right after their own thread's read.
    let candidates = (1..history.len())
        .filter(|&next| writes(history[next - 1]) && !is_own(history[next], history[next - 1]));
    candidates.take(MAX_CANDIDATES).find_map(|next| {
        let (write, earlier) = (history[next - 1], &history[next..]);
        let own = earlier.iter().position(|event| is_own(event, write));
        let own = own.filter(|&own| !writes(earlier[own]) && !earlier[own].is_omission())?;
        let other =
            earlier[..own].iter().find(|event| event.thread != write.thread && writes(event))?;
        Some([earlier[own], other, write])
    })
}

pub(super) fn interleaved(
    narrator: &mut Narrator<'_>,
    [read, other, write]: [&Entry; 3],
    last: &Entry,
) -> Clue {
    let (subject, thread) = (narrator.subject(write), narrator.thread(write.thread));
    let between =
        format!("{} changed it after {thread} had read it", narrator.thread(other.thread));
    let text = match write.id == last.id {
        true => format!("{thread} changed `{subject}` last, but {between}"),
        false => format!("Earlier {thread} changed `{subject}`, but {between}"),
    };
    in_order(narrator, text, &[read, other, write])
}

/// Shows events of several threads with numbers, up to the one that the text is about.
pub(super) fn in_order(narrator: &mut Narrator<'_>, text: String, events: &[&Entry]) -> Clue {
    let marks = events.iter().zip(1..).filter_map(|(event, order)| {
        let mark = narrator.cite(event, order == events.len())?;
        Some(Mark {
            label: format!("{order}. {}: {}", narrator.thread(event.thread), mark.label),
            ..mark
        })
    });
    let stack = events.last().map(|last| last.stack()).unwrap_or_default();
    Clue { text, marks: marks.collect(), stack }
}
