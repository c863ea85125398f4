//! Runs single executions under a log, for the analyses of `suspicions`.
//!
//! Such an execution obeys the same rules as those of the search, but stores no state.

use execution::{Course, EventLog, Execution, Logged, MAX_EVENTS, Move, Start};
use explain::Analysis;
use mc_core::{Halt, Model};
use vm::{Failure, Launch, Stop, Suspension, Timer, identity_hash};

use super::Checker;
use crate::options::CheckOptions;
use crate::pass::halt_of;

/// Where an execution is cut off.
#[derive(Clone, Copy)]
struct Limits {
    instructions: u64,
    events: usize,
}

/// A search watches many executions, also of programs that never end.
const IN_SEARCH: Limits = Limits { instructions: 1_000_000, events: 4_000 };
const IN_ANALYSIS: Limits = Limits { instructions: 500_000_000, events: MAX_EVENTS };
/// Nothing collects garbage meanwhile.
const MAX_WORDS: usize = 1 << 26;

const TRANSITION_TICKS: u64 = 1 << 8;
/// A thread gives way after this many transitions in a row, in case it waits by spinning.
const MAX_BURST: u32 = 50;

/// Watches one execution for signs of races and deadlocks. Its output is not shown, and its
/// standard input is empty.
pub fn analyze(launch: Launch, library: &'static explain::Library) -> Result<Analysis, Failure> {
    let mut checker = Checker::new(launch, library, CheckOptions::default())?;
    loop {
        let watched = checker.start(&|_| None).and_then(|_| {
            let is_complete = checker.watch_one(0, IN_ANALYSIS)?;
            Ok(Analysis { warnings: checker.observations().warnings, is_complete })
        });
        match watched {
            Ok(analysis) => return Ok(analysis),
            Err(Halt::Restart) => {}
            Err(Halt::BadInput(message)) => return Err(Failure::BadInput(message)),
            Err(Halt::Unsupported(message)) => return Err(Failure::Unsupported(message)),
            Err(Halt::Incomplete(message)) => return Err(Failure::Incomplete(message)),
        }
    }
}

impl Checker {
    pub(super) fn watch_briefly(&mut self, seed: u64) -> Result<(), Halt> {
        self.watch_one(seed, IN_SEARCH).map(drop)
    }

    /// Says whether the execution was watched to its end.
    fn watch_one(&mut self, seed: u64, limits: Limits) -> Result<bool, Halt> {
        let pass = self.pass.as_mut().expect("the search has started");
        pass.restore(pass.initial);
        let (events, has_ended) = run_watched(&mut pass.execution, seed, limits)?;
        self.suspicions.learn(&mut pass.explainer(), &events);
        // Logging and analysing an event takes about as long as a move.
        pass.moves_made += events.len() as u64;
        Ok(has_ended && events.len() < MAX_EVENTS)
    }
}

/// Gives the log, and whether the execution has ended. It stays where it has got to.
fn run_watched(
    execution: &mut Execution,
    seed: u64,
    limits: Limits,
) -> Result<(Vec<Logged>, bool), Halt> {
    let watched_all_reads = execution.watch_all_reads(true);
    let rules = &mut execution.rules;
    rules.steering = Some(Box::default());
    rules.observers.attach(EventLog::new(rules.facts()));
    rules.branches.forget_paths();
    let has_ended = run_by_seed(execution, seed, limits);
    execution.watch_all_reads(watched_all_reads);
    let rules = &mut execution.rules;
    rules.steering = None;
    rules.budget.settle();
    rules.branches.forget_paths();
    let log: EventLog = rules.observers.detach().expect("it was attached");
    Ok((log.events, has_ended?))
}

/// With the seed 0 each thread runs for as long as it can. Others switch more often.
fn run_by_seed(execution: &mut Execution, seed: u64, limits: Limits) -> Result<bool, Halt> {
    let (mut thread, mut burst, mut blocked_in_a_row) = (0, 0, 0);
    let mut random = (seed ^ seed >> 32) as u32;
    let switch_odds = [0, 2, 32, 8][seed as usize % 4];
    let last_instruction = execution.vm.running.instructions + limits.instructions;
    let logged =
        |it: &Execution| it.rules.observers.get::<EventLog>().map_or(0, |log| log.events.len());
    while execution.vm.running.instructions < last_instruction
        && logged(execution) < limits.events
        && execution.vm.state.heap.fresh_words() < MAX_WORDS
        && execution.rules.budget.lack_of_room(&execution.vm.state.heap, 0).is_none()
        && execution.rules.budget.lack_of_time().is_none()
    {
        random = identity_hash(random);
        let mut start = Start::Run;
        if blocked_in_a_row >= execution.vm.state.threads.len() {
            let timers = execution.vm.state.threads.iter().map(|it| it.status.timer).enumerate();
            let timed = timers.filter(|(_, timer)| *timer != Timer::None);
            let Some(earliest) = timed.min_by_key(|(_, timer)| timer.remaining()) else {
                return Ok(true);
            };
            (thread, start, blocked_in_a_row) = (earliest.0, Start::Expire, 0);
        } else if blocked_in_a_row > 0 || burst == MAX_BURST {
            (thread, burst) = ((thread + 1) % execution.vm.state.threads.len(), 0);
        } else if random % 64 < switch_odds {
            (thread, burst) = ((random >> 8) as usize % execution.vm.state.threads.len(), 0);
        }
        burst += 1;
        match take_watched_move(execution, &Move::new(thread, start))? {
            None => return Ok(true),
            Some(true) => blocked_in_a_row = 0,
            Some(false) => blocked_in_a_row += 1,
        }
    }
    Ok(false)
}

/// Says whether the thread could move, and gives `None` if the execution is over.
fn take_watched_move(execution: &mut Execution, chosen: &Move) -> Result<Option<bool>, Halt> {
    let thread = usize::from(chosen.thread);
    if !execution.vm.state.threads[thread].is_alive() {
        return Ok(Some(false));
    }
    execution.rules.accesses.clear();
    execution.begin_move(chosen);
    execution.steer(Course::Free);
    let suspension = execution.resume(thread, TRANSITION_TICKS);
    if execution.has_interned_a_literal() {
        return Err(Halt::Restart);
    }
    match suspension {
        Suspension::Blocked => Ok(Some(execution.rules.transition.has_progressed)),
        Suspension::Stopped(stop) => match *stop {
            Stop::Halted(_) | Stop::Failed(..) => Ok(None),
            other => Err(halt_of(other)),
        },
        _ => Ok(Some(true)),
    }
}
