//! Decides whether the cause of a violation lies inside a library, so that its lines are shown.
//!
//! Most failures that pass through a library are the user's own, and its insides would only bury
//! them. So it takes evidence: a wait that the user's code has not asked for, a loop that never
//! comes back, or another thread in the middle of one of its operations.

use execution::{Stuck, Wait, find_deadlock};
use vm::{Mode, StackFrame};

use super::{End, failure};
use crate::findings::{Clue, Explanation, Violation, ViolationKind};
use crate::focus::Focus;
use crate::narration::{Entry, EntryId, Narration, Narrator, What};

/// How many of the last preemptions are looked at, and how many events of a thread around each.
const MAX_PREEMPTIONS: usize = 16;
const NEAR: usize = 200;

/// A preemption in the middle of a library's operation.
struct Break<'a> {
    pause: &'a Entry,
    /// The events through which the operation has met other threads so far.
    before: Vec<&'a Entry>,
    /// What the others do until its thread goes on.
    meanwhile: Vec<&'a Entry>,
}

pub(super) fn focus_of_cause(
    narrator: &Narrator<'_>,
    violation: &Violation,
    end: &End<'_>,
    loop_start: Option<usize>,
) -> Focus {
    match violation.kind {
        _ if end.failed.is_some() => of_failure(narrator, violation, end),
        ViolationKind::Deadlock => of_deadlock(narrator, end.stuck),
        ViolationKind::Livelock => of_livelock(narrator.narration, loop_start),
        _ => Focus::User,
    }
}

fn of_failure(narrator: &Narrator<'_>, violation: &Violation, end: &End<'_>) -> Focus {
    let narration = narrator.narration;
    if let Some(closer) = &narration.closer {
        let stack = violation.throwables.last().map_or(&[][..], |it| &it.stack);
        let is_librarys_thread = is_in_library(stack) && !stack.iter().any(|it| it.is_user_code);
        if is_librarys_thread || cites_a_break(narrator, closer, violation, end) {
            return Focus::Libraries;
        }
    }
    if throws_from_synchronized_class(narration) { Focus::All } else { Focus::User }
}

/// Whether the closer explanation rests on what a library does while another of its operations is
/// preempted.
fn cites_a_break(
    narrator: &Narrator<'_>,
    closer: &Narration,
    violation: &Violation,
    end: &End<'_>,
) -> bool {
    let breaks = breaks(closer, narrator.narration);
    if breaks.is_empty() {
        return false;
    }
    // An explanation gives numbers to objects, and this one may never be read.
    let mut names = narrator.names.clone();
    let mut trial = Narrator::new(narrator.vm, &mut names, closer);
    super::explain(&mut trial, violation, end, None);
    let is_cited = |event: &&Entry| event.is_in_library() && trial.cited.contains(&event.id);
    breaks.iter().any(|it| it.meanwhile.iter().any(is_cited))
}

/// Whether a call that locks for itself, as `StringBuffer.append` does, has failed because it was
/// preempted. The user cannot have known that it needs more.
fn throws_from_synchronized_class(narration: &Narration) -> bool {
    let Some(throw) = failure::throw_of(narration, 0) else { return false };
    let Some(call) = throw.call() else { return false };
    let during =
        || narration.unbroken_past_of(throw.thread, throw.id).take_while(|it| it.id >= call.id);
    let locks = |event: &Entry| matches!(&event.what, What::InCall(_, it) if it.takes_a_monitor());
    let is_in_jdk = narration.closer.as_ref().and_then(|it| failure::throw_of(it, 0));
    let is_in_jdk = is_in_jdk.is_none_or(|throw| !throw.is_in_library());
    is_in_jdk
        && during().any(|it| narration.is_preemption(it))
        && during().any(locks)
        && !during().any(Entry::blocks)
}

fn of_deadlock(narrator: &Narrator<'_>, stuck: &[Stuck]) -> Focus {
    let cycle = find_deadlock(stuck, true);
    let stacks = stuck.iter().map(|it| (it, narrator.vm.stack_of(it.thread).describe()));
    let involved: Vec<_> = stacks
        .filter(|(stuck, stack)| match &cycle {
            Some(cycle) => cycle.contains(&stuck.thread),
            None => stack.iter().any(|frame| frame.is_user_code),
        })
        .collect();
    let is_monitor = |stuck: &Stuck| matches!(stuck.wait, Wait::Monitor { .. });
    let is_librarys_wait = |(stuck, stack): &(&Stuck, Vec<StackFrame>)| {
        is_in_library(stack) && (is_monitor(stuck) || !narrator.names.knows(stuck.wait.object()))
    };
    // `Hashtable.equals` takes both monitors of such a cycle itself.
    let is_jdks_doing = |(stuck, _): &(&Stuck, _)| {
        let frames = &narrator.vm.stack_of(stuck.thread).frames;
        let held = narrator.vm.held_monitors(stuck.thread);
        let is_system = |depth: usize| frames[depth].body.method.class.is_system;
        is_monitor(stuck)
            && is_system(frames.len() - 1)
            && held.iter().any(|it| is_system(it.depth))
    };
    if involved.iter().any(is_librarys_wait) {
        Focus::Libraries
    } else if cycle.is_some() && involved.iter().all(is_jdks_doing) {
        Focus::All
    } else {
        Focus::User
    }
}

