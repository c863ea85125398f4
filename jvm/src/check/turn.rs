//! Decides where one thread's turn ends: the reduction itself.
//!
//! A turn has the shape that Lipton's theory of movers allows to be run without a switch:
//!
//! 1. plain accesses not known to race, and at most one acquisition of a lock;
//! 2. at most one operation whose order among threads matters;
//! 3. releases.
//!
//! What no other thread can notice goes anywhere. The thread pauses before whatever would break
//! the shape. `races` checks the assumption that the plain accesses do not race.

use mc_core::pruning::Access;
use smallvec::SmallVec;

use super::access::Footstep;
use super::knowledge::Lesson;
use super::properties::Look;
use super::{Aspect, EventKind};
use crate::thread::FrameFlags;
use crate::thread::frame_flags::{FRAMEWORK, QUIET, STEP};
use crate::trap::Cause;
use crate::{Mode, Outcome, Ref, Trap, Vm, Wakeup};

#[derive(Clone, Default)]
pub(crate) struct Turn {
    phase: Phase,
    /// The lock acquired in this turn.
    pub lock: Option<Lock>,
    /// A library operation that counts as one step has begun, and may go on.
    is_step_open: bool,
    /// The frame that called that step, and its [`FRAMEWORK`] flag. A step that has called the
    /// user's code must not go on inside one that this code has opened.
    step_owner: (Option<usize>, FrameFlags),
    /// The instruction that last got past here. It may not pause again.
    last_passed: u64,
    /// No other thread is alive.
    pub is_alone: bool,
    /// The turn has done something that cannot be put off. A thread that blocks without having
    /// done so counts as unable to move.
    pub has_progressed: bool,
    /// Pause instead, because the turn only serves to see whether the thread can move.
    pub must_not_progress: bool,
    pub has_read_clock: bool,
    pub clock_reads: u32,
    /// Where in the arena the objects of this turn begin.
    first_fresh_word: usize,
    /// The user's code has written to a shared object.
    pub has_user_write: bool,
    /// How the thread's wait is to end in this turn.
    pub wakeup: Option<Wakeup>,
    /// What `getState` showed before this turn.
    pub shown_status: u32,
    /// The answers to give to the turn's data choices, each with its number of alternatives.
    pub picks: SmallVec<[(u16, u16); 2]>,
    pub picks_made: usize,
    /// The accesses of all turns since the checker last cleared this.
    pub footprint: Vec<Footstep>,
    /// How many atomic blocks the thread is in. No state lies inside one.
    pub atomic_depth: u32,
    /// It has changed what predicates see, so it ends before it changes anything else.
    pub is_look_due: bool,
    /// A false assumption has ended the execution.
    pub is_dropped: bool,
    /// This is no thread's turn, but the evaluation of a predicate.
    pub look: Option<Look>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Phase {
    #[default]
    Start,
    Acquired,
    Committed,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Effect {
    None,
    Plain,
    Acquire(Lock),
    Ordered,
    Release,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Lock {
    Monitor(Ref),
    Initialization(Ref),
    Library(Ref),
}

impl Turn {
    pub(super) fn of_look(look: Look, first_fresh_word: usize) -> Self {
        Self { look: Some(look), first_fresh_word, ..Self::default() }
    }
}

impl Vm {
    pub(crate) fn begin_turn(&mut self, thread: usize, wakeup: Option<Wakeup>) {
        self.turn = Turn {
            last_passed: u64::MAX,
            first_fresh_word: self.heap.used_words(),
            is_alone: self.threads.iter().filter(|it| it.is_alive()).nth(1).is_none(),
            wakeup,
            shown_status: std::mem::take(&mut self.threads[thread].status.shown),
            footprint: std::mem::take(&mut self.turn.footprint),
            ..Turn::default()
        };
    }

    /// Announces an operation whose order among threads matters. Other threads may run first.
    pub fn visible_step(&mut self) -> Outcome<()> {
        self.ordered_if(true)
    }

    /// [`Vm::visible_step`], if `is_ordered`. Use this where that depends on what the search has
    /// learnt, so that a replay, which has learnt nothing, still counts the same places.
    pub fn ordered_if(&mut self, is_ordered: bool) -> Outcome<()> {
        self.ordered_in_time(is_ordered)?;
        self.assume_order();
        Ok(())
    }

    /// Says that what has just been announced may make other threads' past happen before this one.
    pub fn assume_order(&mut self) {
        self.emit(|_| EventKind::Synchronize);
    }

    /// [`Vm::ordered_if`], for an operation that makes nothing happen before anything else.
    pub fn ordered_in_time(&mut self, is_ordered: bool) -> Outcome<()> {
        self.ordered_and_logged(is_ordered)?;
        if is_ordered {
            self.log_unnamed(Access::OPAQUE);
        }
        Ok(())
    }

    /// [`Vm::visible_step`], for an operation that depends only on others about the same object:
    /// these steps, and the taking of it as a library lock.
    pub fn visible_step_on(&mut self, object: Ref) -> Outcome<()> {
        self.visible_step_about(object, Aspect::Model)
    }

    pub(crate) fn visible_step_about(&mut self, object: Ref, aspect: Aspect) -> Outcome<()> {
        self.ordered_and_logged(true)?;
        self.log_aspect(object, aspect, Mode::Write);
        self.emit(|_| EventKind::Synchronize);
        Ok(())
    }

    /// [`Vm::ordered_in_time`], for a caller that logs what its operation is about.
    pub(crate) fn ordered_and_logged(&mut self, is_ordered: bool) -> Outcome<()> {
        self.synchronize(if is_ordered { Effect::Ordered } else { Effect::None })
    }

    /// Announces that a modelled lock, which is free and which nobody can test, is being taken.
    pub fn acquire_library_lock(&mut self, lock: Ref) -> Outcome<()> {
        self.acquire(Lock::Library(lock))
    }

    /// The counterpart of [`Vm::acquire_library_lock`].
    pub fn release_library_lock(&mut self, lock: Ref) -> Outcome<()> {
        self.unlock(Lock::Library(lock))
    }

    /// Announces an operation that can only let other threads go on, and that none can test for.
    pub fn release(&mut self) -> Outcome<()> {
        self.synchronize(Effect::Release)?;
        self.emit(|_| EventKind::Synchronize);
        Ok(())
    }

    /// Ends the turn first if it is past the operation whose order matters. This orders nothing.
    pub fn pause_if_committed(&mut self) -> Outcome<()> {
        self.turn.is_alone = false;
        self.pass(Effect::Plain)
    }

    /// Lets only releases follow in this turn. This orders nothing, and needs no switch before it.
    pub fn commit_turn(&mut self) -> Outcome<()> {
        self.pass(Effect::Release)
    }

    pub(crate) fn unlock(&mut self, lock: Lock) -> Outcome<()> {
        if let Lock::Initialization(_) = lock {
            self.pass(Effect::Release)?;
            // A predicate that needs the class has had no answer meanwhile.
            if self.knowledge.has_predicates {
                self.show_to_predicates();
            }
        } else {
            self.synchronize(Effect::Release)?;
        }
        self.emit(|_| EventKind::Release(lock));
        Ok(())
    }

    pub(crate) fn acquire(&mut self, lock: Lock) -> Outcome<()> {
        match lock {
            Lock::Initialization(_) => self.pass(Effect::Acquire(lock))?,
            _ => self.synchronize(Effect::Acquire(lock))?,
        }
        self.log_lock(lock);
        self.emit(|_| EventKind::Acquire(lock));
        Ok(())
    }

    /// One of `count` alternatives. The search tries each.
    pub fn choose(&mut self, count: usize) -> usize {
        let turn = &mut self.turn;
        // A turn must pause between two choices, or a loop would make endlessly many.
        turn.is_alone = false;
        if turn.picks_made == turn.picks.len() {
            turn.picks.push((0, 0));
        }
        let pick = &mut turn.picks[turn.picks_made];
        turn.picks_made += 1;
        pick.1 = count as u16;
        usize::from(pick.0).min(count - 1)
    }

    /// Lets other threads run before the rest of a library operation that counts as one step.
    pub fn end_step(&mut self) {
        self.turn.is_step_open = false;
    }

    /// Lets the running native pause again, because it can go on from where it has got to.
    pub fn next_action(&mut self) {
        self.instructions += 1;
        self.end_step();
    }

    /// Whether the running code is inside a library operation that the search does not look into.
    pub fn is_in_step(&self) -> bool {
        self.stack.frames.last().is_some_and(|top| top.flags & (STEP | QUIET) != 0)
    }

    /// Whether the object was made in this turn.
    #[inline]
    pub(super) fn is_fresh(&self, object: Ref) -> bool {
        !self.heap.is_base(object)
            && self.heap.slot(object).start as usize >= self.turn.first_fresh_word
    }

    /// Whether the search has another thread that could go first.
    #[inline]
    pub(super) fn has_rivals(&self) -> bool {
        !self.turn.is_alone && !self.has_one_schedule()
    }

    /// Passes an operation that is no access. What a predicate learns from those has no location,
    /// so one that makes any is taken to see them all.
    #[inline]
    fn synchronize(&mut self, effect: Effect) -> Outcome<()> {
        if !self.knowledge.has_predicates || effect == Effect::None {
            return self.pass(effect);
        }
        match (self.turn.look, self.knowledge.is_synchronization_observed) {
            (None, false) => self.pass(effect)?,
            (None, true) => self.pass(Effect::Ordered).map(|()| self.show_to_predicates())?,
            (Some(_), false) if !self.is_initializing() => {
                self.knowledge.learn(Lesson::SynchronizationObserved);
            }
            (Some(_), _) => {}
        }
        Ok(())
    }

    #[inline]
    pub(super) fn pass(&mut self, effect: Effect) -> Outcome<()> {
        if !self.heap.is_frozen() || self.turn.look.is_some() {
            return Ok(());
        }
        let flags = self.stack.top().flags;
        if flags & QUIET != 0 {
            return Ok(());
        }
        let is_steered = self.observer.is_some() && self.observe_arrival()?;
        let in_step = flags & STEP != 0;
        // `getState` lets other threads see who holds a lock.
        let is_seen =
            matches!(effect, Effect::Acquire(_) | Effect::Release) && self.shows_thread_states();
        if is_seen {
            self.log_unnamed(Access::OPAQUE);
        }
        if effect == Effect::None || self.turn.atomic_depth > 0 {
            return Ok(());
        }
        let caller = || self.stack.frames.iter().rposition(|frame| frame.flags & STEP == 0);
        let step_owner = if in_step { (caller(), flags & FRAMEWORK) } else { (None, 0) };
        let effect = match effect {
            _ if in_step && self.turn.is_step_open && self.turn.step_owner == step_owner => {
                return Ok(());
            }
            Effect::Release if in_step => Effect::Release,
            _ if in_step || is_seen || !self.knowledge.is_reducing => Effect::Ordered,
            effect => effect,
        };
        if self.turn.must_not_progress && effect != Effect::Plain {
            return Err(Trap(Cause::Pause));
        }
        let has_rivals = self.has_rivals();
        let turn = &mut self.turn;
        let breaks_shape = match effect {
            Effect::None | Effect::Release => false,
            Effect::Plain | Effect::Ordered => turn.phase == Phase::Committed,
            // Pausing between two acquisitions is what lets a deadlock form.
            Effect::Acquire(_) => turn.phase != Phase::Start,
        };
        let must_end = breaks_shape && has_rivals || turn.is_look_due;
        if must_end && !is_steered && turn.last_passed != self.instructions {
            return Err(Trap(Cause::Pause));
        }
        turn.last_passed = self.instructions;
        turn.is_step_open = in_step && effect == Effect::Ordered;
        turn.step_owner = step_owner;
        match effect {
            Effect::None | Effect::Plain => return Ok(()),
            Effect::Acquire(lock) if turn.phase == Phase::Start => {
                (turn.phase, turn.lock) = (Phase::Acquired, Some(lock));
            }
            _ => turn.phase = Phase::Committed,
        }
        turn.has_progressed = true;
        Ok(())
    }
}
