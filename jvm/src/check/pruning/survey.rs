//! Tries the threads of a state, and tells the pruner what each would do.

use mc_core::pruning::{
    ActorSet, Enabledness, MAX_ACTORS, NextTransition, PendingExpansion, SymmetricTransition,
};
use mc_core::{Actor, Expansion, Halt, StateId};
use smallvec::SmallVec;

use super::effects::Place;
use crate::Timeouts;
use crate::check::deadlock::Stuck;
use crate::check::expansion::Fault;
use crate::check::pass::Pass;
use crate::check::transition::Move;
use crate::guide::Guidance;
use crate::interpreter::Suspension;
use crate::schedule::Start;
use crate::thread::Timer;

/// What is known about the state being expanded.
#[derive(Default)]
pub(super) struct Survey {
    /// By thread number.
    places: Vec<Option<Place>>,
    /// One for each living thread, unless there are too many.
    pub outlooks: Vec<NextTransition>,
    pub stuck: SmallVec<[Stuck; 8]>,
    /// The threads that can move, but have not been run.
    pub asleep: ActorSet,
    pub reads_clock: bool,
    pub has_timers: bool,
    pub has_too_many_threads: bool,
    /// Whether the clock may move although threads can, which no order of theirs is sure to keep.
    pub is_time_pressing: bool,
}

impl Pass {
    /// Runs every thread that is neither asleep nor done.
    pub(super) fn survey(
        &mut self,
        state: StateId,
        duty: PendingExpansion,
        out: &mut Expansion<Fault>,
        guidance: &mut Guidance,
    ) -> Result<(), Halt> {
        self.begin_survey(duty);
        for thread in 0..self.pruning.survey.places.len() {
            if self.pruning.survey.places[thread].is_none() {
                continue;
            }
            if thread < MAX_ACTORS && self.pruning.survey.asleep >> thread & 1 == 1 {
                out.enabled.push(thread as Actor);
            } else {
                self.try_thread(state, thread, out, guidance)?;
            }
        }
        Ok(())
    }

    fn begin_survey(&mut self, duty: PendingExpansion) {
        let (vm, survey) = (&self.vm, &mut self.pruning.survey);
        let in_use = vm.threads.iter().rposition(|it| it.is_alive()).map_or(0, |last| last + 1);
        survey.places.clear();
        survey.outlooks.clear();
        survey.stuck.clear();
        (survey.asleep, survey.reads_clock) = (0, false);
        (survey.has_timers, survey.is_time_pressing) = (false, vm.semantics.spurious_wakeups);
        survey.has_too_many_threads = in_use > MAX_ACTORS;
        for (number, thread) in vm.threads[..in_use].iter().enumerate() {
            let is_done = duty.done >> number.min(MAX_ACTORS) & 1 == 1;
            let place = (thread.is_alive() && !is_done).then(|| vm.place_of(number));
            survey.places.push(place);
            let Some(place) = place else { continue };
            survey.has_timers |= thread.status.timer != Timer::None;
            survey.is_time_pressing |= match thread.status.timer {
                Timer::None | Timer::Sleep(_) => false,
                Timer::Timeout(_) => vm.semantics.timeouts == Timeouts::Any,
                Timer::ShortSleep(_) | Timer::Due => true,
            };
            if survey.has_too_many_threads {
                continue;
            }
            let (pruner, symmetry) = (&mut self.pruning.pruner, &self.pruning.symmetry);
            let is_asleep = duty.asleep >> number & 1 == 1;
            survey.asleep |= u32::from(is_asleep) << number;
            let mut guise = |number: usize, end| {
                let point = place.of_thread(number);
                let effects = is_asleep.then(|| pruner.footprint_of_sleeper(point));
                SymmetricTransition {
                    actor: number as Actor,
                    point,
                    end,
                    footprint: effects.unwrap_or_default(),
                }
            };
            let SymmetricTransition { actor, point, end, footprint } =
                guise(number, vm.end_of(number));
            let doubles = symmetry.doubles_of(number).filter(|&it| it != number);
            let symmetric = doubles.map(|it| guise(it, symmetry.end_of(it))).collect();
            let enabledness = Enabledness::Enabled;
            survey.outlooks.push(NextTransition {
                actor,
                point,
                end,
                footprint,
                enabledness,
                symmetric,
            });
        }
    }

