//! Finds all that can happen in one state.

use mc_core::{Expansion, Guide, Halt, StateId, Successor};
use smallvec::SmallVec;

use super::deadlock::{Stuck, find_deadlock};
use super::knowledge::Site;
use super::measures::Departure;
use super::pass::Pass;
use super::transition::{Move, run_turn};
use crate::guide::Guidance;
use crate::interpreter::Suspension;
use crate::report::{StackFrame, ThrowableReport, Violation};
use crate::schedule::Start;
use crate::thread::Timer;
use crate::trap::Stop;
use crate::vm::Purpose;

/// Who moves when the clock does so on its own.
pub(super) const CLOCK: mc_core::Actor = u16::MAX;

/// No budget is checked between the answers to the choices of one turn.
const MAX_COMBINATIONS: u32 = 100_000;

/// Something wrong in a state.
pub enum Fault {
    /// This move ends in a throwable that nothing catches.
    Failure(Move),
    Deadlock,
    /// The invariant of this name does not hold.
    Invariant(String),
    /// These threads reach conflicting accesses at these sites.
    Race([(u16, Site); 2]),
    /// The test can never end from here, though threads still move.
    EndlessTest,
    /// It was found apart from the search, with an execution of its own.
    Told(Box<Violation>),
}

/// Where a move leads.
pub(super) enum Arrival {
    State(StateId),
    /// The thread cannot move.
    Stuck(Stuck),
    /// The program has ended, or a false assumption has dropped the execution.
    End,
    Failure(Vec<ThrowableReport>),
}

impl Pass {
    pub fn expand(&mut self, state: StateId, out: &mut Expansion<Fault>) -> Result<(), Halt> {
        self.expand_for(state, out, &mut Guidance::default())
    }

    pub fn expand_for(
        &mut self,
        state: StateId,
        out: &mut Expansion<Fault>,
        guidance: &mut Guidance,
    ) -> Result<(), Halt> {
        self.begin_expansion(state, out)?;
        let (threads, inside_window) = self.threads_in_order(guidance);
        let mut stuck = SmallVec::<[Stuck; 8]>::new();
        let mut reads_clock = false;
        for (position, thread) in threads.into_iter().enumerate() {
            // A thread outside the window moves only if no other can, or if time is at stake.
            if position >= inside_window
                && !out.enabled.is_empty()
                && !reads_clock
                && !stuck.iter().any(Stuck::has_deadline)
            {
                break;
            }
            match self.add_moves(state, Move::new(thread, Start::Run), out, guidance)? {
                Some(waiting) => stuck.push(waiting),
                None => reads_clock |= self.vm.turn.has_read_clock,
            }
        }
        self.conclude_expansion(state, &stuck, reads_clock, out, guidance)
    }

    /// Adds what depends on all threads, once each has been tried: races, the clock and deadlocks.
    pub fn conclude_expansion(
        &mut self,
        state: StateId,
        stuck: &[Stuck],
        reads_clock: bool,
        out: &mut Expansion<Fault>,
        guidance: &mut Guidance,
    ) -> Result<(), Halt> {
        out.blocked = stuck.len() as u32;
        self.check_races(state, out);

        if reads_clock || stuck.iter().any(Stuck::has_deadline) {
            for chosen in self.clock_moves(state, stuck, &out.enabled, reads_clock)? {
                self.add_moves(state, chosen, out, guidance)?;
            }
        }
        // What a test leaves behind may wait for good.
        let is_idle = out.enabled.is_empty() && {
            self.store.restore(&mut self.vm, state);
            self.vm.has_test_ended()
        };
        out.may_end |= is_idle;
        self.findings.has_ended |= is_idle;
        if let Some(threads) = find_deadlock(stuck, is_idle || !out.enabled.is_empty()) {
            self.found_deadlock(state, &threads, out)?;
        }
        if self.vm.semantics.spurious_wakeups {
            for waiting in stuck.iter().filter(|it| it.blocker.allows_spurious_wakeup()) {
                self.add_moves(state, Move::new(waiting.thread, Start::Spurious), out, guidance)?;
            }
        }
        if guidance.guide == Guide::Blocked {
            self.count_blocked(&mut out.successors);
        }
        Ok(())
    }

