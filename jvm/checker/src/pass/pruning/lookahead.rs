//! Tries the threads of a state, and tells the pruner what each would do.

use execution::{Assumption, Execution, Move, Start, Stuck, TIME_HAS_PASSED, end_of};
use mc_core::pruning::{
    ActorSet, Enabledness, MAX_ACTORS, NextTransition, PendingExpansion, SymmetricTransition,
};
use mc_core::{Actor, Expansion, Halt, StateId};
use smallvec::SmallVec;
use vm::{Suspension, Timer};

use super::place::Place;
use super::waits::Enabling;
use crate::guide::Guidance;
use crate::pass::Pass;
use crate::pass::expansion::Fault;

/// What is known about the state being expanded.
#[derive(Default)]
pub(super) struct Lookahead {
    /// By thread number.
    places: Vec<Option<Place>>,
    /// One for each living thread, unless there are too many.
    pub transitions: Vec<NextTransition>,
    pub stuck: SmallVec<[Stuck; 8]>,
    /// The threads that can move, but have not been run.
    pub asleep: ActorSet,
    pub reads_clock: bool,
    /// They must not sleep, since the clock may move for a thread that is seen to read it.
    pub clock_readers: ActorSet,
    pub has_timers: bool,
    pub has_too_many_threads: bool,
    /// Whether the clock may move although threads can, which no order of theirs is sure to keep.
    pub is_time_pressing: bool,
}

impl Pass {
    /// Runs every thread that is neither asleep nor done.
    pub(super) fn look_ahead(
        &mut self,
        state: StateId,
        pending: PendingExpansion,
        out: &mut Expansion<Fault>,
        guidance: &mut Guidance,
    ) -> Result<(), Halt> {
        self.begin_lookahead(pending);
        for thread in 0..self.pruning.lookahead.places.len() {
            if self.pruning.lookahead.places[thread].is_none() {
                continue;
            }
            if thread < MAX_ACTORS && self.pruning.lookahead.asleep >> thread & 1 == 1 {
                out.enabled.push(thread as Actor);
            } else {
                self.try_thread(state, thread, out, guidance)?;
            }
        }
        Ok(())
    }

    fn begin_lookahead(&mut self, pending: PendingExpansion) {
        let (Execution { vm, rules }, lookahead) = (&self.execution, &mut self.pruning.lookahead);
        let in_use =
            vm.state.threads.iter().rposition(|it| it.is_alive()).map_or(0, |last| last + 1);
        lookahead.places.clear();
        lookahead.transitions.clear();
        lookahead.stuck.clear();
        (lookahead.asleep, lookahead.reads_clock, lookahead.clock_readers) = (0, false, 0);
        (lookahead.has_timers, lookahead.is_time_pressing) =
            (false, rules.may_wake_spuriously(vm, false));
        lookahead.has_too_many_threads = in_use > MAX_ACTORS;
        for (number, thread) in vm.state.threads[..in_use].iter().enumerate() {
            let is_done = pending.done >> number.min(MAX_ACTORS) & 1 == 1;
            let place = (thread.is_alive() && !is_done).then(|| Place::of(vm, number));
            lookahead.places.push(place);
            let Some(place) = place else { continue };
            lookahead.has_timers |= thread.status.timer != Timer::None;
            lookahead.is_time_pressing |= rules.may_end_while_others_run(vm, thread.status.timer);
            if lookahead.has_too_many_threads {
                continue;
            }
            let (pruner, symmetry) = (&mut self.pruning.pruner, &self.pruning.symmetry);
            let is_asleep = pending.asleep >> number & 1 == 1;
            lookahead.asleep |= u32::from(is_asleep) << number;
            let mut as_thread = |number: usize, end| {
                let point = place.of_thread(number);
                let footprint = is_asleep.then(|| pruner.footprint_of_sleeper(point));
                SymmetricTransition {
                    actor: number as Actor,
                    point,
                    end: end | TIME_HAS_PASSED,
                    footprint: footprint.unwrap_or_default(),
                }
            };
            let SymmetricTransition { actor, point, end, footprint } =
                as_thread(number, end_of(vm, number));
            let counterparts = symmetry.counterparts_of(number).filter(|&it| it != number);
            let symmetric = counterparts.map(|it| as_thread(it, symmetry.end_of(it))).collect();
            let enabledness = Enabledness::Enabled;
            lookahead.transitions.push(NextTransition {
                actor,
                point,
                end,
                footprint,
                enabledness,
                symmetric,
            });
        }
    }

    /// Adds the moves of a thread, and fills in its [`NextTransition`].
    pub(super) fn try_thread(
        &mut self,
        state: StateId,
        thread: usize,
        out: &mut Expansion<Fault>,
        guidance: &mut Guidance,
    ) -> Result<(), Halt> {
        let stuck = self.add_moves(state, Move::new(thread, Start::Run), out, guidance)?;
        if let Some(waiting) = &stuck {
            self.try_out_wakeup(state, waiting)?;
        }
        let lookahead = &mut self.pruning.lookahead;
        if stuck.is_none() && self.execution.rules.transition.has_read_clock {
            lookahead.reads_clock = true;
            lookahead.clock_readers |= 1_u32.checked_shl(thread as u32).unwrap_or(0);
        }
        lookahead.stuck.extend(stuck);
        self.note_holder(thread);
        Ok(())
    }

