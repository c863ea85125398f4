//! Logs what a turn does that another thread could notice, under names that hold in every state.

use mc_core::pruning::{self, Dependence, Ended, ProgramPoint};
use rustc_hash::FxHasher;
use std::hash::{Hash, Hasher};

use super::symmetry::Telltales;
use crate::check::access::Role;
use crate::check::{Access, Lock};
use crate::heap::header;
use crate::thread::frame_flags::{QUIET, STEP};
use crate::{Mode, Ref, Vm};

/// A turn with more touches than these conflicts with everything.
const MAX_TOUCHES: usize = 48;

/// So many of the innermost frames make a thread's point.
const FRAMES_OF_A_POINT: usize = 12;

/// The end of every thread that is not a daemon. Any other bit is a thread's id.
const ALL_BUT_DAEMONS: Ended = 1 << 63;

#[derive(Clone, Default)]
pub(crate) struct EffectLog {
    pub(in crate::check) is_on: bool,
    pub(super) touches: Vec<(pruning::Access, Ended)>,
    /// The ends that the turn has waited for so far.
    pub(super) ended: Ended,
    /// The threads that it has started, each with the ends that came first.
    pub(super) started: Vec<(usize, Ended)>,
    pub(super) telltales: Telltales,
}

/// What threads can share about an object, apart from its fields.
#[derive(Clone, Copy)]
pub(crate) enum Aspect {
    /// Whether a thread has started.
    Life,
    Permit,
    /// All that the model of a library class keeps in it.
    Model,
    /// How far its call protocols have got.
    Protocol,
    Monitor = header::MONITOR as isize * 4,
}

/// The kinds of name, in the high half of [`pruning::Access::object`].
#[derive(Clone, Copy)]
pub(super) enum Name {
    /// An object of the base, by its address.
    Base = 1,
    /// A younger thread, by its id.
    Thread,
    /// All other young objects of one class, whose addresses change from state to state.
    Young,
    /// An object of one of several like threads, by its place in [`Telltales::owned`].
    Owned,
    /// What is no object, by its [`Global`].
    Global,
}

#[derive(Clone, Copy)]
pub(crate) enum Global {
    /// Which threads there are, and their numbers.
    Threads,
    Output,
    /// All that predicates can see.
    Predicates,
    /// Which calls of a linearizability check have returned, in a byte for each thread.
    Returns,
}

impl Name {
    pub(super) fn with(self, number: u32) -> u64 {
        (self as u64) << 32 | u64::from(number)
    }

    pub(super) fn number_in(self, name: u64) -> Option<usize> {
        (name >> 32 == self as u64).then_some(name as u32 as usize)
    }
}

impl Vm {
    /// For an access that has been let through in this role.
    #[inline]
    pub(in crate::check) fn log_access(&mut self, access: Access, role: Role) {
        if !self.effects.is_on {
            return;
        }
        let is_write = access.mode == Mode::Write;
        // Every wait looks at this flag without announcing it.
        if is_write && access.location == self.program.core().thread_interrupted.location {
            self.log(pruning::Access::OPAQUE);
        }
        let is_ordered = role != Role::Assumed && !self.is_in_bookkeeping();
        self.log(pruning::Access {
            object: self.name_in_log(access.object),
            start: access.start,
            end: access.end,
            is_write,
            may_race: matches!(role, Role::Assumed | Role::Switch { .. }),
            dependence: if is_ordered { Dependence::Ordered } else { Dependence::Nothing },
        });
    }

    #[inline]
    pub(crate) fn log_aspect(&mut self, object: Ref, aspect: Aspect, mode: Mode) {
        if self.is_logging() {
            let is_ordered = !matches!(aspect, Aspect::Life) && !self.is_in_bookkeeping();
            self.log_byte(self.name_in_log(object), aspect as u32, mode, is_ordered);
        }
    }

    pub(crate) fn log_global(&mut self, global: Global, mode: Mode) {
        if self.is_logging() {
            let is_threads = matches!(global, Global::Threads);
            self.effects.telltales.has_told |= is_threads;
            self.log_byte(Name::Global.with(global as u32), 0, mode, !is_threads);
        }
    }

    /// A call that begins reads all of [`Global::Returns`], and one that ends writes its thread's.
    pub(in crate::check) fn log_returns(&mut self, mode: Mode) {
        let (is_write, own) = (mode == Mode::Write, self.current as u32);
        let (start, end) = if is_write { (own, own + 1) } else { (0, u16::MAX.into()) };
        let (object, dependence) = (Name::Global.with(Global::Returns as u32), Dependence::Nothing);
        self.log_unnamed(pruning::Access {
            object,
            start,
            end,
            is_write,
            may_race: false,
            dependence,
        });
    }

    /// For [`pruning::Access::OPAQUE`] and [`pruning::Access::TOTAL`].
    #[inline]
    pub(crate) fn log_unnamed(&mut self, touch: pruning::Access) {
        if self.is_logging() {
            self.log(touch);
        }
    }

    pub(in crate::check) fn log_lock(&mut self, lock: Lock) {
        match lock {
            Lock::Monitor(object) => self.log_aspect(object, Aspect::Monitor, Mode::Write),
            Lock::Library(object) => self.log_aspect(object, Aspect::Model, Mode::Write),
            // A thread that comes second does not even try.
            Lock::Initialization(_) => self.log_unnamed(pruning::Access::OPAQUE),
        }
    }