    /// Adds the moves of one thread. Says `false` if those depend on the others or on the clock.
    pub fn step(
        &mut self,
        state: StateId,
        thread: usize,
        out: &mut Expansion<Fault>,
        guidance: &mut Guidance,
    ) -> Result<bool, Halt> {
        self.begin_expansion(state, out)?;
        let needs_all = match self.add_moves(state, Move::new(thread, Start::Run), out, guidance)? {
            Some(stuck) => {
                stuck.timer != Timer::None
                    || self.vm.semantics.spurious_wakeups && stuck.blocker.allows_spurious_wakeup()
            }
            None => self.vm.turn.has_read_clock,
        };
        // A fault is given only once, so it must not be lost.
        Ok(!needs_all || !out.faults.is_empty())
    }

    /// The living threads, those of the window first, and how many those are.
    fn threads_in_order(&self, guidance: &Guidance) -> (SmallVec<[usize; 16]>, usize) {
        let alive = (0..self.vm.threads.len()).filter(|&it| self.vm.threads[it].is_alive());
        let Some(window) = &guidance.window else { return (alive.collect(), usize::MAX) };
        let (mut threads, outside): (SmallVec<_>, _) =
            alive.partition(|&thread| window.contains(&self.vm.thread_name(thread)));
        let inside = threads.len();
        threads.extend(outside);
        (threads, inside)
    }

    pub fn begin_expansion(
        &mut self,
        state: StateId,
        out: &mut Expansion<Fault>,
    ) -> Result<(), Halt> {
        self.moves.clear();
        self.last_move = None;
        self.findings.is_in_doubt =
            self.vm.knowledge.may_have_delayed_read() && self.time.has_passed();
        if !self.findings.untold.is_empty() && !self.findings.is_paused {
            out.faults.extend(self.findings.untold.drain(..).map(Box::new).map(Fault::Told));
        }
        self.vm.turn.footprint.clear();
        self.store.restore(&mut self.vm, state);
        if self.vm.knowledge.has_predicates && !self.findings.is_paused {
            self.check_properties(state, out)?;
        }
        Ok(())
    }

    /// Makes a move, and leaves the VM where it ends.
    pub fn make_move(&mut self, state: StateId, chosen: &Move) -> Result<Arrival, Halt> {
        let suspension = self.run_move(state, chosen);
        self.arrive(chosen, suspension, false)
    }

    /// Like [`Pass::make_move`], for a move of an expansion, which may be a pruned one.
    fn make_expanding_move(&mut self, state: StateId, chosen: &Move) -> Result<Arrival, Halt> {
        if !self.pruning.is_surveying {
            return self.make_move(state, chosen);
        }
        let suspension = self.run_logged_move(state, chosen);
        self.arrive(chosen, suspension, true)
    }

    fn arrive(
        &mut self,
        chosen: &Move,
        suspension: Suspension,
        sorts: bool,
    ) -> Result<Arrival, Halt> {
        if self.vm.has_interned_a_literal() {
            return Err(Halt::Restart);
        }
        match suspension {
            Suspension::Blocked if !self.vm.turn.has_progressed => {
                Ok(Arrival::Stuck(self.vm.stuck(usize::from(chosen.thread))))
            }
            Suspension::Stopped(stop) => match *stop {
                Stop::Halted(_) => Ok(Arrival::End),
                Stop::Failed(_, throwables) => Ok(Arrival::Failure(throwables)),
                Stop::Revoked => Err(Halt::Restart),
                other => Err(other.into_failure().into()),
            },
            Suspension::Threw(throwable) => Err(Halt::Unsupported(format!(
                "Heddle does not model a throwable in the VM's own handling of a thread: {}",
                self.vm.sketch_throwable(throwable)
            ))),
            _ => {
                if sorts {
                    self.sort_like_threads();
                }
                let state = self.vm.save_in(&mut self.store);
                self.paths.arrive(&self.vm, state);
                Ok(Arrival::State(state))
            }
        }
    }

