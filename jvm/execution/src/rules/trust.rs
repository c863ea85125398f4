//! Tells the accesses that weak memory leaves alone: those inside the JDK's thread-safe classes.

use vm::frame_flags::ATOMIC;
use vm::{Access, Class, Location};

use super::Checking;
use crate::library::Safety;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Trust {
    None,
    /// It sees the latest write. Unless it is plain, it orders as a volatile access does.
    Safe,
    /// The same, in code whose plain accesses also hand data over, by fences or by luck.
    Concurrent,
}

impl Checking<'_> {
    /// For the access that the running thread is making.
    #[inline]
    pub(super) fn trust(&mut self, access: Access) -> Trust {
        if self.vm.top().flags & ATOMIC != 0 {
            return Trust::Concurrent;
        }
        if let Location::Field(field) = self.vm.program.location(access.location) {
            match self.rules.safety_of(field.class) {
                Safety::Concurrent => return Trust::Concurrent,
                Safety::ThreadSafe | Safety::Lending => return Trust::Safe,
                _ if field.class.is_system
                    && (self.rules.facts().is_harmless)(field, self.vm.class_of(access.object)) =>
                {
                    return Trust::Safe;
                }
                Safety::Unsafe | Safety::Plumbing => {}
            }
        }
        self.trust_in_callers()
    }

    /// For a native that the running thread has called.
    pub(super) fn is_untrusted_call(&mut self) -> bool {
        !self.vm.is_in_region() && self.trust_in_callers() == Trust::None
    }

    /// Whether the accesses of such a native may be seen out of order.
    pub fn reorders_call(&mut self) -> bool {
        self.rules.ordering.reorders && self.is_untrusted_call()
    }

    /// A class that is not safe is trusted where a safe one uses it.
    #[inline]
    fn trust_in_callers(&mut self) -> Trust {
        let (borrows_collection, mut is_in_unsafe) = (self.rules.facts().borrows_collection, false);
        for method in self.vm.running.stack.frames.iter().rev().map(|it| it.body.method) {
            match self.rules.safety_of(method.class) {
                _ if !method.class.is_system => return Trust::None,
                Safety::Concurrent if is_in_unsafe && borrows_collection(method) => {}
                Safety::Concurrent => return Trust::Concurrent,
                Safety::ThreadSafe => break,
                Safety::Unsafe => is_in_unsafe = true,
                Safety::Plumbing | Safety::Lending => {}
            }
        }
        Trust::Safe
    }
}

impl super::Rules {
    #[inline]
    pub(super) fn safety_of(&mut self, class: &Class) -> Safety {
        if !class.is_system {
            return Safety::Unsafe;
        }
        let (known, id) = (&mut self.ordering.safety, class.id as usize);
        known.resize(known.len().max(id + 1), None);
        *known[id].get_or_insert_with(|| (self.library.facts.safety)(class))
    }
}