fn of_livelock(narration: &Narration, loop_start: Option<usize>) -> Focus {
    let in_loop = |event: &&Entry| event.step.is_some() && event.step >= loop_start;
    let comes_back = |thread| {
        let mut own = narration.events_of(thread).filter(in_loop);
        own.any(|event| !matches!(event.what, What::InCall(..) | What::Pause | What::Phrase(_)))
    };
    let inside = narration.closer.iter().flat_map(|closer| closer.events().filter(in_loop));
    let mut threads: Vec<_> = inside.filter(|it| it.is_in_library()).map(|it| it.thread).collect();
    threads.dedup();
    if threads.into_iter().all(comes_back) { Focus::User } else { Focus::Libraries }
}

/// Whether the innermost frame that is not the JDK's is a library's.
fn is_in_library(stack: &[StackFrame]) -> bool {
    stack.iter().find(|frame| Focus::Libraries.shows(frame)).is_some_and(|frame| frame.is_library)
}

/// Whether a library's own code has made one of the stale reads.
pub(super) fn reads_stale(closer: &Narration) -> bool {
    let reads = closer.memory.iter().flat_map(|memory| &memory.stale_reads);
    reads.filter_map(|it| it.read.places.first()).any(|place| place.method.class.is_library())
}

/// For a failure whose explanation stays with the user's lines: an operation of a library that
/// another thread has disturbed. `inside` has the closer narration of `outside`.
pub(super) fn interference(inside: &mut Narrator<'_>, outside: &Narration) -> Option<Clue> {
    let closer = inside.narration;
    let breaks = breaks(closer, outside);
    let is_access =
        |event: &&&Entry| event.is_in_library() && matches!(event.what, What::Access(_));
    let lost = breaks.iter().find_map(|Break { pause, before, .. }| {
        let later = closer.after(pause.id).filter(|it| it.thread == pause.thread).take(NEAR);
        let writes =
            later.filter(|it| is_access(&it) && matches!(it.subject(), Some((_, Mode::Write))));
        writes.filter_map(|write| failure::lost_update(closer, write)).find(|[read, other, _]| {
            other.id > pause.id && before.iter().any(|it| it.id == read.id)
        })
    });
    if let Some(events) = lost {
        return Some(failure::interleaved(inside, events, events[2]));
    }
    let (write, read) = breaks.iter().find_map(|Break { before, meanwhile, .. }| {
        meanwhile.iter().filter(is_access).find_map(|&read| {
            Some((*before.iter().find(|write| read.source() == Some(write.id))?, read))
        })
    })?;
    let (reader, writer) = (inside.thread(read.thread), inside.thread(write.thread));
    let text = format!(
        "{reader} read `{}` while {writer} was in the middle of the call that changed it",
        inside.subject(read)
    );
    Some(failure::in_order(inside, text, &[write, read]))
}

/// The latest first.
fn breaks<'a>(closer: &'a Narration, outside: &Narration) -> Vec<Break<'a>> {
    let pauses = closer.events().rev().filter(|it| it.is_in_library() && closer.is_preemption(it));
    let describe = |pause: &'a Entry| {
        // A thread of the library's own is in no call of the user's.
        let mut past = outside.events_of(pause.thread).rev().filter(|it| it.time < pause.time);
        let began = match past.find(|it| !matches!(it.what, What::Pause)).map(|it| (it, &it.what)) {
            Some((_, What::InCall(call, _))) => outside.event(call.id).map_or(0, |it| it.time),
            other => other.map_or(0, |(event, _)| event.time + 1),
        };
        let own = closer.unbroken_past_of(pause.thread, pause.id).take(NEAR);
        let before = own.take_while(|it| it.time >= began).filter(|it| closer.is_contested(it));
        let is_anothers = |event: &&Entry| event.thread != pause.thread && event.step.is_some();
        let meanwhile = closer.after(pause.id).take_while(is_anothers).collect();
        Break { pause, before: before.collect(), meanwhile }
    };
    pauses.take(MAX_PREEMPTIONS).map(describe).filter(|it| !it.before.is_empty()).collect()
}

/// Puts into the schedule what an operation had last read of that which changed while it paused.
pub(super) fn cite_outdated_reads(inside: &mut Narrator<'_>, outside: &Narration) {
    for Break { before, meanwhile, .. } in breaks(inside.narration, outside) {
        let cited = meanwhile.iter().filter(|it| inside.cited.contains(&it.id));
        let changed: Vec<_> = cited.filter_map(|it| it.subject()).collect();
        let is_outdated = |read: &&Entry| {
            read.subject().is_some_and(|(slot, _)| changed.contains(&(slot, Mode::Write)))
        };
        inside.cited.extend(before.into_iter().find(is_outdated).map(|it| it.id));
    }
}

/// Puts into the schedule where each thread of a deadlock has taken its locks and has blocked.
pub(super) fn cite_waits(inside: &mut Narrator<'_>, stuck: &[Stuck], explanation: &Explanation) {
    let marks = || explanation.clues.iter().flat_map(|clue| &clue.marks);
    for stuck in stuck {
        let thread = inside.vm.state.threads[stuck.thread].status.object;
        let closer = inside.narration;
        let past = || closer.unbroken_past_of(thread, EntryId::MAX);
        // The probe at the end blocks once more.
        let wait = past().take_while(|it| it.blocks()).last();
        let locks = inside.held_locks(stuck.thread);
        let takings = locks.iter().filter_map(|lock| {
            let takes = |event: &&Entry| matches!(event.what, What::Lock(_) | What::Return(..));
            past().filter(takes).find(|it| it.place() == lock.since)
        });
        let is_marked =
            |event: &&Entry| marks().any(|it| Some(&it.place) == event.place().as_ref());
        let shown: Vec<_> = takings.chain(wait).filter(is_marked).map(|it| it.id).collect();
        inside.cited.extend(shown);
    }
}
