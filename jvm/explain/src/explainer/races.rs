//! Describes the two sides of a race.

use execution::{Logged, LoggedKind, SharedAccess, Unordered};
use vm::{Mode, describe_frames};

use super::Explainer;
use crate::findings::{Race, RacingAccess};

impl Explainer<'_> {
    /// For a thread that is paused before the access.
    pub fn racing_access(&mut self, access: &SharedAccess) -> RacingAccess {
        let (thread, mut narrator) = (usize::from(access.thread), self.narrator());
        RacingAccess {
            thread: narrator.vm.thread_name(thread),
            is_write: access.access.mode == Mode::Write,
            locks: narrator.held_locks(thread),
            stack: narrator.vm.state.threads[thread].stack.describe(),
        }
    }

    /// For an execution that is at the end of the log.
    pub fn unordered(&mut self, log: &[Logged], race: Unordered) -> Race {
        let accesses = race.events.map(|position| {
            let Logged { thread, kind, stack } = &log[position];
            RacingAccess {
                thread: name_at_start(&log[..position], *thread).to_owned(),
                is_write: matches!(kind, LoggedKind::Access { access, .. } if access.mode == Mode::Write),
                locks: self.narrator().locks_held_after(&log[..=position]),
                stack: describe_frames(stack.iter().copied()),
            }
        });
        Race { location: self.execution.vm.program.location(race.location).to_string(), accesses }
    }
}

/// The name that the latest thread with this number was started with.
pub(super) fn name_at_start(log: &[Logged], thread: usize) -> &str {
    let name = log.iter().rev().find_map(|event| match &event.kind {
        LoggedKind::Start(started, name) if *started == thread => Some(&name[..]),
        _ => None,
    });
    name.unwrap_or("main")
}
