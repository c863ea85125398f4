//! What the VM asks of whoever runs it.

use std::any::Any;

use crate::class::{ClassRef, MethodRef};
use crate::event::Observer;
use crate::failure::Failure;
use crate::memory::{Access, Fence, Lock, Updated};
use crate::thread::{Blocker, Timer, Wakeup};
use crate::trap::Outcome;
use crate::value::Ref;
use crate::vm::Vm;

/// Decides all that the JVM leaves open: where threads switch, what a load sees, whom `notify`
/// wakes and when a wait ends.
///
/// Each method is called before the thing happens, for the running thread. It may return
/// [`Trap::pause`], and the instruction then runs again later, or any other trap.
///
/// Only accesses to shared objects come here, and of the loads only [`crate::WatchedReads`].
pub trait Runtime: Observer + Any {
    /// `latest` is what memory holds. Returns what the load sees.
    fn load(&mut self, vm: &mut Vm, access: Access, latest: u64) -> Outcome<u64>;

    /// Returns what memory is to hold. A write can take effect before one that has run already.
    fn store(&mut self, vm: &mut Vm, access: Access, value: u64) -> Outcome<u64>;

    /// An atomic read-modify-write. `change` gives `None` for a compare-and-set that fails.
    fn update(
        &mut self,
        vm: &mut Vm,
        access: Access,
        latest: u64,
        change: &dyn Fn(u64) -> Option<u64>,
    ) -> Outcome<Updated>;

    /// An access that a native makes by itself, such as a copy of many elements.
    fn announce(&mut self, vm: &mut Vm, access: Access) -> Outcome<()>;

    fn synchronize(&mut self, vm: &mut Vm, operation: Operation<'_>) -> Outcome<()>;

    /// Other threads may run before the rest of the atomic region, if the thread is in one.
    fn end_region(&mut self);

    /// One of `count` alternatives.
    fn choose(&mut self, count: usize) -> usize;

    /// Whether the running thread's wait ends now, without what it was for.
    fn wakeup(&mut self, vm: &mut Vm) -> Outcome<Option<Wakeup>>;

    /// The program asks for an array of so many words.
    fn allocate(&mut self, vm: &mut Vm, words: usize) -> Result<(), Failure>;

    /// Comes now and then before a native, since ticks say nothing of how long those take.
    fn may_go_on(&mut self, vm: &Vm) -> Result<(), Failure>;

    /// The most bytes that remembered computations may take, if one may begin or end here. Of the
    /// branches in one that is skipped, the runtime hears nothing.
    fn room_to_remember(&self, vm: &Vm) -> Option<usize>;

    /// So many instructions have been skipped, and count as if they had run.
    fn skipped(&mut self, instructions: u64);

    /// Whether each use of a class whose initialiser has just ended is to be an
    /// [`Operation::UseInitialized`].
    fn follows_uses(&mut self, vm: &mut Vm, class: ClassRef) -> bool;

    /// Whether [`Runtime::call`] is to hear of this call of an instance method by the top frame.
    fn follows_call(&self, vm: &Vm, method: MethodRef, receiver: Ref) -> bool;

    /// Comes once for such a call, however often its instruction runs.
    fn call(&mut self, vm: &mut Vm, method: MethodRef, receiver: Ref) -> Outcome<()>;
}

/// An operation, other than an access, that may concern other threads.
#[derive(Clone, Copy)]
pub enum Operation<'a> {
    /// Its order among threads matters, and it does not say what it is about.
    Visible,
    /// Its order matters only among such operations on this object, and the locking of that.
    VisibleOn(Ref),
    /// The thread is about to enter or wait on a monitor, whether or not it is free.
    UseMonitor(Ref),
    /// The lock is free.
    Acquire(Lock),
    Release(Lock),
    Fence(Fence),
    /// The thread leaves the monitor of an object that no other can reach yet. This and the next
    /// two come only while all reads are watched, and must not trap.
    ReleaseUnshared(Ref),
    /// It is about to make a volatile write or a release to such an object.
    WriteUnshared(Ref),
    /// A constructor that sets final fields of this object returns.
    Constructed(Ref),

    /// With the numbers of the threads in the wait set.
    Notify {
        object: Ref,
        waiters: &'a [usize],
    },
    /// An interrupt takes the running thread out of this object's wait set.
    LeaveWaitSet(Ref),
    /// A `park` returns at once.
    TakePermit,
    Unpark(Ref),
    StartTimer(Timer),
    /// The thread is about to run an op. This comes only while ops are followed.
    Advance,
    /// The thread cannot go on.
    Block(Blocker),
    /// `Thread.yield` and its like.
    Yield,
    /// A thread that is not scheduled counts as alive but never runs.
    Start {
        thread: Ref,
        is_scheduled: bool,
        is_daemon: bool,
    },
    /// The thread with this number has been started. This must not trap.
    Started(usize),
    End,
    /// The thread has ended as the last that is not a daemon. This must not trap.
    EndedLast,
    /// `is_new` if the object has no identity hash yet.
    Hash {
        object: Ref,
        is_new: bool,
    },
    Initialize {
        class: ClassRef,
        mirror: Ref,
    },
    /// The thread uses a class that it is still initialising. This must not trap.
    UseUninitialized(ClassRef),
    /// The thread uses the class with this mirror. This must not trap.
    UseInitialized(Ref),
    /// The program defines a class in a built-in loader.
    DefineClass,
    /// A built-in loader is asked for a class that only the program can have defined.
    LookUpClass,
}
