//! Finds the `notify` or `signal` that a waiting thread has missed.

use execution::Wait;
use vm::Mode;

use super::deadlock::Waiter;
use crate::findings::{Clue, Explanation};
use crate::narration::{Call, Entry, Narrator, What};

/// A notification that came too early, or else one that woke another thread.
pub(super) fn missed(narrator: &mut Narrator<'_>, waiters: &[Waiter<'_>]) -> Option<Explanation> {
    (waiters.iter().find_map(|waiter| too_early(narrator, waiter)))
        .or_else(|| waiters.iter().find_map(|waiter| for_another(narrator, waiter)))
}

/// The read that made a thread decide to wait.
pub(super) fn test_before_wait<'a>(
    narrator: &Narrator<'a>,
    waiter: &Waiter<'_>,
) -> Option<&'a Entry> {
    const NEAR: usize = 4;
    let (wait, call) = wait_of(narrator, waiter)
        .filter(|(_, call)| (narrator.vocabulary().is_open_ended)(call.callee))?;
    let own = narrator.narration.unbroken_past_of(wait.thread, call.id);
    let is_in_method = |event: &&Entry| {
        event
            .places
            .iter()
            .any(|place| Some(place.method) == wait.places.first().map(|it| it.method))
    };
    let is_read = |event: &&Entry| {
        narrator.has_news(event) && event.subject().is_some_and(|(_, mode)| mode == Mode::Read)
    };
    own.filter(|event| !matches!(event.what, What::Pause))
        .take(NEAR)
        .take_while(is_in_method)
        .find(is_read)
}

/// The call in which a thread waits, and its last event.
fn wait_of<'a>(narrator: &Narrator<'a>, waiter: &Waiter<'_>) -> Option<(&'a Entry, &'a Call)> {
    let last = narrator.narration.last_event_of(waiter.thread.object)?;
    Some((last, last.call()?))
}

/// The last notification of what a thread waits on, and whom that woke.
fn last_signal<'a>(narrator: &Narrator<'a>, wait: &Call) -> Option<(&'a Entry, Option<&'a str>)> {
    narrator.narration.events().rev().take_while(|event| !event.is_omission()).find_map(|event| {
        match &event.what {
            What::InCall(call, doings) if call.receiver == wait.receiver => {
                Some((event, doings.wakes.as_ref()?.as_deref()))
            }
            _ => None,
        }
    })
}

fn too_early(narrator: &mut Narrator<'_>, waiter: &Waiter<'_>) -> Option<Explanation> {
    let (wait, call) = wait_of(narrator, waiter)?;
    let (signal, None) = last_signal(narrator, call)? else { return None };
    // A thread that has looked at shared data since then has missed nothing.
    let since = narrator.narration.after(signal.id).take_while(|event| event.id < call.id);
    let mut own = since.filter(|event| event.thread == wait.thread);
    let has_looked =
        own.any(|event| narrator.has_news(event) && narrator.narration.is_contested(event));
    if has_looked || signal.id > call.id || signal.thread == wait.thread {
        return None;
    }
    let (name, object) = (&waiter.thread.report.name, narrator.object(call.receiver?));
    let notifier = narrator.thread(signal.thread);
    let text = format!("{notifier} notified `{object}` too early: {name} was not waiting yet");
    Some(Explanation {
        summary: format!(
            "{name} waits on `{object}` for a notification that came before it began to wait"
        ),
        clues: vec![clue(narrator, text, signal, "wakes nobody")],
    })
}

fn for_another(narrator: &mut Narrator<'_>, waiter: &Waiter<'_>) -> Option<Explanation> {
    let (_, call) = wait_of(narrator, waiter)?;
    let (signal, Some(woken)) = last_signal(narrator, call).filter(|(it, _)| it.id > call.id)?
    else {
        return None;
    };
    // Had it been woken itself, it would wait for the lock, or in a later call.
    if matches!(waiter.stuck.wait, Wait::Monitor { .. }) || woken == waiter.thread.report.name {
        return None;
    }
    let (name, object) = (&waiter.thread.report.name, narrator.object(call.receiver?));
    let text =
        format!("{} made the last notification of `{object}`", narrator.thread(signal.thread));
    Some(Explanation {
        summary: format!(
            "the last notification of `{object}` woke {woken}, and left {name} waiting"
        ),
        clues: vec![clue(narrator, text, signal, &format!("wakes {woken}, and not {name}"))],
    })
}

fn clue(narrator: &mut Narrator<'_>, text: String, signal: &Entry, label: &str) -> Clue {
    narrator.cited.push(signal.id);
    Clue::within(narrator.narration.focus, text, signal.stack(), label, &[])
}
