//! Where threads meet on a volatile variable or a lock. `rules/uncontended.rs` says what that is for.

use rustc_hash::FxHashSet;

use crate::assumptions::Site;

#[derive(Clone, Default)]
pub struct Contention {
    /// The other sites are taken to be uncontended.
    pub is_on: bool,
    pub(crate) sites: FxHashSet<Site>,
    /// Those that only sampling has seen. They are not worth a restart, and come into force at the next.
    pub(crate) hints: FxHashSet<Site>,
    /// By class id, once it has been asked for.
    pub(crate) roles: Vec<Option<Role>>,
}

/// What a class's code is to an operation that it makes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Ordinary,
    /// It acts for its caller.
    Plumbing,
    /// Models and natives look at its data without an access, so nothing would show a meeting.
    Watched,
}
