//! Finds all that can happen in one state.

use execution::{Execution, Move, Perturbation, Site, Start, Stuck, find_deadlock};
use explain::{Limit, Violation};
use mc_core::{Expansion, Guide, Halt, StateId, Successor};
use smallvec::SmallVec;
use vm::{StackFrame, Stop, Suspension, ThrowableReport, Timer, Vm};

use super::measures::Departure;
use super::{Pass, halt_at, halt_for, halt_of};
use crate::guide::Guidance;

/// Who moves when the clock does so on its own.
pub(super) const CLOCK: mc_core::Actor = u16::MAX;

/// The most answers to the choices of one transition, which all wait in one expansion.
const MAX_COMBINATIONS: u32 = 100_000;

/// What a set keeps beside the text.
const BYTES_PER_OUTCOME: usize = 64;

/// Something wrong in a state.
#[derive(Clone)]
pub enum Fault {
    /// This move ends in a throwable that nothing catches.
    Failure(Move),
    Deadlock,
    /// The invariant of this name does not hold.
    Invariant(String),
    /// These threads reach conflicting accesses at these sites.
    Race([(u16, Site); 2]),
    /// The test or the program can never end from here, though threads still move.
    Livelock,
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
                Some(waiting) => {
                    self.try_out_wakeup(state, &waiting)?;
                    stuck.push(waiting);
                }
                None => reads_clock |= self.execution.rules.transition.has_read_clock,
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
        let wakers = self.spurious_wakers(state, stuck);
        self.check_races(state, out);

