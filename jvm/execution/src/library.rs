//! What the rules need to know of the class library.

use classfile::MemberRef;
use smallvec::SmallVec;
use vm::{Blocker, Class, FieldRef, Launch, Method, Ref, Vm};

use crate::assumptions::Assumption;

pub struct Library {
    pub vm: vm::Library,
    pub facts: Facts,
}

/// Each of these can decide a verdict, unless it says that it only guides.
pub struct Facts {
    /// Whether a race on this field, in an object of that class, is never the program's fault.
    pub is_harmless: fn(FieldRef, &Class) -> bool,
    /// Whether a race inside a library's class is the fault of whoever shares its objects.
    pub is_not_thread_safe: fn(&Class) -> bool,
    /// Whether a race in this class's code is its caller's, as it only carries out the access.
    pub passes_races_on: fn(&Class) -> bool,
    /// Whether the class's caller is the one who chooses the mode of an access, or makes a call.
    pub acts_for_caller: fn(&Class) -> bool,
    /// For a class of the JDK.
    pub safety: fn(&Class) -> Safety,
    /// Whether a method of a [`Safety::Concurrent`] class works on a collection of its caller's.
    pub borrows_collection: fn(&Method) -> bool,
    /// Whether the user's code has itself asked for the weak compare-and-set that is being made.
    pub is_direct_weak_update: fn(&Vm) -> bool,
    /// Whether the atomic region that the running thread is in only adds, and returns nothing.
    pub is_in_addition: fn(&Vm) -> bool,
    /// Whether natives read the field without announcing it.
    pub is_read_raw: fn(FieldRef) -> bool,
    /// Whether models or natives wait for what this class's code does, or look at it, without an
    /// access.
    pub is_watched_raw: fn(&Class) -> bool,
    /// Whether a library's method of this name is meant to change something.
    pub is_mutator: fn(&str) -> bool,
    /// What the object is on which the thread with this number waits. It is not null.
    pub synchronizer: fn(&Vm, usize, Ref) -> Synchronizer,
    /// If a thread that a model blocks on this object waits only for one field of it to change.
    pub awaited_field: fn(&Vm, Ref) -> Option<FieldRef>,
    /// Whether an interrupt ends the wait for a lock of the parked thread with this number.
    pub parks_interruptibly: fn(&Vm, usize) -> bool,
    /// Whether the lock that the running thread waits for, and that the threads with these numbers
    /// hold, is sure to be free once they have returned from a call of the library.
    pub is_held_in_passing: fn(&Vm, &[usize]) -> bool,
    /// Whether the user's code has itself called the wait that the running thread blocks in.
    pub is_direct_wait: fn(&Vm, Blocker) -> bool,
    /// Whether this thread is a virtual one that can keep its carrier while it waits.
    pub can_pin: fn(&Vm, Ref) -> bool,
    /// How many carriers there are, unless there is one for each processor.
    pub fixed_carriers: fn(&Launch) -> Option<u32>,
    /// Whether the class is the JDK's, in a package that its module does not export.
    pub is_internal: fn(&Class) -> bool,
    /// Called with their number when more processors come into force, before any use of it.
    pub on_more_processors: fn(&mut Vm, u32),
    /// Called when a seed for what is arbitrary comes into force.
    pub on_new_seed: fn(&mut Vm, u64),
    /// The assumption that locking an object with this [`Vm::label`] invalidates.
    pub unlocked: fn(&str) -> Assumption,
    /// Called wherever a search comes back to: at a choice, and at the start of a thread.
    pub on_branching: fn(&mut Vm),
    /// The name of the framework that a suite's driver runs, for errors.
    pub test_framework: &'static str,
    /// Guides: whether a thread in this class's code may go on to run any task of the user's.
    pub runs_tasks: fn(&Class) -> bool,
    /// Guides: the internal names of the interfaces of those tasks.
    pub task_interfaces: &'static [&'static str],
    /// Guides: what a call of a test library asserts, if it is an assertion.
    pub test_assertion: fn(MemberRef) -> Option<TestAssertion>,
}

/// What a class promises to the threads that share its objects.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Safety {
    Unsafe,
    /// It carries out the accesses that its caller asks for.
    Plumbing,
    /// Its own fields are safe, but it does to what it is given only what its caller asks for.
    Lending,
    ThreadSafe,
    /// The same, and it hands other data from thread to thread.
    Concurrent,
}

/// Thread numbers. Only the readers of a lock can be several.
pub type Holders = SmallVec<[usize; 2]>;

pub enum Synchronizer {
    /// `holders` are the living threads that must each release it before the waiter can have it.
    /// It is taken if there are any, or if its owner has ended.
    Lock {
        holders: Holders,
        is_taken: bool,
    },
    Condition {
        lock: Ref,
        owner: Option<usize>,
    },
    Other,
}

#[derive(Clone, Copy)]
pub enum TestAssertion {
    IsTrue,
    IsFalse,
    AreEqual,
    Differ,
    Other,
}
