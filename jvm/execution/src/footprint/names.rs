//! Names for what threads share, which hold in every state.

use mc_core::pruning::Ended;
use vm::{Ref, Vm, header};

/// The end of every thread that is not a daemon.
pub(super) const ALL_BUT_DAEMONS: Ended = 1 << 63;
/// A deadline has come in its time, which it cannot while any thread has yet to make its move. Each
/// lower bit is a thread's id.
pub const TIME_HAS_PASSED: Ended = 1 << 62;

/// The kinds of name, in the high half of one.
#[derive(Clone, Copy)]
pub enum Name {
    /// An object of the base, by its address.
    Base = 1,
    /// A younger thread, by its id.
    Thread,
    /// All other young objects of one class, whose addresses change from state to state.
    Young,
    /// An object of one of several symmetric threads, by its place in
    /// [`super::SymmetryBreakers::owned`].
    Owned,
    /// What is no object, by its [`Global`].
    Global,
}

/// What threads can share about an object, apart from its fields.
#[derive(Clone, Copy)]
pub enum Aspect {
    /// Whether a thread has started.
    Life,
    Permit,
    /// All that the model of a library class keeps in it.
    Model,
    /// How far its call protocols have got.
    Protocol,
    Monitor = header::MONITOR as isize * 4,
    /// Its identity hash.
    Hash = header::HASH as isize * 4,
}

#[derive(Clone, Copy)]
pub enum Global {
    /// Which threads there are, and their numbers.
    Threads,
    Output,
    /// The time and the deadlines. To start or stop a timer only reads it.
    Clock,
    /// All that predicates can see.
    Predicates,
    /// Which calls of a linearizability check have returned, in a byte for each thread.
    Returns,
}

impl Name {
    pub fn of(vm: &Vm, object: Ref) -> u64 {
        if vm.state.heap.is_base(object) {
            return Self::Base.with(object.0);
        }
        let (class, core) = (vm.class_of(object), vm.program.core());
        match class.is_subtype_of(core.thread) {
            true => Self::Thread.with(vm.raw_read(object, core.thread_id) as u32),
            false => Self::Young.with(class.id),
        }
    }

    pub fn number_in(self, name: u64) -> Option<usize> {
        (name >> 32 == self as u64).then_some(name as u32 as usize)
    }

    pub(super) fn with(self, number: u32) -> u64 {
        (self as u64) << 32 | u64::from(number)
    }
}

/// The bits that stand for the end of a living thread.
pub fn end_of(vm: &Vm, thread: usize) -> Ended {
    let status = &vm.state.threads[thread].status;
    // The last to end goes on to shut the program down, but can be joined.
    if !vm.is_thread_alive(status.object) {
        return 0;
    }
    bit_of_thread(vm, status.object) | if status.is_daemon { 0 } else { ALL_BUT_DAEMONS }
}

/// None for a thread whose id is too high.
pub fn bit_of_thread(vm: &Vm, thread: Ref) -> Ended {
    match vm.raw_read(thread, vm.program.core().thread_id) {
        id @ ..62 => 1 << id,
        _ => 0,
    }
}
