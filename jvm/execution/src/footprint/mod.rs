//! Logs what a transition does that another thread could notice, for partial-order reduction.

mod names;
mod symmetry;

use std::num::NonZeroU32;

use mc_core::pruning::{self, Dependence, Ended};
use names::ALL_BUT_DAEMONS;
pub use names::{Aspect, Global, Name, TIME_HAS_PASSED, bit_of_thread, end_of};
pub use symmetry::{SymmetryBreakers, has_member};
use vm::frame_flags::{ATOMIC, UNOBSERVED};
use vm::{Access, Lock, Mode, Ref, Vm};

use crate::races::{AccessKind, access_to_lock};
use crate::waits::Awaited;

/// A transition with more accesses than these conflicts with everything.
const MAX_ACCESSES: usize = 48;

/// The accesses of one transition, under names that hold in every state.
#[derive(Clone, Default)]
pub struct Footprint {
    pub is_on: bool,
    /// Each with the ends that came before it.
    pub accesses: Vec<(pruning::Access, Ended)>,
    /// The ends that the transition has waited for so far.
    pub ended: Ended,
    /// The threads that it has started, each with the ends that came first.
    pub started: Vec<(usize, Ended)>,
    pub breakers: SymmetryBreakers,
}

impl Footprint {
    /// For an access that has been let through in this kind.
    #[inline]
    pub(crate) fn log_access(&mut self, vm: &Vm, access: Access, kind: AccessKind) {
        if !self.is_on {
            return;
        }
        let is_write = access.mode == Mode::Write;
        self.log(pruning::Access {
            object: self.name(vm, access.object),
            start: access.start,
            end: access.end,
            is_write,
            may_race: !matches!(kind, AccessKind::Synchronizing | AccessKind::Atomic),
            commutes_with: group_of(vm, access.object, kind),
            dependence: dependence(kind != AccessKind::Assumed && !is_in_bookkeeping(vm)),
        });
    }

    /// For a read that may see one of several writes.
    pub(crate) fn log_choice(&mut self, vm: &Vm, access: Access) {
        self.log_access(vm, access, AccessKind::Synchronizing);
    }

    #[inline]
    pub(crate) fn log_aspect(&mut self, vm: &Vm, object: Ref, aspect: Aspect, mode: Mode) {
        if self.is_logging(vm) {
            let is_ordered = !matches!(aspect, Aspect::Life) && !is_in_bookkeeping(vm);
            self.log_byte(self.name(vm, object), aspect as u32, mode, is_ordered);
        }
    }

    pub(crate) fn log_global(&mut self, vm: &Vm, global: Global, mode: Mode) {
        if self.is_logging(vm) {
            let is_threads = matches!(global, Global::Threads);
            self.breakers.is_broken |= is_threads;
            self.log_byte(Name::Global.with(global as u32), 0, mode, !is_threads);
        }
    }

    /// A call that begins reads all of [`Global::Returns`], and one that ends writes its thread's.
    pub(crate) fn log_returns(&mut self, vm: &Vm, mode: Mode) {
        let (is_write, own) = (mode == Mode::Write, vm.running.thread as u32);
        let (start, end) = if is_write { (own, own + 1) } else { (0, u16::MAX.into()) };
        let (object, dependence) = (Name::Global.with(Global::Returns as u32), dependence(false));
        self.log_unnamed(
            vm,
            pruning::Access { object, start, end, is_write, dependence, ..pruning::Access::TOTAL },
        );
    }

    /// The transition conflicts with every ordered operation of another thread.
    #[inline]
    pub(crate) fn log_opaque(&mut self, vm: &Vm) {
        self.log_unnamed(vm, pruning::Access::OPAQUE);
    }

    /// The transition conflicts with every other.
    pub(crate) fn log_total(&mut self, vm: &Vm) {
        self.log_unnamed(vm, pruning::Access::TOTAL);
    }

    /// The same for a thread that is about to run.
    pub(crate) fn log_total_between_moves(&mut self) {
        if self.is_on {
            self.log(pruning::Access::TOTAL);
        }
    }

    pub(crate) fn log_lock(&mut self, vm: &Vm, lock: Lock) {
        match lock {
            Lock::Monitor(object) => self.log_aspect(vm, object, Aspect::Monitor, Mode::Write),
            Lock::Library(object) => self.log_aspect(vm, object, Aspect::Model, Mode::Write),
            Lock::Initialization(_) => self.log_initialization(vm),
        }
    }

    /// The race check compares it with the locks that others take.
    pub(crate) fn log_uncontended_lock(&mut self, vm: &Vm, lock: Lock) {
        let aspect = if let Lock::Monitor(_) = lock { Aspect::Monitor } else { Aspect::Model };
        let access = Access {
            start: aspect as u32,
            end: aspect as u32 + 1,
            ..access_to_lock(vm, lock.object())
        };
        self.log_access(vm, access, AccessKind::Uncontended);
    }

    /// A thread that comes second does not even try.
    pub(crate) fn log_initialization(&mut self, vm: &Vm) {
        self.log_unnamed(vm, pruning::Access::CLAIM);
    }

    /// For an end that others can tell. Those that look are opaque, or read what this writes.
    pub(crate) fn log_own_end(&mut self, vm: &Vm) {
        self.log_aspect(vm, vm.current_thread(), Aspect::Life, Mode::Write);
        self.log_aspect(vm, vm.current_thread(), Aspect::Monitor, Mode::Write);
        if self.is_logging(vm) {
            self.log_byte(Name::Global.with(Global::Threads as u32), 0, Mode::Write, true);
        }
    }

