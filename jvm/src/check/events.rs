//! A log of what the threads of one concrete execution do, for analyses that need its history.
//!
//! Objects go by their addresses, so the execution must run without a restore in between.

use super::{Access, Lock};
use crate::{CodePlace, Ref, Vm};

#[derive(Clone)]
pub(crate) struct Event {
    pub thread: usize,
    pub kind: EventKind,
    /// The innermost frame first. Empty, except for an acquisition and for the user's access.
    pub stack: Vec<CodePlace>,
}

#[derive(Clone)]
pub(crate) enum EventKind {
    /// `is_users` if a race on it would be reported.
    Access {
        access: Access,
        is_users: bool,
    },
    Acquire(Lock),
    Release(Lock),
    /// The new thread's number and name.
    Start(usize, String),
    /// The name of a thread that has been waited for. The taking of its monitor comes with it.
    Join(String),
    /// A look at whether this thread is alive.
    Sight(Ref),
    /// Any other operation of a native that may order threads, such as `unpark`.
    Synchronize,
}

/// A longer log is cut off.
pub(super) const MAX_EVENTS: usize = 200_000;

impl Vm {
    /// Tells the observer's narration and its log, if it has those.
    #[inline]
    pub(crate) fn emit(&mut self, kind: impl FnOnce(&Vm) -> EventKind) {
        let Some(observer) = &self.observer else { return };
        let is_logged = observer.events.as_ref().is_some_and(|log| log.len() < MAX_EVENTS);
        if is_logged || observer.narration.is_some() {
            let kind = kind(self);
            self.narrate_event(&kind);
            if is_logged {
                self.add_to_log(kind);
            }
        }
    }

    #[cold]
    fn add_to_log(&mut self, kind: EventKind) {
        let stack = match kind {
            EventKind::Access { is_users: true, .. } | EventKind::Acquire(_) => {
                self.frames().collect()
            }
            _ => Vec::new(),
        };
        if let Some(log) = self.observer.as_mut().and_then(|observer| observer.events.as_mut()) {
            log.push(Event { thread: self.current, kind, stack });
        }
    }
}