        if reads_clock || stuck.iter().any(Stuck::has_deadline) {
            for (chosen, _) in self.clock_moves(state, stuck, &out.enabled, reads_clock)? {
                self.add_moves(state, chosen, out, guidance)?;
            }
        }
        // What a test leaves behind may wait for good.
        let is_idle = out.enabled.is_empty() && {
            self.restore(state);
            self.execution.has_test_ended()
        };
        out.may_end |= is_idle;
        self.findings.has_ended |= is_idle;
        if let Some(threads) = find_deadlock(stuck, is_idle || !out.enabled.is_empty()) {
            self.found_deadlock(state, &threads, out)?;
        }
        for thread in wakers {
            self.add_moves(state, Move::new(thread, Start::Spurious), out, guidance)?;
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
                    || self.execution.rules.is_in_force(Perturbation::SpuriousWakeup)
                        && stuck.blocker.allows_spurious_wakeup()
            }
            None => self.execution.rules.transition.has_read_clock,
        };
        // A fault is given only once, so it must not be lost.
        Ok(!needs_all || !out.faults.is_empty())
    }

    /// The living threads, those of the window first, and how many those are.
    fn threads_in_order(&self, guidance: &Guidance) -> (SmallVec<[usize; 16]>, usize) {
        let alive = self.execution.living_threads();
        let Some(window) = &guidance.window else { return (alive.collect(), usize::MAX) };
        let (mut threads, outside): (SmallVec<_>, _) =
            alive.partition(|&thread| window.contains(&self.execution.vm.thread_name(thread)));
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
        self.trials.clear();
        self.vetoed.clear();
        (self.last_move, self.unsure_exits) = (None, 0);
        self.findings.is_in_doubt =
            self.execution.rules.assumptions.may_have_delayed_read() && self.time.has_passed();
        if !self.findings.untold.is_empty() && !self.findings.is_paused {
            out.faults.extend(self.findings.untold.drain(..).map(Box::new).map(Fault::Told));
        }
        // Before the first move, so that nothing measures the probes as part of that.
        self.soloist_of(state);
        self.execution.rules.accesses.clear();
        self.restore(state);
        if self.execution.rules.assumptions.has_predicates && !self.findings.is_paused {
            self.check_properties(state, out)?;
        }
        Ok(())
    }

    /// Makes a move, and leaves the VM where it ends.
    pub(super) fn make_move(&mut self, state: StateId, chosen: &Move) -> Result<Arrival, Halt> {
        self.at_its_pace(state, chosen, |pass, chosen| {
            let suspension = pass.run_move(state, chosen);
            pass.arrive(suspension, false)
        })
    }

    /// Like [`Pass::make_move`], for a move of an expansion, which may be a pruned one.
    fn make_expanding_move(&mut self, state: StateId, chosen: &Move) -> Result<Arrival, Halt> {
        if !self.pruning.is_looking_ahead {
            return self.make_move(state, chosen);
        }
        self.at_its_pace(state, chosen, |pass, chosen| {
            let suspension = pass.run_logged_move(state, chosen);
            pass.arrive(suspension, true)
        })
    }

    pub(super) fn arrive(&mut self, suspension: Suspension, sorts: bool) -> Result<Arrival, Halt> {
        if self.execution.has_interned_a_literal() {
            return Err(Halt::Restart);
        }
        self.execution.rules.budget.count_move(&self.store).map_err(halt_for)?;
        match suspension {
            Suspension::Blocked if !self.execution.rules.transition.has_progressed => {
                Ok(Arrival::Stuck(self.execution.stuck()))
            }
            Suspension::Stopped(stop) => match *stop {
                Stop::Halted(_) => Ok(Arrival::End),
                Stop::Failed(_, throwables) => Ok(Arrival::Failure(throwables)),
                other => Err(halt_of(other)),
            },
            Suspension::Threw(throwable) => Err(halt_for(self.execution.vm.escaped(throwable))),
            _ => {
                if sorts {
                    self.sort_symmetric_threads();
                }
                let state = self.execution.rules.budget.save(&self.execution.vm, &mut self.store);
                self.check_tenuring()?;
                self.paths.arrive(&self.execution.vm, state);
                Ok(Arrival::State(state))
            }
        }
    }

    pub fn run_move(&mut self, state: StateId, chosen: &Move) -> Suspension {
        self.moves_made += 1;
        let is_solo = self.soloist_of(state).makes(chosen);
        self.restore(state);
        self.paths.begin_move(&mut self.execution.rules.branches, state);
        let suspension = self.execution.make_move_as(is_solo, &mut self.store, chosen);
        self.paths.end_move(&mut self.execution.rules.branches);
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
            guidance.begin_move(&mut self.execution);
            self.execution.rules.charts.steps.clear();
            let accesses = self.execution.rules.accesses.len();
            let from =
                Departure { state, accesses, instructions: self.execution.vm.running.instructions };
            let arrival = match self.make_expanding_move(state, &chosen) {
                // The search may have let this thread sleep, and gone on by a later one.
                Err(_) if self.findings.is_paused || self.findings.is_aside => break,
                arrival => arrival?,
            };
            if self.vetoed.contains(&actor.into()) && !matches!(arrival, Arrival::Stuck(_)) {
                // It could move, so this is no deadlock, and nobody knows where it would lead.
                (self.execution.rules.notes.has_vetoed, out.may_end) = (true, true);
                break;
            }
            chosen.is_polling = self.execution.rules.transition.is_polling && chosen.start.is_run();
            let to = if let Arrival::State(to) = arrival { Some(to) } else { None };
            if !matches!(arrival, Arrival::Stuck(_)) {
                out.serves_request |=
                    self.machines.add_move(state, &self.execution.rules.charts.steps, to);
                self.log_edge(state, chosen.thread, to);
                self.unsure_exits +=
                    u32::from(to.is_none() && self.execution.rules.transition.is_unsure);
            }
            match arrival {
                Arrival::Stuck(stuck) => return Ok(Some(stuck)),
                Arrival::State(reached) => {
                    if self.is_for_good(&chosen) {
                        self.time.left_for_good = Some(state);
                    }
                    let mut successor = Successor::new(actor, reached);
                    self.measure(from, &mut successor, guidance);
                    out.successors.push(successor);
                    self.moves.push(chosen.clone());
                }
                Arrival::End if self.execution.rules.transition.is_dropped => {
                    self.findings.has_dropped = true
                }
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
            if !chosen.advance_picks(&self.execution.rules.transition) {
                break;
            }
            if out.transitions == most_transitions {
                return Err(halt_at(Limit::Combinations));
            }
        }
        // A wake-up that need never come does not make a thread able to move.
        if !matches!(chosen.start, Start::Spurious | Start::Stall | Start::Late) {
            out.enabled.push(actor);
        }
        Ok(None)
    }

    pub fn found_end(&mut self) {
        self.findings.has_ended = true;
        if self.execution.rules.keeps_output() && !self.findings.is_in_doubt {
            let output = String::from_utf8_lossy(&self.execution.vm.state.output);
            if !self.findings.observations.outcomes.contains(&*output) {
                self.execution
                    .rules
                    .budget
                    .keep(self.findings.book(output.len() + BYTES_PER_OUTCOME));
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
        self.restore(state);
        let Execution { vm, rules } = &mut self.execution;
        if rules.blames_other_test(vm) || self.findings.is_open() && rules.accepts_hang(vm) {
            return Ok(());
        }
        let mut places = Vec::new();
        for &thread in threads {
            self.make_move(state, &Move::new(thread, Start::Run))?;
            places.extend(users_place(&self.execution.vm, thread));
        }
        places.sort_by_cached_key(StackFrame::to_string);
        if self.findings.is_new_deadlock(places) {
            out.faults.push(Fault::Deadlock);
        }
        Ok(())
    }
}

/// Where in the user's code a thread is.
pub fn users_place(vm: &Vm, thread: usize) -> Option<StackFrame> {
    vm.stack_of(thread).places().find(|it| it.method.class.is_user_code).map(|it| it.describe())
}
