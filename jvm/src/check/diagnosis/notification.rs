//! Finds the `notify` or `signal` that a waiting thread has missed.

use super::deadlock::Waiter;
use crate::check::narration::{Call, Event, Teller, What};
use crate::report::{Clue, Explanation};

/// A notification that came too early, or else one that woke another thread.
pub(super) fn missed(teller: &mut Teller<'_>, waiters: &[Waiter<'_>]) -> Option<Explanation> {
    (waiters.iter().find_map(|waiter| too_early(teller, waiter)))
        .or_else(|| waiters.iter().find_map(|waiter| for_another(teller, waiter)))
}

/// The read that made a thread decide to wait.
pub(super) fn test_before_wait<'a>(teller: &Teller<'a>, waiter: &Waiter<'_>) -> Option<&'a Event> {
    const NEAR: usize = 4;
    let (wait, call) = wait_of(teller, waiter).filter(|(_, call)| is_open_ended(call))?;
    let own = teller.narration.before(call.id).filter(|event| event.thread == wait.thread);
    let is_in_method = |event: &&Event| {
        event
            .places
            .iter()
            .any(|place| Some(place.method) == wait.places.first().map(|it| it.method))
    };
    let is_read = |event: &&Event| {
        teller.has_news(event) && event.subject().is_some_and(|(_, mode)| mode == crate::Mode::Read)
    };
    own.filter(|event| !matches!(event.what, What::Pause))
        .take(NEAR)
        .take_while(is_in_method)
        .find(is_read)
}

/// Whether it is up to the caller to know what it waits for.
fn is_open_ended(call: &Call) -> bool {
    matches!(call.callee.name, "wait" | "park") || call.callee.class.ends_with("/Condition")
}

/// The call in which a thread waits, and its last event.
fn wait_of<'a>(teller: &Teller<'a>, waiter: &Waiter<'_>) -> Option<(&'a Event, &'a Call)> {
    let last = teller.narration.events_of(waiter.thread.object).next_back()?;
    Some((last, last.call()?))
}

/// The last notification of what a thread waits on, and whom that woke.
fn last_signal<'a>(teller: &Teller<'a>, wait: &Call) -> Option<(&'a Event, Option<&'a str>)> {
    teller.narration.events().rev().find_map(|event| match &event.what {
        What::InCall(call, doings) if call.receiver == wait.receiver => {
            Some((event, doings.wakes.as_ref()?.as_deref()))
        }
        _ => None,
    })
}

fn too_early(teller: &mut Teller<'_>, waiter: &Waiter<'_>) -> Option<Explanation> {
    let (wait, call) = wait_of(teller, waiter)?;
    let (signal, None) = last_signal(teller, call)? else { return None };
    // A thread that has looked at shared data since then has missed nothing.
    let since = teller.narration.after(signal.id).take_while(|event| event.id < call.id);
    let mut own = since.filter(|event| event.thread == wait.thread);
    let has_looked =
        own.any(|event| teller.has_news(event) && teller.narration.is_contested(event));
    if has_looked || signal.id > call.id || signal.thread == wait.thread {
        return None;
    }
    let (name, object) = (&waiter.thread.report.name, teller.object(call.receiver?));
    let notifier = teller.thread(signal.thread);
    let text = format!("{notifier} notified `{object}` too early: {name} was not waiting yet");
    Some(Explanation {
        summary: format!(
            "{name} waits on `{object}` for a notification that came before it began to wait"
        ),
        clues: vec![clue(teller, text, signal, "wakes nobody")],
    })
}

fn for_another(teller: &mut Teller<'_>, waiter: &Waiter<'_>) -> Option<Explanation> {
    let (_, call) = wait_of(teller, waiter)?;
    let (signal, Some(woken)) = last_signal(teller, call).filter(|(it, _)| it.id > call.id)? else {
        return None;
    };
    // Had it been woken itself, it would wait for the lock, or in a later call.
    if matches!(waiter.stuck.blocker, crate::Blocker::Monitor { .. })
        || woken == waiter.thread.report.name
    {
        return None;
    }
    let (name, object) = (&waiter.thread.report.name, teller.object(call.receiver?));
    let text = format!("{} made the last notification of `{object}`", teller.thread(signal.thread));
    Some(Explanation {
        summary: format!(
            "the last notification of `{object}` woke {woken}, and left {name} waiting"
        ),
        clues: vec![clue(teller, text, signal, &format!("wakes {woken}, and not {name}"))],
    })
}

fn clue(teller: &mut Teller<'_>, text: String, signal: &Event, label: &str) -> Clue {
    teller.cited.push(signal.id);
    Clue::at(text, signal.stack(), label, &[])
}