    /// Runs a move with its footprint logged. The log adds up over the answers to data choices.
    pub(in crate::pass) fn run_logged_move(&mut self, state: StateId, chosen: &Move) -> Suspension {
        if chosen.start == Start::Spin {
            return self.run_move(state, chosen);
        }
        let log = &mut self.execution.rules.footprint;
        if chosen.picks.is_empty() {
            log.accesses.clear();
            log.breakers.is_broken = false;
        }
        log.started.clear();
        log.ended = if chosen.start == Start::Expire { TIME_HAS_PASSED } else { 0 };
        log.is_on = true;
        self.restore(state);
        let status = self.execution.vm.state.threads[usize::from(chosen.thread)].status;
        let suspension = self.run_move(state, chosen);
        let Execution { vm, rules } = &mut self.execution;
        let is_blocked = matches!(suspension, Suspension::Blocked);
        let may_be_interrupted = !rules.assumptions.include(Assumption::NO_INTERRUPTS)
            && (is_blocked || rules.footprint.is_ordered());
        let has_stopped_timer =
            status.timer != Timer::None && (!is_blocked || rules.transition.has_progressed);
        rules.footprint.log_unannounced(vm, status.object, may_be_interrupted, has_stopped_timer);
        rules.footprint.is_on = false;
        self.learn_move(chosen, &suspension);
        suspension
    }

    pub(in crate::pass) fn learn_move(&mut self, chosen: &Move, suspension: &Suspension) {
        let thread = usize::from(chosen.thread);
        let is_blocked = matches!(suspension, Suspension::Blocked);
        let is_vain = is_blocked && !self.execution.rules.transition.has_progressed;
        let may_sleep = chosen.start.is_run() && !self.soloist.is_some_and(|it| it.makes(chosen));
        // Such a move is opaque, so it never sleeps, and a set that has it has all.
        let quits = matches!(suspension, Suspension::Stopped(_) | Suspension::Threw(_));
        let (pruner, lookahead) = (&mut self.pruning.pruner, &mut self.pruning.lookahead);
        let from = lookahead.places[thread].expect("only a living thread moves");
        let goes_on = !quits && !is_vain && self.execution.vm.state.threads[thread].is_alive();
        let to = goes_on.then(|| Place::of(&self.execution.vm, thread));
        let mut next = lookahead
            .transitions
            .iter_mut()
            .find(|it| it.actor == chosen.thread && chosen.start.is_run());
        let mut accesses = self.execution.rules.footprint.accesses.len();
        if is_vain {
            let wait = Enabling::of(&self.execution);
            if let Some(awaited) = wait.awaited {
                self.execution.rules.footprint.log_attempt(&self.execution.vm, awaited);
            }
            if wait.ends_by_conflict {
                accesses = self.execution.rules.footprint.accesses.len();
            }
            if let Some(next) = &mut next {
                next.enabledness = Enabledness::WaitsFor(wait.enablers);
            }
        }

        let (Execution { vm, rules }, symmetry) = (&self.execution, &self.pruning.symmetry);
        let mover = symmetry.mover(thread, &rules.footprint.breakers);
        let ended = rules.footprint.ended & !mover.unknown_ends;
        for number in symmetry.counterparts_of(thread) {
            let buffer = &mut self.pruning.accesses;
            let all = symmetry.as_made_by(&rules.footprint.accesses, mover, number, buffer);
            let footprint = pruner.intern(all);
            let (from, to) = (from.of_thread(number), to.map(|it| it.of_thread(number)));
            match may_sleep {
                true => pruner.learn(from, footprint, to, ended),
                false => pruner.learn_sleepless(from, footprint, to, ended),
            }
            let Some(next) = &mut next else { continue };
            // Others who want the lock that it waits for cannot set it going.
            let footprint = match rules.footprint.accesses.len() == accesses {
                true => footprint,
                false => {
                    let done = &rules.footprint.accesses[..accesses];
                    pruner.intern(symmetry.as_made_by(done, mover, number, buffer))
                }
            };
            match next.symmetric.iter_mut().find(|it| usize::from(it.actor) == number) {
                Some(symmetric) => symmetric.footprint = footprint,
                None => next.footprint = footprint,
            }
        }
        for &(child, ended) in &rules.footprint.started {
            let begins_at = Place::of(vm, child).of_thread(child);
            pruner.learn(from.of_thread(thread), Default::default(), Some(begins_at), ended);
        }
    }

    /// Runs the sleepers whose accesses the race check needs, without storing where they lead.
    pub(super) fn run_suspect_sleepers(&mut self, state: StateId) {
        for position in 0..self.pruning.lookahead.transitions.len() {
            let Lookahead { transitions, asleep, .. } = &self.pruning.lookahead;
            let sleeper = &transitions[position];
            let mut awake = transitions.iter().filter(|it| it.bit() & asleep == 0);
            if sleeper.bit() & asleep != 0
                && awake.any(|it| self.pruning.pruner.may_race(sleeper.footprint, it.footprint))
            {
                let mut chosen = Move::new(sleeper.actor.into(), Start::Run);
                loop {
                    self.run_move(state, &chosen);
                    if !chosen.advance_picks(&self.execution.rules.transition) {
                        break;
                    }
                }
            }
        }
    }
}