    pub(crate) fn log_start(&mut self, vm: &Vm, number: usize) {
        if self.is_on {
            // This may decide whether the program ends with another thread.
            if vm.status().is_daemon {
                self.log(pruning::Access::TOTAL);
            }
            self.started.push((number, self.ended));
        }
    }

    /// Notes that the running thread has waited for the end of a thread, or of all but daemons.
    pub(crate) fn log_end_of(&mut self, vm: &Vm, thread: Option<Ref>) {
        if self.is_on {
            self.ended |= thread.map_or(ALL_BUT_DAEMONS, |it| bit_of_thread(vm, it));
        }
    }

    #[inline]
    pub(crate) fn log_awaited(&mut self, vm: &Vm, awaited: Awaited) {
        if self.is_logging(vm) {
            self.log_attempt(vm, awaited);
        }
    }

    /// Adds what a thread that has blocked waits for.
    pub fn log_attempt(&mut self, vm: &Vm, awaited: Awaited) {
        let (object, start, mode) = match awaited {
            Awaited::Aspect(object, aspect) => (object, aspect as u32, Mode::Write),
            Awaited::Field(object, field) => (object, field.word * 4, Mode::Read),
        };
        self.log_byte(self.name(vm, object), start, mode, true);
    }

    /// Adds what the transition of this thread has depended on without announcing it: each wait looks
    /// at the interrupt flag, and may stop a timer.
    pub fn log_unannounced(
        &mut self,
        vm: &Vm,
        thread: Ref,
        may_be_interrupted: bool,
        has_timer: bool,
    ) {
        let ended = self.ended;
        self.ended = ended & TIME_HAS_PASSED;
        if may_be_interrupted {
            self.log_attempt(vm, Awaited::Field(thread, vm.program.core().thread_interrupted));
        }
        if has_timer {
            self.log_byte(Name::Global.with(Global::Clock as u32), 0, Mode::Read, true);
        }
        self.ended = ended;
    }

    /// Whether the transition has made an operation whose order matters.
    pub fn is_ordered(&self) -> bool {
        self.accesses.iter().any(|it| it.0.dependence >= Dependence::Ordered)
    }

    /// Notes whether an access tells symmetric threads apart.
    #[inline]
    pub(crate) fn check_symmetry(&mut self, vm: &Vm, access: Access) {
        let SymmetryBreakers { cells, thread_lists, .. } = &self.breakers;
        let is_hit = |&(object, word): &(Ref, u32)| {
            object == access.object && access.start < word * 4 + 4 && word * 4 < access.end
        };
        // A thread that ends only strikes itself off.
        let reads_list =
            thread_lists.contains(&access.object) && self.is_logging(vm) && !is_in_bookkeeping(vm);
        let breaks = reads_list || cells.iter().any(is_hit);
        self.breakers.is_broken |= breaks;
    }

    fn name(&self, vm: &Vm, object: Ref) -> u64 {
        let owned = self.breakers.owned.iter().position(|&it| it == object);
        owned.map_or_else(|| Name::of(vm, object), |place| Name::Owned.with(place as u32))
    }

    #[inline]
    fn is_logging(&self, vm: &Vm) -> bool {
        self.is_on && vm.top().flags & UNOBSERVED == 0
    }

    #[inline]
    fn log_unnamed(&mut self, vm: &Vm, access: pruning::Access) {
        if self.is_logging(vm) {
            self.log(access);
        }
    }

    fn log_byte(&mut self, object: u64, start: u32, mode: Mode, is_ordered: bool) {
        let (end, is_write, dependence) = (start + 1, mode == Mode::Write, dependence(is_ordered));
        self.log(pruning::Access {
            object,
            start,
            end,
            is_write,
            dependence,
            ..pruning::Access::TOTAL
        });
    }

    fn log(&mut self, new: pruning::Access) {
        let Self { accesses, ended, .. } = self;
        if accesses.len() > MAX_ACCESSES {
            return;
        }
        // Only a run of array elements grows, or a loop would make endlessly many.
        let is_run = accesses.len() > MAX_ACCESSES / 4;
        for (old, _) in accesses.iter_mut().rev().filter(|it| it.1 & !*ended == 0) {
            let is_alike = pruning::Access { start: new.start, end: new.end, ..*old } == new;
            let is_within = old.start <= new.start && new.end <= old.end;
            if is_alike && (is_within || is_run && new.start <= old.end && old.start <= new.end) {
                (old.start, old.end) = (old.start.min(new.start), old.end.max(new.end));
                return;
            }
        }
        let access = if accesses.len() < MAX_ACCESSES { new } else { pruning::Access::TOTAL };
        accesses.push((access, *ended));
    }
}

/// Additions commute only under one monitor, so the number must tell that in every state.
fn group_of(vm: &Vm, object: Ref, kind: AccessKind) -> Option<NonZeroU32> {
    let AccessKind::Addition { monitor } = kind else { return None };
    NonZeroU32::new(match monitor {
        Ref::NULL => u32::MAX,
        _ if monitor == object => u32::MAX - 1,
        _ if vm.state.heap.is_base(monitor) => monitor.0,
        _ => 0,
    })
}

fn dependence(is_ordered: bool) -> Dependence {
    if is_ordered { Dependence::Ordered } else { Dependence::Nothing }
}

/// Whether this is an atomic region of `Thread`'s own code. No opaque operation is about its data,
/// which lets the making and starting of threads go first.
fn is_in_bookkeeping(vm: &Vm) -> bool {
    let region = vm.running.stack.frames.iter().rev().take_while(|frame| frame.flags & ATOMIC != 0);
    region.last().is_some_and(|first| first.body.method.class == vm.program.core().thread)
}
