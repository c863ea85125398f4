//! What a linked call runs.

use super::member::{Body, MethodRef};
use crate::value::Ref;

/// What a call site runs, for as long as its guard holds.
pub(crate) struct Target {
    pub guard: Guard,
    pub entry: Entry,
    /// The method that the site names, or the static one that it is linked to.
    pub resolved: Option<MethodRef>,
    /// The method that the entry is for.
    pub selected: Option<MethodRef>,
}

#[derive(Clone, Copy)]
pub(crate) enum Guard {
    None,
    /// The class of this mirror is initialised.
    Initialized(Ref),
    /// The receiver is not null.
    Receiver,
    /// The receiver's class has this id.
    Class(u32),
}

#[derive(Clone, Copy)]
pub(crate) enum Entry {
    Code(&'static Body),
    /// A method that only returns.
    Nothing,
    /// With the method that it implements or overrides.
    Native(NativeId, Option<MethodRef>),
}

/// The position of a native in its table.
#[derive(Clone, Copy)]
pub(crate) struct NativeId(pub u32);
