//! A log of what the threads of one concrete execution do, for analyses that need its history.
//!
//! Objects go by their addresses, so the execution must run without a restore in between.

use vm::{Access, CodePlace, Event, LocationId, Lock, Observer, Vm};
use weak_memory::{Clocks, Step};

use super::ownership::is_users_race;
use crate::library::Facts;

/// A longer log is cut off.
pub const MAX_EVENTS: usize = 200_000;

pub struct EventLog {
    facts: &'static Facts,
    pub events: Vec<Logged>,
    /// The user's first race on each location.
    pub races: Vec<Unordered>,
    clocks: Clocks,
}

/// Two accesses that happens-before does not order.
#[derive(Clone, Copy)]
pub struct Unordered {
    pub location: LocationId,
    /// Their positions in the log.
    pub events: [usize; 2],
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
}

impl EventLog {
    pub fn new(facts: &'static Facts) -> Self {
        Self { facts, events: Vec::new(), races: Vec::new(), clocks: Clocks::default() }
    }

    /// The step of an access comes after its event.
    pub(crate) fn follow(&mut self, thread: u16, step: &Step) {
        if self.events.len() >= MAX_EVENTS {
            return;
        }
        let position = self.events.len().saturating_sub(1);
        if let (Some((earlier, at)), Step::Access(later)) =
            (self.clocks.advance(thread, step, position), step)
            && earlier.is_users
            && later.is_users
            && self.races.iter().all(|it| it.location != later.location)
        {
            self.races.push(Unordered { location: later.location, events: [at, position] });
        }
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
