//! Finds the call that has taken the task behind a future out of its pool's queue.

use vm::{Ref, Value};

use crate::findings::Clue;
use crate::narration::{Entry, Narrator, What};

pub(super) fn clue(narrator: &mut Narrator<'_>, future: Ref) -> Option<Clue> {
    let (vm, narration) = (narrator.vm, narrator.narration);
    let has_dropped = narrator.vocabulary().has_dropped;
    let drops = |event: &&Entry| match &event.what {
        What::Return(call, Some((_, result))) => {
            has_dropped(vm, call.callee, Ref::from_register(*result), future)
        }
        _ => false,
    };
    let own = narration.events().rev().find(drops);
    narrator.cited.extend(own.map(|it| it.id));
    // A library may have made the call for the user.
    let dropping = own.or_else(|| narration.closer.as_ref()?.events().rev().find(drops))?;
    let (thread, future) = (narrator.thread(dropping.thread), narrator.object(future));
    let text =
        format!("{thread} shut the pool down while the task behind `{future}` was in its queue");
    Some(Clue::at(text, dropping.stack(), "drops the task, and does not cancel it", &[]))
}
