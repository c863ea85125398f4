//! Turns the logs of single executions into warnings, and into windows of threads to search.
//!
//! A thread's number depends on the schedule, so a window holds names.

use std::collections::BTreeSet;
use std::sync::Arc;

use heuristics::suspicion::{self, Action, Dependencies, Sign};
use mc_core::Window;
use rustc_hash::FxHashSet;

use super::Lock;
use super::events::{Event, EventKind};
use super::findings::Findings;
use crate::program::LocationId;
use crate::report::{StackFrame, Warning, WarningKind, WarningSite};
use crate::{Mode, Order, Races, Ref, Vm};

/// Beyond this many, windows stand in each other's way.
const MAX_WINDOWS: usize = 48;
const MAX_WARNINGS: usize = 100;

#[derive(Clone, Default)]
pub(super) struct Suspicions {
    warnings: Vec<(Subject, Warning)>,
    /// By [`Window`].
    windows: Vec<Arc<BTreeSet<String>>>,
}

/// Tells warnings apart, and says what would confirm one.
#[derive(Clone, PartialEq)]
enum Subject {
    Location(LocationId),
    /// Where the threads of a lock cycle would wait.
    Waits(FxHashSet<StackFrame>),
}

/// An execution in the terms of the analyses.
struct Log<'a> {
    events: Vec<suspicion::Event>,
    /// By event.
    originals: Vec<&'a Event>,
    /// By thread.
    names: Vec<&'a str>,
}

impl Suspicions {
    /// `vm` must still be at the end of the execution.
    pub fn learn(&mut self, vm: &mut Vm, events: &[Event]) {
        let log = Log::new(events);
        let signs = suspicion::signs(&log.events);
        let mut groups = BTreeSet::new();
        for sign in &signs {
            groups.insert(sign.threads(&log.events));
            let subject = log.subject(sign);
            if self.has_room_for(&subject) {
                self.warnings.push((subject, log.warning(vm, sign)));
            }
        }
        let dependencies = Dependencies::of(&log.events);
        let all: BTreeSet<_> = groups.iter().flatten().copied().collect();
        for group in [all].into_iter().filter(|all| !all.is_empty()).chain(groups) {
            for threads in
                [dependencies.with_starters(group.clone()), dependencies.with_writers(group)]
            {
                self.add_window(Arc::new(
                    threads.iter().map(|&it| log.names[it].to_owned()).collect(),
                ));
            }
        }
    }

    pub fn absorb(&mut self, other: Self) {
        for warning in other.warnings {
            if self.has_room_for(&warning.0) {
                self.warnings.push(warning);
            }
        }
        other.windows.into_iter().for_each(|window| self.add_window(window));
    }

    fn has_room_for(&self, subject: &Subject) -> bool {
        self.warnings.len() < MAX_WARNINGS && self.warnings.iter().all(|it| it.0 != *subject)
    }

    fn add_window(&mut self, window: Arc<BTreeSet<String>>) {
        if self.windows.len() < MAX_WINDOWS && !self.windows.contains(&window) {
            self.windows.push(window);
        }
    }

    /// The narrowest first.
    pub fn windows(&self) -> Vec<Window> {
        let mut windows: Vec<Window> = (0..self.windows.len() as u32).map(Window).collect();
        windows.sort_by_key(|window| self.windows[window.0 as usize].len());
        windows
    }

    pub fn threads_of(&self, window: Window) -> Arc<BTreeSet<String>> {
        Arc::clone(&self.windows[window.0 as usize])
    }

    /// The warnings that no race or deadlock found so far bears out.
    pub fn unconfirmed(&self, findings: &Findings, races: Races) -> Vec<Warning> {
        let open = self.warnings.iter().filter(|(subject, _)| match subject {
            Subject::Location(it) => races != Races::Off && !findings.racy_locations.contains(it),
            Subject::Waits(places) => !findings.has_deadlock_at(places),
        });
        open.map(|(_, warning)| warning.clone()).collect()
    }
}

