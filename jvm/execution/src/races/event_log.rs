//! A log of what the threads of one concrete execution do, for analyses that need its history.
//!
//! Objects go by their addresses, so the execution must run without a restore in between.

use vm::{Access, CodePlace, Event, Lock, Observer, Ref, Vm};

use super::ownership::is_users_race;
use crate::library::Facts;

/// A longer log is cut off.
pub const MAX_EVENTS: usize = 200_000;

pub struct EventLog {
    facts: &'static Facts,
    pub events: Vec<Logged>,
}

#[derive(Clone)]
pub struct Logged {
    pub thread: usize,
    pub kind: LoggedKind,
    /// The innermost frame first. Empty, except for an acquisition and for the user's access.
    pub stack: Vec<CodePlace>,
}

#[derive(Clone)]
pub enum LoggedKind {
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
    SeeLife(Ref),
    Synchronize,
}

impl EventLog {
    pub fn new(facts: &'static Facts) -> Self {
        Self { facts, events: Vec::new() }
    }
}

impl Observer for EventLog {
    fn observe(&mut self, vm: &mut Vm, event: &Event<'_>) {
        let kind = match *event {
            _ if self.events.len() >= MAX_EVENTS => return,
            Event::Access { access, .. } => {
                let is_users = !vm.is_in_region() && is_users_race(vm, self.facts, access);
                LoggedKind::Access { access, is_users }
            }
            Event::Acquire(lock) => LoggedKind::Acquire(lock),
            Event::Release(lock) => LoggedKind::Release(lock),
            Event::Start(number) => LoggedKind::Start(number, vm.thread_name(number)),
            Event::Join(thread) => LoggedKind::Join(vm.name_of_thread(thread)),
            Event::SeeLife(thread) => LoggedKind::SeeLife(thread),
            Event::Synchronize => LoggedKind::Synchronize,
            _ => return,
        };
        let stack = match kind {
            LoggedKind::Access { is_users: true, .. } | LoggedKind::Acquire(_) => {
                vm.frames().collect()
            }
            _ => Vec::new(),
        };
        self.events.push(Logged { thread: vm.running.thread, kind, stack });
    }
}