    /// Adds the moves of a thread, and completes its outlook.
    pub(super) fn try_thread(
        &mut self,
        state: StateId,
        thread: usize,
        out: &mut Expansion<Fault>,
        guidance: &mut Guidance,
    ) -> Result<(), Halt> {
        let stuck = self.add_moves(state, Move::new(thread, Start::Run), out, guidance)?;
        let survey = &mut self.pruning.survey;
        survey.reads_clock |= stuck.is_none() && self.vm.turn.has_read_clock;
        survey.stuck.extend(stuck);
        self.note_holder(thread);
        Ok(())
    }

    /// Runs a move with its effects logged. The log adds up over the answers to data choices.
    pub(in crate::check) fn run_logged_move(
        &mut self,
        state: StateId,
        chosen: &Move,
    ) -> Suspension {
        if chosen.start == Start::Spin {
            return self.run_move(state, chosen);
        }
        let log = &mut self.vm.effects;
        if chosen.picks.is_empty() {
            log.touches.clear();
            log.telltales.has_told = false;
        }
        log.started.clear();
        (log.ended, log.is_on) = (0, true);
        let suspension = self.run_move(state, chosen);
        self.vm.effects.is_on = false;
        self.learn_move(chosen, &suspension);
        suspension
    }

    fn learn_move(&mut self, chosen: &Move, suspension: &Suspension) {
        let thread = usize::from(chosen.thread);
        let is_blocked = matches!(suspension, Suspension::Blocked);
        let is_vain = is_blocked && !self.vm.turn.has_progressed;
        // Such a move is opaque, so it never sleeps, and a set that has it has all.
        let quits = matches!(suspension, Suspension::Stopped(_) | Suspension::Threw(_));
        let (pruner, survey) = (&mut self.pruning.pruner, &mut self.pruning.survey);
        let from = survey.places[thread].expect("only a living thread moves");
        let goes_on = !quits && !is_vain && self.vm.threads[thread].is_alive();
        let to = goes_on.then(|| self.vm.place_of(thread));
        let mut outlook = survey
            .outlooks
            .iter_mut()
            .find(|it| it.actor == chosen.thread && chosen.is_plain_run());
        let mut touches = self.vm.effects.touches.len();
        if is_vain {
            let wait = self.vm.wait_of(thread);
            if let Some((object, aspect)) = wait.touch {
                self.vm.log_attempt(object, aspect);
            }
            if wait.ends_by_touch {
                touches = self.vm.effects.touches.len();
            }
            if let Some(outlook) = &mut outlook {
                outlook.enabledness = Enabledness::WaitsFor(wait.enablers);
            }
        }

        let (vm, like_threads) = (&self.vm, &self.pruning.symmetry);
        let mover = like_threads.mover(thread, &vm.effects.telltales);
        let ended = vm.effects.ended & !mover.unknown_ends;
        for number in like_threads.doubles_of(thread) {
            let buffer = &mut self.pruning.touches;
            let all = like_threads.disguise(&vm.effects.touches, mover, number, buffer);
            let effects = pruner.intern(all);
            pruner.learn(from.of_thread(number), effects, to.map(|it| it.of_thread(number)), ended);
            let Some(outlook) = &mut outlook else { continue };
            // Others who want the lock that it waits for cannot set it going.
            let effects = match vm.effects.touches.len() == touches {
                true => effects,
                false => {
                    let done = &vm.effects.touches[..touches];
                    pruner.intern(like_threads.disguise(done, mover, number, buffer))
                }
            };
            match outlook.symmetric.iter_mut().find(|it| usize::from(it.actor) == number) {
                Some(disguise) => disguise.footprint = effects,
                None => outlook.footprint = effects,
            }
        }
        for &(child, ended) in &vm.effects.started {
            let begins_at = vm.place_of(child).of_thread(child);
            pruner.learn(from.of_thread(thread), Default::default(), Some(begins_at), ended);
        }
    }

    /// Runs the sleepers whose accesses the race check needs, without storing where they lead.
    pub(super) fn run_suspect_sleepers(&mut self, state: StateId) {
        for position in 0..self.pruning.survey.outlooks.len() {
            let Survey { outlooks, asleep, .. } = &self.pruning.survey;
            let sleeper = &outlooks[position];
            let mut awake = outlooks.iter().filter(|it| it.bit() & asleep == 0);
            if sleeper.bit() & asleep != 0
                && awake.any(|it| self.pruning.pruner.may_race(sleeper.footprint, it.footprint))
            {
                let mut chosen = Move::new(sleeper.actor.into(), Start::Run);
                loop {
                    self.run_move(state, &chosen);
                    if !chosen.advance_picks(&self.vm) {
                        break;
                    }
                }
            }
        }
    }
}
