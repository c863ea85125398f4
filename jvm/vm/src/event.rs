//! The events of an execution, and who hears of them.

use classfile::code::{Handler, Pc};

use crate::class::{ClassRef, MethodRef};
use crate::memory::{Access, Lock};
use crate::thread::{Blocker, Wakeup};
use crate::trap::Suspension;
use crate::value::Ref;
use crate::vm::Vm;

/// Watches an execution, and changes nothing that the program can see.
pub trait Observer {
    /// The VM is mutable only so that an observer can have the heap track objects.
    fn observe(&mut self, vm: &mut Vm, event: &Event<'_>);

    /// Whether it wants [`Event::Op`], which slows the interpreter down. It is asked before a
    /// thread resumes.
    fn follows_ops(&self) -> bool {
        false
    }
}

/// Something that the running thread does, unless it says otherwise.
#[derive(Clone, Copy)]
pub enum Event<'a> {
    // From the interpreter.
    /// This thread is about to run.
    Resume(usize),
    /// The top frame is about to run the op at its `pc`.
    Op,
    /// The top frame goes from a branch of the user's code that is still armed to `next`.
    Branch {
        pc: Pc,
        next: Pc,
        jumps: bool,
    },
    /// A throwable has got to the top frame.
    Unwind {
        throwable: Ref,
        handler: Option<&'a Handler>,
    },
    Suspend(&'a Suspension),
    /// No thread is running.
    BeforeCollection,
    AfterCollection,

    // Between threads.
    /// `value` is what a store or an update is about to write, if that is known.
    Access {
        access: Access,
        value: Option<u64>,
    },
    /// The read of the last access sees `value`, although `latest` has been written since.
    StaleRead {
        access: Access,
        value: u64,
        latest: u64,
    },
    Acquire(Lock),
    Release(Lock),
    /// Any other operation that may make another thread's past happen before this one.
    Synchronize,
    /// It has started the thread with this number.
    Start(usize),
    Join(Ref),
    /// It asks whether this thread is alive.
    SeeLife(Ref),
    /// It enters a wait set.
    Wait,
    Signal {
        object: Ref,
        woken: Woken<'a>,
    },
    Wakeup(Wakeup, Blocker),
    Initialize(ClassRef),
    End,
    /// A throwable ends it. That comes first, and then its causes.
    Fail(&'a [Ref]),
    /// It ends the program.
    Halt,
    /// The program makes a choice of its own.
    Choice,
    /// The runtime has counted its call of this method.
    CountedCall(MethodRef),
    /// A native says what it does, as a phrase that follows the thread's name.
    Phrase(&'a dyn Fn(&Vm) -> String),

    // From whoever drives the VM, while no thread runs.
    /// A schedule is about to be followed from this state.
    Replay,
    /// The step of a schedule with this index begins.
    Step {
        index: usize,
        is_of_clock: bool,
    },
    ClockMoved,
    /// The last step has changed the truth of a proposition.
    Proposition {
        name: &'a str,
        holds: bool,
    },
    /// The execution is over. From now on, threads run only to show what they wait for.
    Probe,
}

/// Whom a notification wakes.
#[derive(Clone, Copy)]
pub enum Woken<'a> {
    /// By their numbers.
    Threads(&'a [usize]),
    Count(usize),
}
