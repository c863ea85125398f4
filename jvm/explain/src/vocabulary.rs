//! What reports need to know of the class library, to speak of its objects as the user does.

use classfile::MemberRef;
use vm::{Class, ClassRef, MethodRef, Ref, Stack, Vm};

use crate::views::Viewer;

/// All that Heddle knows of a class library.
pub struct Library {
    pub execution: execution::Library,
    pub vocabulary: Vocabulary,
}

pub struct Vocabulary {
    /// The objects inside one of the library's that go by its name, each with what follows that
    /// name. An array among them holds the elements of a list, in order.
    pub parts: fn(&Vm, Ref) -> Vec<(Ref, &'static str)>,
    /// What the user knows an object of an internal class as.
    pub kind: fn(ClassRef) -> Option<&'static str>,
    /// The wait of a thread with these frames that is blocked on an object, which may be null.
    pub wait: fn(&Vm, &[Receiving], Ref) -> Option<WaitDescription>,
    /// What follows the name of a thread that waits for these events in a system call.
    pub system_call: fn(&Vm, Ref, i32) -> String,
    /// Given the frames of each thread that is blocked for good.
    pub starved_pool: fn(&Vm, &[Vec<Receiving>]) -> Option<StarvedPool>,
    /// Whether a call of this method, with this result, has dropped the task behind that future.
    pub has_dropped: fn(&Vm, MemberRef, Ref, Ref) -> bool,
    /// Whether a call touches shared state only for the library's own bookkeeping.
    pub is_incidental: fn(MemberRef) -> bool,
    /// Whether it is up to the caller of this method to know what it waits for.
    pub is_open_ended: fn(MemberRef) -> bool,
    /// The thread that has an object to itself, or null. `None` unless the object is such a lock.
    pub owner: fn(&Vm, Ref) -> Option<Ref>,
    /// Whether the thread with this number holds the object as a lock of the library, in any way.
    /// It is asked only about objects that have an `owner`, which may be null.
    pub holds: fn(&Vm, usize, Ref) -> bool,
    /// The lock that a call of this method on an object is about to wait for, if it may.
    pub lock_taken_by: fn(&Vm, MemberRef, Ref) -> Option<Ref>,
    /// Whether the methods of this class say what a thread inside them waits for.
    pub names_waits: fn(&Class) -> bool,
    /// Whether the fields of a class of the JDK are worth reading as they are.
    pub is_transparent: fn(&Class) -> bool,
    /// Adds what an object of the library means to its user.
    pub show: fn(&mut Viewer<'_>, Ref),
    /// Whether the test with this unique id is declared in the class with that binary name, or in
    /// one nested in it.
    pub is_declared_in: fn(&str, &str) -> bool,
}

/// A frame's method, and its receiver if it has one and still needs it. The innermost comes first.
pub type Receiving = (MethodRef, Option<Ref>);

pub struct WaitDescription {
    /// What follows the thread's name, with `{}` for the subject.
    pub phrase: &'static str,
    /// A noun for the subject.
    pub kind: &'static str,
    /// Null if it is not known.
    pub subject: Ref,
}

/// Each thread of a pool is blocked inside a task, while other tasks wait for a thread.
pub struct StarvedPool {
    pub pool: Ref,
    pub workers: usize,
    pub queued: usize,
}

/// The frames of a stack, as a vocabulary wants them.
pub(crate) fn receivings(stack: &Stack) -> Vec<Receiving> {
    let frames = stack.frames.iter().enumerate().rev();
    frames.map(|(depth, frame)| (frame.body.method, stack.receiver(depth))).collect()
}
