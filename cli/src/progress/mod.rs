//! Shows how a long search is getting on, and lets the user call it off.

mod interrupt;
mod wording;

use std::sync::{Mutex, MutexGuard, Once, PoisonError};
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

use mc_core::{Budget, ProgressMonitor};

use crate::output;
use wording::Snapshot;

/// Every search of this process reports here.
pub static MONITOR: ProgressMonitor = ProgressMonitor::new();

static BOARD: Mutex<Board> =
    Mutex::new(Board { searches: Vec::new(), finished: 0, is_suite: false });

const TICK: Duration = Duration::from_millis(250);
/// A short search shows nothing.
const FIRST_ON_A_TERMINAL: Duration = Duration::from_secs(1);
const FIRST_IN_A_LOG: Duration = Duration::from_secs(5);
/// By then the user wonders whether a search will ever end.
const UNTIL_THE_NOTE: Duration = Duration::from_secs(5);
const LONGEST_SILENCE_IN_A_LOG: Duration = Duration::from_secs(60);

struct Board {
    /// The oldest first.
    searches: Vec<Search>,
    finished: u64,
    is_suite: bool,
}

struct Search {
    thread: ThreadId,
    target: String,
    started: Instant,
    budget: Budget,
}

/// Runs the search of a program, and shows its progress meanwhile.
pub fn of_program<T>(target: &str, budget: Budget, search: impl FnOnce() -> T) -> T {
    static BEGINNING: Once = Once::new();
    BEGINNING.call_once(|| {
        interrupt::listen(&MONITOR);
        // Without this thread the search is silent, and no worse.
        let _ = thread::Builder::new().spawn(keep_showing);
    });
    let (thread, started) = (thread::current().id(), Instant::now());
    board().searches.push(Search { thread, target: target.to_owned(), started, budget });
    let result = search();
    let mut board = board();
    board.searches.retain(|search| search.thread != thread);
    board.finished += u64::from(board.is_suite);
    if board.searches.is_empty() {
        output::show_status("");
    }
    result
}

/// The same for one test of many, of which several may run at once.
pub fn of_test<T>(name: &str, budget: Budget, search: impl FnOnce() -> T) -> T {
    board().is_suite = true;
    of_program(name, budget, search)
}

fn keep_showing() {
    let is_terminal = output::has_status_line();
    let started = Instant::now();
    let mut due = if is_terminal { FIRST_ON_A_TERMINAL } else { FIRST_IN_A_LOG };
    let (mut states_before, mut shown_at) = (0, Duration::ZERO);
    let mut has_noted = false;
    loop {
        thread::sleep(TICK);
        // It stays locked, so that no line follows the end of the last search.
        let (board, now) = (board(), started.elapsed());
        // In a log, the results of a suite's short tests are progress enough.
        let is_long = |search: &&Search| is_terminal || search.started.elapsed() >= FIRST_IN_A_LOG;
        let Some(oldest) = board.searches.first().filter(is_long).filter(|_| now >= due) else {
            continue;
        };
        let usage = MONITOR.read();
        let line = wording::line(&Snapshot {
            target: &oldest.target,
            tests_done: board.is_suite.then_some(board.finished),
            elapsed: oldest.started.elapsed(),
            budget: oldest.budget,
            usage,
            rate: (usage.states - states_before) as f64 / (now - shown_at).as_secs_f64(),
            is_stopping: MONITOR.is_interrupted(),
        });
        (states_before, shown_at) = (usage.states, now);
        if is_terminal {
            output::show_status(&line);
            due = now + TICK * 3 / 2;
        } else {
            output::to_stderr(&format!("progress: {}\n", line.replace('\n', "\\n")));
            due = now + (2 * now).min(LONGEST_SILENCE_IN_A_LOG);
        }
        if !has_noted && oldest.started.elapsed() >= UNTIL_THE_NOTE && is_unlimited(oldest.budget) {
            output::to_stderr(wording::NO_LIMIT);
            has_noted = true;
        }
    }
}

/// Only memory would end such a search, which may take hours.
fn is_unlimited(budget: Budget) -> bool {
    budget.max_time.is_none() && budget.deadline.is_none() && budget.max_states.is_none()
}

fn board() -> MutexGuard<'static, Board> {
    BOARD.lock().unwrap_or_else(PoisonError::into_inner)
}