impl<'a> Log<'a> {
    fn new(events: &'a [Event]) -> Self {
        let mut log = Self { events: Vec::new(), originals: Vec::new(), names: vec!["main"] };
        // By the VM's thread number, which is used again.
        let mut threads = vec![0];
        for event in events {
            let thread = threads.get(event.thread).copied().unwrap_or(0);
            let action = match &event.kind {
                EventKind::Access { access, is_users: true } => Some(Action::Access {
                    variable: u64::from(access.object.0) << 32 | u64::from(access.start),
                    is_write: access.mode == Mode::Write,
                    needs_lock: access.order == Order::Plain,
                }),
                EventKind::Acquire(lock) => number_of(*lock).map(Action::Acquire),
                EventKind::Release(lock) => number_of(*lock).map(Action::Release),
                EventKind::Start(number, name) => {
                    threads.resize(threads.len().max(number + 1), 0);
                    threads[*number] = log.names.len();
                    log.names.push(name);
                    Some(Action::Start(threads[*number]))
                }
                EventKind::Join(name) => {
                    log.names.iter().rposition(|it| it == name).map(Action::Join)
                }
                _ => None,
            };
            if let Some(action) = action {
                log.events.push(suspicion::Event { thread, action });
                log.originals.push(event);
            }
        }
        log
    }

    fn subject(&self, sign: &Sign) -> Subject {
        match sign {
            Sign::UnprotectedAccess([first, _]) => Subject::Location(self.access(*first).location),
            Sign::LockCycle(links) => {
                let stacks = links.iter().map(|link| &self.originals[link[1]].stack);
                let places =
                    stacks.filter_map(|it| it.iter().find(|it| it.method.class.is_user_code));
                Subject::Waits(places.map(|place| place.describe()).collect())
            }
        }
    }

    fn warning(&self, vm: &mut Vm, sign: &Sign) -> Warning {
        let site = |event: usize, action| WarningSite {
            thread: self.names[self.events[event].thread].to_owned(),
            action,
            stack: crate::thread::describe(self.originals[event].stack.iter().copied()),
        };
        match sign {
            Sign::UnprotectedAccess(pair) => {
                let location = vm.name_location(self.access(pair[0]).location);
                let sites = pair.map(|event| match self.access(event).mode {
                    Mode::Read => site(event, format!("reads {location}")),
                    Mode::Write => site(event, format!("writes {location}")),
                });
                let [first, second] = [&sites[0].thread, &sites[1].thread];
                let message = format!("{first} and {second} use {location} with no lock in common");
                Warning { kind: WarningKind::UnprotectedAccess, message, sites: sites.into() }
            }
            Sign::LockCycle(links) => {
                let sites = links.iter().map(|link| {
                    let [outer, inner] = link.map(|event| vm.name_object(self.lock(event)));
                    site(link[1], format!("locks `{inner}` while it holds `{outer}`"))
                });
                let message =
                    format!("{} threads take locks in orders that form a cycle", links.len());
                Warning { kind: WarningKind::LockCycle, message, sites: sites.collect() }
            }
        }
    }

    fn access(&self, event: usize) -> super::Access {
        match self.originals[event].kind {
            EventKind::Access { access, .. } => access,
            _ => unreachable!("a lockset is about accesses"),
        }
    }

    fn lock(&self, event: usize) -> Ref {
        match self.events[event].action {
            Action::Acquire(number) => Ref(number as u32),
            _ => unreachable!("a lock cycle is about acquisitions"),
        }
    }
}

/// Its low half is the object. The lock of a class's initialisation protects nothing later on.
fn number_of(lock: Lock) -> Option<u64> {
    match lock {
        Lock::Monitor(object) => Some(object.0.into()),
        Lock::Library(object) => Some(1 << 32 | u64::from(object.0)),
        Lock::Initialization(_) => None,
    }
}
