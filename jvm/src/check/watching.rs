//! Runs single executions under a log, for the analyses of `suspicions`.
//!
//! Such an execution obeys the same rules as those of the search, but stores no state.

use mc_core::{Halt, Model};

use super::checker::Checker;
use super::events::{Event, MAX_EVENTS};
use super::observer::{Course, Observer};
use super::pass::Pass;
use super::transition::Move;
use crate::heap::identity_hash;
use crate::interpreter::Suspension;
use crate::report::Analysis;
use crate::schedule::Start;
use crate::thread::Timer;
use crate::trap::Stop;
use crate::{CheckOptions, Failure, Launch, Library, Vm};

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

const TURN_TICKS: u64 = 1 << 8;
/// A thread gives way after this many turns in a row, in case it waits by spinning.
const MAX_BURST: u32 = 50;

/// Watches one execution for signs of races and deadlocks. Its output is not shown, and its
/// standard input is empty.
pub fn analyze(launch: Launch, library: Library) -> Result<Analysis, Failure> {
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
        let watched = pass.run_watched(seed, limits).map(|(events, has_ended)| {
            self.suspicions.learn(&mut pass.vm, &events);
            // Logging and analysing an event takes about as long as a move.
            pass.moves_made += events.len() as u64;
            has_ended && events.len() < MAX_EVENTS
        });
        pass.vm.observer = None;
        watched
    }
}

impl Pass {
    /// Leaves the VM at the end of the execution, and its observer in place.
    fn run_watched(&mut self, seed: u64, limits: Limits) -> Result<(Vec<Event>, bool), Halt> {
        let vm = &mut self.vm;
        self.store.restore(vm, self.initial);
        let mut observer = Observer::default();
        observer.events = Some(Vec::new());
        vm.observer = Some(Box::new(observer));
        vm.branches.open_paths.clear();
        let watched = std::mem::replace(&mut vm.knowledge.watches_all_reads, true);
        let has_ended = vm.run_by_seed(seed, limits);
        vm.allowance.settle();
        vm.knowledge.watches_all_reads = watched;
        vm.branches.open_paths.clear();
        let events = vm.observer.as_mut().and_then(|observer| observer.events.take());
        Ok((events.unwrap_or_default(), has_ended?))
    }
}

impl Vm {
    /// With the seed 0 each thread runs for as long as it can. Others switch more often.
    fn run_by_seed(&mut self, seed: u64, limits: Limits) -> Result<bool, Halt> {
        let (mut thread, mut burst, mut blocked_in_a_row) = (0, 0, 0);
        let mut random = (seed ^ seed >> 32) as u32;
        let switch_odds = [0, 2, 32, 8][seed as usize % 4];
        let last_instruction = self.instructions + limits.instructions;
        let logged =
            |vm: &Vm| vm.observer.as_ref().and_then(|it| it.events.as_ref()).map_or(0, Vec::len);
        while self.instructions < last_instruction
            && logged(self) < limits.events
            && self.heap.fresh_words() < MAX_WORDS
            && self.lack_of_room(0).is_none()
        {
            random = identity_hash(random);
            let mut start = Start::Run;
            if blocked_in_a_row >= self.threads.len() {
                let timers = self.threads.iter().map(|it| it.status.timer).enumerate();
                let timed = timers.filter(|(_, timer)| *timer != Timer::None);
                let Some(earliest) = timed.min_by_key(|(_, timer)| timer.remaining()) else {
                    return Ok(true);
                };
                (thread, start, blocked_in_a_row) = (earliest.0, Start::Expire, 0);
            } else if blocked_in_a_row > 0 || burst == MAX_BURST {
                (thread, burst) = ((thread + 1) % self.threads.len(), 0);
            } else if random % 64 < switch_odds {
                (thread, burst) = ((random >> 8) as usize % self.threads.len(), 0);
            }
            burst += 1;
            match self.take_watched_turn(&Move::new(thread, start))? {
                None => return Ok(true),
                Some(true) => blocked_in_a_row = 0,
                Some(false) => blocked_in_a_row += 1,
            }
        }
        Ok(false)
    }

    /// Says whether the thread could move, and gives `None` if the execution is over.
    fn take_watched_turn(&mut self, chosen: &Move) -> Result<Option<bool>, Halt> {
        let thread = usize::from(chosen.thread);
        if !self.threads[thread].is_alive() {
            return Ok(Some(false));
        }
        self.turn.footprint.clear();
        self.begin_move(chosen);
        self.begin_observed_turn(Course::Free);
        let suspension = self.resume(thread, TURN_TICKS);
        if self.has_interned_a_literal() {
            return Err(Halt::Restart);
        }
        match suspension {
            Suspension::Blocked => Ok(Some(self.turn.has_progressed)),
            Suspension::Stopped(stop) => match *stop {
                Stop::Halted(_) | Stop::Failed(..) => Ok(None),
                Stop::Revoked => Err(Halt::Restart),
                other => Err(other.into_failure().into()),
            },
            _ => Ok(Some(true)),
        }
    }
}
