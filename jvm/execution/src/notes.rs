//! What executions show besides their end. It is no part of the state, and only grows.

use std::collections::BTreeSet;

use vm::ThrowableReport;

#[derive(Clone, Default)]
pub struct Notes {
    pub premises: BTreeSet<Premise>,
    /// The user's code has made a release, acquire or opaque access.
    pub has_weak_access: bool,
    /// Assertion errors that went into a `Future` which nobody read.
    pub swallowed: Vec<ThrowableReport>,
}

/// Something that Heddle fixes and a real JVM does not, and that the user's code touched.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Premise {
    IdentityHashes,
    RandomSeeds,
    Clock,
    WeakReferences,
    WeakCompareAndSet,
    /// A timed wait occurred, so the timeout mode matters.
    TimeoutMode,
    AtomicBlocks,
    /// A protocol was declared when other threads could already call its object.
    LateProtocols,
}

impl Notes {
    pub fn absorb(&mut self, other: Self) {
        let Self { premises, has_weak_access, swallowed } = other;
        self.premises.extend(premises);
        self.has_weak_access |= has_weak_access;
        swallowed.into_iter().for_each(|report| self.add_swallowed(report));
    }

    pub fn add_swallowed(&mut self, report: ThrowableReport) {
        if !self.swallowed.iter().any(|known| known.stack == report.stack) {
            self.swallowed.push(report);
        }
    }
}
