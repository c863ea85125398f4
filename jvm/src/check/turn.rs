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

use mc_core::pruning::Touch;
use smallvec::SmallVec;

use super::knowledge::{Lesson, Site};
use super::{Aspect, EventKind};
use crate::program::{Location, LocationId};
use crate::thread::Timer;
use crate::thread::frame_flags::{FRAMEWORK, QUIET, STEP};
use crate::trap::Cause;
use crate::{Mode, Order, Outcome, Ref, Trap, Vm, Wakeup};

#[derive(Clone, Default)]
pub(crate) struct Turn {
    phase: Phase,
    /// The lock acquired in this turn.
    pub lock: Option<Lock>,
    /// A library operation that counts as one step has begun, and may go on.
    is_step_open: bool,
    /// The frame that called that step, and its [`FRAMEWORK`] flag. A step that has called the
    /// user's code must not go on inside one that this code has opened.
    step_owner: (Option<usize>, u8),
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
    /// The clock or `getState` can tell that the thread has stopped waiting.
    pub was_waiting_visibly: bool,
    /// The answers to give to the turn's data choices, each with its number of alternatives.
    pub picks: SmallVec<[(u16, u16); 2]>,
    pub picks_made: usize,
    /// The accesses of all turns since the checker last cleared this.
    pub footprint: Vec<Footstep>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Phase {
    #[default]
    Start,
    Acquired,
    Committed,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Effect {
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

/// An access to the bytes `start..end` of a shared object.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Access {
    pub object: Ref,
    pub start: u32,
    pub end: u32,
    pub location: LocationId,
    pub mode: Mode,
    pub order: Order,
}

/// An access, with what the race check needs to know about it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Footstep {
    pub access: Access,
    pub thread: u16,
    pub site: Site,
    pub lock: Option<Lock>,
    pub role: Role,
    /// It covers more than one array element at once.
    pub is_bulk: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Role {
    /// Plain, and assumed not to race.
    Assumed,
    /// Plain, and a place to switch threads. A race on it is reported, unless it is a library's
    /// deliberate one.
    Switch { is_reported: bool },
    /// Volatile or the like.
    Synchronizing,
    /// Inside a library operation that counts as one step.
    InStep,
}

impl Vm {
    pub(crate) fn begin_turn(&mut self, thread: usize, wakeup: Option<Wakeup>) {
        let status = &self.threads[thread].status;
        self.turn = Turn {
            was_waiting_visibly: wakeup.is_some()
                || status.shown != 0
                || status.timer != Timer::None,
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
        self.emit(|_| EventKind::Synchronize);
        Ok(())
    }

    /// [`Vm::ordered_if`], for an operation that makes nothing happen before anything else.
    pub(crate) fn ordered_in_time(&mut self, is_ordered: bool) -> Outcome<()> {
        self.ordered_and_logged(is_ordered)?;
        if is_ordered {
            self.log_unnamed(Touch::OPAQUE);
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
        self.pass(if is_ordered { Effect::Ordered } else { Effect::None })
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
        self.pass(Effect::Release)?;
        self.emit(|_| EventKind::Synchronize);
        Ok(())
    }

    pub(crate) fn unlock(&mut self, lock: Lock) -> Outcome<()> {
        self.pass(Effect::Release)?;
        self.emit(|_| EventKind::Release(lock));
        Ok(())
    }

    pub(crate) fn acquire(&mut self, lock: Lock) -> Outcome<()> {
        self.pass(Effect::Acquire(lock))?;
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

    #[inline]
    pub(crate) fn access(&mut self, access: Access) -> Outcome<()> {
        if access.mode == Mode::Read && self.knowledge.ignores_reads(access.location) {
            return Ok(());
        }
        self.watch(access)
    }

    fn watch(&mut self, access: Access) -> Outcome<()> {
        let top = *self.stack.top();
        self.watch_for_telltales(access);
        if top.flags & QUIET != 0 {
            return Ok(());
        }
        if self.knowledge.is_reducing && !self.knowledge.is_written(access.location) {
            if access.mode == Mode::Read {
                self.pass(Effect::None)?;
                self.observe_access(access);
                return Ok(());
            }
            self.knowledge.learn(Lesson::Written(access.location));
        }
        let site = (top.body.method.id, top.pc);
        let element_size = || match self.program.locations[access.location as usize] {
            Location::Elements(class) => class.component.map(|it| it.basic_type.size() as u32),
            Location::Field(_) => None,
        };
        let is_switch = !self.knowledge.is_reducing
            || self.knowledge.is_racy(access.location, || element_size().map(|_| site));
        let width = access.end - access.start;
        let is_bulk = width > 1 && element_size().is_some_and(|size| width > size);
        let role = match access.order {
            _ if top.flags & STEP != 0 => Role::InStep,
            Order::Opaque | Order::Relaxed | Order::Volatile => Role::Synchronizing,
            Order::Plain if is_switch => Role::Switch { is_reported: false },
            Order::Plain => Role::Assumed,
        };
        self.pass(if role == Role::Assumed { Effect::Plain } else { Effect::Ordered })?;
        if matches!(role, Role::Switch { .. })
            && self.observer.as_ref().is_some_and(|it| it.stops_before(site))
        {
            return Err(Trap(Cause::Pause));
        }
        self.observe_access(access);
        self.log_access(access, role);
        self.turn.has_user_write |=
            access.mode == Mode::Write && top.body.method.class.is_user_code;
        // Until it is known not to race, another thread may be waiting for this write.
        self.turn.has_progressed |= access.mode == Mode::Write;
        // No other turn out of this state can reach an object made in this one, but may use its address.
        let is_fresh = !self.heap.is_base(access.object)
            && self.heap.slot(access.object).start as usize >= self.turn.first_fresh_word;
        if !self.turn.is_alone && !is_fresh {
            let role = match role {
                Role::Switch { .. } => {
                    Role::Switch { is_reported: self.reports_races_here(access) }
                }
                other => other,
            };
            let (thread, lock) = (self.current as u16, self.turn.lock);
            self.leave_footstep(Footstep { access, thread, site, lock, role, is_bulk });
        }
        Ok(())
    }

    #[inline]
    fn pass(&mut self, effect: Effect) -> Outcome<()> {
        if !self.heap.is_frozen() {
            return Ok(());
        }
        let flags = self.stack.top().flags;
        if flags & QUIET != 0 {
            return Ok(());
        }
        let is_steered = self.observer.is_some() && self.observe_arrival()?;
        let in_step = flags & STEP != 0;
        // `getState` lets other threads see who holds a lock.
        let is_seen = matches!(effect, Effect::Acquire(_) | Effect::Release)
            && self.effects.is_on
            && self.shows_thread_states();
        if is_seen {
            self.log_unnamed(Touch::OPAQUE);
        }
        if effect == Effect::None {
            return Ok(());
        }
        let caller = self.stack.frames.iter().rposition(|frame| frame.flags & STEP == 0);
        let step_owner = (caller, flags & FRAMEWORK);
        let effect = match effect {
            _ if in_step && self.turn.is_step_open && self.turn.step_owner == step_owner => {
                return Ok(());
            }
            Effect::Release if in_step => Effect::Release,
            _ if in_step || !self.knowledge.is_reducing => Effect::Ordered,
            Effect::Acquire(_) | Effect::Release if self.shows_thread_states() => Effect::Ordered,
            effect => effect,
        };
        if self.turn.must_not_progress && effect != Effect::Plain {
            return Err(Trap(Cause::Pause));
        }
        let turn = &mut self.turn;
        let breaks_shape = match effect {
            Effect::None | Effect::Release => false,
            Effect::Plain | Effect::Ordered => turn.phase == Phase::Committed,
            // Pausing between two acquisitions is what lets a deadlock form.
            Effect::Acquire(_) => turn.phase != Phase::Start,
        };
        if breaks_shape && !turn.is_alone && !is_steered && turn.last_passed != self.instructions {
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

    #[inline]
    fn observe_access(&mut self, access: Access) {
        self.emit(|vm| {
            let is_users = !vm.is_in_step() && vm.reports_races_here(access);
            EventKind::Access { access, is_users }
        });
    }

    /// Logs an access, merged with a recent one if it repeats or continues that.
    fn leave_footstep(&mut self, new: Footstep) {
        const RECENT: usize = 8;
        const LONG: usize = 4096;
        for old in self.turn.footprint.iter_mut().rev().take(RECENT) {
            let (earlier, access) = (&mut old.access, new.access);
            if (earlier.object, earlier.mode, earlier.location)
                == (access.object, access.mode, access.location)
                && (old.site, old.thread, old.lock, old.role)
                    == (new.site, new.thread, new.lock, new.role)
                && access.start <= earlier.end
                && earlier.start <= access.end
            {
                (earlier.start, earlier.end) =
                    (earlier.start.min(access.start), earlier.end.max(access.end));
                old.is_bulk |= new.is_bulk;
                return;
            }
        }
        let footprint = &mut self.turn.footprint;
        if footprint.len() == footprint.capacity() && footprint.len() >= LONG {
            super::races::sort_and_deduplicate(footprint);
            footprint.reserve(footprint.len());
        }
        footprint.push(new);
    }
}
