//! Workers on several threads. Each has a model of its own, and they share the budget and the end.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};
use std::time::Instant;
use std::{panic, thread};

use super::{Budget, Conclusion, Options, Report, Team, run};
use crate::Model;

/// As much as a main thread usually has.
const STACK_BYTES: usize = 8 << 20;

/// Searches like [`super::search`], and starts up to `helpers` threads if that takes a while.
///
/// Each thread runs `help`, which builds a model and calls [`Helper::search`], and whose second
/// result is handed back. From then on the helpers are the scouts, and this thread only leads.
pub fn search_in_parallel<M: Model<Counterexample: Send>, Extra: Send>(
    model: &mut M,
    team: Team<M>,
    options: &Options,
    helpers: usize,
    help: impl Fn(Helper<'_>) -> Option<(Report<M::Counterexample>, Extra)> + Sync,
) -> (Report<M::Counterexample>, Vec<Extra>) {
    let (crew, help) = (&Crew::new(helpers), &help);
    thread::scope(|scope| {
        let mut threads = Vec::new();
        let mut hire = || {
            for number in 0..helpers {
                let work = move || {
                    let _alarm = EndOnPanic(crew);
                    help(Helper { number, crew, options })
                };
                // A system that has no thread to spare costs speed, and nothing else.
                threads.extend(
                    thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work),
                );
            }
            helpers > 0 && threads.len() == helpers
        };
        let _alarm = EndOnPanic(crew);
        let mut report = run(model, team, options, Seat::leader(crew), Some(&mut hire));
        crew.end(&report.conclusion);
        let mut extras = Vec::new();
        for thread in threads {
            let result = thread.join().unwrap_or_else(|panic| panic::resume_unwind(panic));
            if let Some((theirs, extra)) = result {
                report.absorb(theirs, options.keep_going);
                extras.push(extra);
            }
        }
        (report, extras)
    })
}

/// A thread's place in a parallel search.
pub struct Helper<'a> {
    /// From 0.
    pub number: usize,
    crew: &'a Crew,
    options: &'a Options,
}

impl Helper<'_> {
    /// Takes a team without a leader. Ends the whole search at any conclusion but `Incomplete`.
    pub fn search<M: Model>(&self, model: &mut M, team: Team<M>) -> Report<M::Counterexample> {
        let seat = Seat { crew: self.crew, is_leader: false, bytes: 0 };
        let report = run(model, team, self.options, seat, None);
        if !matches!(report.conclusion, Conclusion::Incomplete(_)) {
            self.crew.end(&report.conclusion);
        }
        report
    }

    /// Whether some worker has come to a conclusion other than `Incomplete`.
    pub fn is_search_decided(&self) -> bool {
        self.crew.is_decided.load(Relaxed)
    }

    /// If not, the others go on and count on this helper to free its model.
    pub fn is_search_over(&self) -> bool {
        self.crew.is_over.load(Relaxed)
            || self.options.budget.check_time(self.crew.started).is_some()
    }
}

/// What all workers share.
pub(super) struct Crew {
    pub started: Instant,
    helpers: usize,
    is_over: AtomicBool,
    is_decided: AtomicBool,
    states: AtomicU64,
    bytes: AtomicUsize,
}

impl Crew {
    pub fn new(helpers: usize) -> Self {
        let (is_over, is_decided, states, bytes) = Default::default();
        Self { started: Instant::now(), helpers, is_over, is_decided, states, bytes }
    }

    fn end(&self, conclusion: &Conclusion) {
        self.is_decided.fetch_or(!matches!(conclusion, Conclusion::Incomplete(_)), Relaxed);
        self.is_over.store(true, Relaxed);
    }
}

struct EndOnPanic<'a>(&'a Crew);

impl Drop for EndOnPanic<'_> {
    fn drop(&mut self) {
        if thread::panicking() {
            self.0.is_over.store(true, Relaxed);
        }
    }
}

/// One worker's account with the crew. Each check gives the reason to stop, if there is one.
pub(super) struct Seat<'a> {
    pub crew: &'a Crew,
    is_leader: bool,
    /// Its part of the crew's bytes.
    bytes: usize,
}

impl<'a> Seat<'a> {
    pub fn leader(crew: &'a Crew) -> Self {
        Self { crew, is_leader: true, bytes: 0 }
    }

    pub fn check_time(&self, budget: &Budget) -> Option<String> {
        if self.crew.is_over.load(Relaxed) {
            return Some("another worker has ended the search".to_owned());
        }
        budget.check_time(self.crew.started)
    }

    pub fn check_new_state(&self, budget: &Budget) -> Option<String> {
        // Without a limit, workers need not contend for the counter.
        budget.max_states?;
        budget.check_states(self.crew.states.fetch_add(1, Relaxed) + 1)
    }

    /// Helpers stop well before the limit, so that the leader can have all the memory for a proof.
    pub fn check_memory(&mut self, budget: &Budget, bytes: usize) -> Option<String> {
        let change = bytes.wrapping_sub(std::mem::replace(&mut self.bytes, bytes));
        let total = self.crew.bytes.fetch_add(change, Relaxed).wrapping_add(change);
        budget.check_memory(if self.is_leader { total } else { total + total / 4 })
    }

    /// Whether this worker's scouts should give up memory. The helpers together may hold half of
    /// it, and only while enough is left for the leader.
    pub fn is_crowded(&self, budget: &Budget, bytes: usize) -> bool {
        let total = self.crew.bytes.load(Relaxed) - self.bytes + bytes;
        budget.max_memory.is_some_and(|all| {
            total > all / 4 * 3 || !self.is_leader && bytes > all / 2 / self.crew.helpers
        })
    }
}

impl Drop for Seat<'_> {
    fn drop(&mut self) {
        self.crew.bytes.fetch_sub(self.bytes, Relaxed);
    }
}