    pub(crate) fn log_start(&mut self, number: usize) {
        if self.effects.is_on {
            // This may decide whether the program ends with another thread.
            if self.threads[self.current].status.is_daemon {
                self.log(pruning::Access::TOTAL);
            }
            self.effects.started.push((number, self.effects.ended));
        }
    }

    /// Notes that the running thread has waited for the end of a thread, or of all but daemons.
    pub(crate) fn log_end_of(&mut self, thread: Option<Ref>) {
        if self.effects.is_on {
            self.effects.ended |= thread.map_or(ALL_BUT_DAEMONS, |it| self.bit_of_thread(it));
        }
    }

    /// Adds what a thread that has blocked was about to touch.
    pub(super) fn log_attempt(&mut self, object: Ref, aspect: Aspect) {
        self.log_byte(self.name_in_log(object), aspect as u32, Mode::Write, true);
    }

    /// Announces a look at which threads are alive, or at whether this one has started.
    pub fn look_at_threads(&mut self, thread: Option<Ref>) {
        match thread {
            Some(thread) => self.log_aspect(thread, Aspect::Life, Mode::Read),
            None => self.log_global(Global::Threads, Mode::Read),
        }
    }

    /// Announces a look that needs no switch now, but would have had another result earlier.
    pub fn look_too_late(&mut self) {
        self.log_unnamed(pruning::Access::OPAQUE);
    }

    /// The bits that stand for the end of a living thread.
    pub(super) fn end_of(&self, thread: usize) -> Ended {
        let status = &self.threads[thread].status;
        // The last to end goes on to shut the program down, but can be joined.
        if !self.is_thread_alive(status.object) {
            return 0;
        }
        self.bit_of_thread(status.object) | if status.is_daemon { 0 } else { ALL_BUT_DAEMONS }
    }

    /// None for a thread whose id is too high.
    pub(super) fn bit_of_thread(&self, thread: Ref) -> Ended {
        match self.read_field(thread, self.program.core().thread_id) {
            id @ ..63 => 1 << id,
            _ => 0,
        }
    }

    /// Where a thread is in its code, whatever its number.
    pub(super) fn place_of(&self, thread: usize) -> Place {
        let frames = &self.threads[thread].stack.frames;
        let mut hasher = FxHasher::default();
        frames.len().hash(&mut hasher);
        for frame in frames.iter().rev().take(FRAMES_OF_A_POINT) {
            hasher.write_u64(u64::from(frame.body.method.id) << 32 | u64::from(frame.pc));
        }
        Place(hasher.finish())
    }

    pub(super) fn lasting_name(&self, object: Ref) -> u64 {
        if self.heap.is_base(object) {
            return Name::Base.with(object.0);
        }
        let (class, core) = (self.class_of(object), self.program.core());
        match class.is_subtype_of(core.thread) {
            true => Name::Thread.with(self.read_field(object, core.thread_id) as u32),
            false => Name::Young.with(class.id),
        }
    }

    fn name_in_log(&self, object: Ref) -> u64 {
        let owned = self.effects.telltales.owned.iter().position(|&it| it == object);
        owned.map_or_else(|| self.lasting_name(object), |place| Name::Owned.with(place as u32))
    }

    #[inline]
    pub(super) fn is_logging(&self) -> bool {
        self.effects.is_on && self.stack.top().flags & QUIET == 0
    }

    /// Whether this is a step of `Thread`'s own code. No opaque operation is about its data, which
    /// lets the making and starting of threads go first.
    pub(super) fn is_in_bookkeeping(&self) -> bool {
        let step = self.stack.frames.iter().rev().take_while(|frame| frame.flags & STEP != 0);
        step.last().is_some_and(|first| first.body.method.class == self.program.core().thread)
    }

    fn log_byte(&mut self, object: u64, start: u32, mode: Mode, is_ordered: bool) {
        let (end, is_write) = (start + 1, mode == Mode::Write);
        let dependence = if is_ordered { Dependence::Ordered } else { Dependence::Nothing };
        self.log(pruning::Access { object, start, end, is_write, may_race: false, dependence });
    }

    fn log(&mut self, new: pruning::Access) {
        let EffectLog { touches, ended, .. } = &mut self.effects;
        if touches.len() > MAX_TOUCHES {
            return;
        }
        // Only a run of array elements grows, or a loop would make endlessly many.
        let is_run = touches.len() > MAX_TOUCHES / 4;
        for (old, _) in touches.iter_mut().rev().filter(|it| it.1 & !*ended == 0) {
            let is_alike = pruning::Access { start: new.start, end: new.end, ..*old } == new;
            let is_within = old.start <= new.start && new.end <= old.end;
            if is_alike && (is_within || is_run && new.start <= old.end && old.start <= new.end) {
                (old.start, old.end) = (old.start.min(new.start), old.end.max(new.end));
                return;
            }
        }
        touches
            .push((if touches.len() < MAX_TOUCHES { new } else { pruning::Access::TOTAL }, *ended));
    }
}

#[derive(Clone, Copy)]
pub(super) struct Place(u64);

impl Place {
    pub(super) fn of_thread(self, number: usize) -> ProgramPoint {
        ProgramPoint(self.0.wrapping_add(number as u64))
    }
}
