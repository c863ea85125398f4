//! What reports need to know of the class library, to speak of its objects as the user does.

use classfile::MemberRef;

use crate::{Class, ClassRef, FieldRef, MethodRef, Ref, Vm};

pub struct Vocabulary {
    /// The objects inside one of the library's that go by its name, each with what follows that
    /// name. An array among them holds the elements of a list, in order.
    pub parts: fn(&Vm, Ref) -> Vec<(Ref, &'static str)>,
    /// What the user knows an object of an internal class as.
    pub kind: fn(ClassRef) -> Option<&'static str>,
    /// The wait of a thread with these frames that is blocked on an object, which may be null.
    pub wait: fn(&Vm, &[Receiving], Ref) -> Option<Wait>,
    /// Given the frames of each thread that is blocked for good.
    pub starved_pool: fn(&Vm, &[Vec<Receiving>]) -> Option<StarvedPool>,
    /// Whether a call touches shared state only for the library's own bookkeeping.
    pub is_incidental: fn(MemberRef) -> bool,
    /// Whether a library's method of this name is meant to change something.
    pub is_mutator: fn(&str) -> bool,
    /// Whether a race on this field, in an object of that class, is never the program's fault.
    pub is_harmless: fn(FieldRef, &Class) -> bool,
    /// Whether a race inside a library's class is the fault of whoever shares its objects.
    pub is_not_thread_safe: fn(&Class) -> bool,
}

/// A frame's method, and its receiver if it has one and still needs it. The innermost comes first.
pub type Receiving = (MethodRef, Option<Ref>);

pub struct Wait {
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