    pub fn run_move(&mut self, state: StateId, chosen: &Move) -> Suspension {
        self.moves_made += 1;
        self.store.restore(&mut self.vm, state);
        self.paths.begin_move(&mut self.vm, state);
        let suspension = match self.vm.begin_move(chosen) {
            true => run_turn(&mut self.vm, &mut self.store, usize::from(chosen.thread)),
            false => Suspension::Pause,
        };
        self.paths.end_move(&mut self.vm);
        suspension
    }

    /// Adds a move with every answer to its data choices, unless its thread is stuck.
    pub fn add_moves(
        &mut self,
        state: StateId,
        mut chosen: Move,
        out: &mut Expansion<Fault>,
        guidance: &mut Guidance,
    ) -> Result<Option<Stuck>, Halt> {
        let actor = if chosen.start == Start::Spin { CLOCK } else { chosen.thread };
        let most_transitions = out.transitions + MAX_COMBINATIONS;
        loop {
            guidance.begin_move(&mut self.vm);
            self.vm.machines.begin_move();
            let footsteps = self.vm.turn.footprint.len();
            let from = Departure { state, footsteps, instructions: self.vm.instructions };
            let arrival = match self.make_expanding_move(state, &chosen) {
                // The search may have let this thread sleep, and gone on by a later one.
                Err(_) if self.findings.is_paused || self.findings.is_aside => break,
                arrival => arrival?,
            };
            out.serves_request |= self.vm.machines.end_move(state, &arrival);
            match arrival {
                Arrival::Stuck(stuck) => return Ok(Some(stuck)),
                Arrival::State(state) => {
                    let mut successor = Successor::new(actor, state);
                    self.measure(from, &mut successor, guidance);
                    out.successors.push(successor);
                    self.moves.push(chosen.clone());
                }
                Arrival::End if self.vm.turn.is_dropped => self.findings.has_dropped = true,
                Arrival::End => {
                    (out.may_end, self.last_move) = (true, Some(chosen.clone()));
                    self.found_end();
                }
                Arrival::Failure(mut throwables) => {
                    let ThrowableReport { description, stack } = throwables.swap_remove(0);
                    if self.findings.is_new(description, stack) {
                        out.faults.push(Fault::Failure(chosen.clone()));
                    }
                }
            }
            out.transitions += 1;
            if !chosen.advance_picks(&self.vm) {
                break;
            }
            if out.transitions == most_transitions {
                let reason = "an atomic block has more than 100,000 combinations of choices";
                return Err(Halt::Incomplete(reason.to_owned()));
            }
        }
        // A wake-up that need never come does not make a thread able to move.
        if chosen.start != Start::Spurious {
            out.enabled.push(actor);
        }
        Ok(None)
    }

    fn found_end(&mut self) {
        self.findings.has_ended = true;
        if self.vm.purpose == (Purpose::Check { keeps_output: true }) && !self.findings.is_in_doubt
        {
            let output = String::from_utf8_lossy(&self.vm.output);
            if !self.findings.observations.outcomes.contains(&*output) {
                self.findings.observations.outcomes.insert(output.into_owned());
            }
        }
    }

    fn found_deadlock(
        &mut self,
        state: StateId,
        threads: &[usize],
        out: &mut Expansion<Fault>,
    ) -> Result<(), Halt> {
        self.store.restore(&mut self.vm, state);
        if self.vm.blames_other_test() {
            return Ok(());
        }
        let mut places = Vec::new();
        for &thread in threads {
            self.make_move(state, &Move::new(thread, Start::Run))?;
            let mut stack = self.vm.threads[thread].stack.places();
            places.extend(stack.find(|it| it.method.class.is_user_code).map(|it| it.describe()));
        }
        places.sort_by_cached_key(StackFrame::to_string);
        if self.findings.is_new_deadlock(places) {
            out.faults.push(Fault::Deadlock);
        }
        Ok(())
    }
}
