//! Turns the logs of single executions into warnings, and into windows of threads to search.
//!
//! A thread's number depends on the schedule, so a window holds names.

use std::collections::BTreeSet;
use std::sync::Arc;

use execution::{Logged, LoggedKind, Races};
use explain::{Explainer, Suspect, Warning};
use heuristics::suspicion::{self, Action, Dependencies, Sign};
use mc_core::Window;
use rustc_hash::FxHashSet;
use vm::{LocationId, Lock, Mode, Order, StackFrame};

use crate::pass::Findings;

/// Beyond this many, windows stand in each other's way.
const MAX_WINDOWS: usize = 48;
const MAX_WARNINGS: usize = 100;

#[derive(Clone, Default)]
pub(crate) struct Suspicions {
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
    /// The position of each in `logged`.
    positions: Vec<usize>,
    logged: &'a [Logged],
    /// By thread.
    names: Vec<&'a str>,
}

impl Suspicions {
    /// The explainer's execution must still be at the end of the log.
    pub fn learn(&mut self, explainer: &mut Explainer<'_>, events: &[Logged]) {
        let log = Log::new(events);
        let signs = suspicion::signs(&log.events);
        let mut groups = BTreeSet::new();
        for sign in &signs {
            groups.insert(sign.threads(&log.events));
            let (subject, suspect) = log.suspect(sign);
            if self.has_room_for(&subject) {
                self.warnings.push((subject, explainer.warning(events, &suspect)));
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
    fn new(events: &'a [Logged]) -> Self {
        let mut log =
            Self { events: Vec::new(), positions: Vec::new(), logged: events, names: vec!["main"] };
        // By the VM's thread number, which is used again.
        let mut threads = vec![0];
        for (position, event) in events.iter().enumerate() {
            let thread = threads.get(event.thread).copied().unwrap_or(0);
            let action = match &event.kind {
                LoggedKind::Access { access, is_users: true } => Some(Action::Access {
                    variable: u64::from(access.object.0) << 32 | u64::from(access.start),
                    is_write: access.mode == Mode::Write,
                    needs_lock: access.order == Order::Plain,
                }),
                LoggedKind::Acquire(lock) => number_of(*lock).map(Action::Acquire),
                LoggedKind::Release(lock) => number_of(*lock).map(Action::Release),
                LoggedKind::Start(number, name) => {
                    threads.resize(threads.len().max(number + 1), 0);
                    threads[*number] = log.names.len();
                    log.names.push(name);
                    Some(Action::Start(threads[*number]))
                }
                LoggedKind::Join(name) => {
                    log.names.iter().rposition(|it| it == name).map(Action::Join)
                }
                _ => None,
            };
            if let Some(action) = action {
                log.events.push(suspicion::Event { thread, action });
                log.positions.push(position);
            }
        }
        log
    }

    fn suspect(&self, sign: &Sign) -> (Subject, Suspect) {
        let in_log = |pair: &[usize; 2]| pair.map(|event| self.positions[event]);
        match sign {
            Sign::UnprotectedAccess(pair) => {
                let LoggedKind::Access { access, .. } = self.logged[in_log(pair)[0]].kind else {
                    unreachable!("a lockset is about accesses")
                };
                (
                    Subject::Location(access.location),
                    Suspect::UnprotectedAccess(access.location, in_log(pair)),
                )
            }
            Sign::LockCycle(links) => {
                let links = Vec::from_iter(links.iter().map(in_log));
                let stacks = links.iter().map(|link| &self.logged[link[1]].stack);
                let places =
                    stacks.filter_map(|it| it.iter().find(|it| it.method.class.is_user_code));
                (
                    Subject::Waits(places.map(|place| place.describe()).collect()),
                    Suspect::LockCycle(links),
                )
            }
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
