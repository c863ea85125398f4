//! What a search knows of the additions that commute. `rules/additions.rs` says when they do.

use std::sync::Arc;

use classfile::code::Sums;
use rustc_hash::{FxHashMap, FxHashSet};
use vm::Ref;

use crate::assumptions::Site;

#[derive(Clone, Default)]
pub struct Additions {
    pub may_commute: bool,
    /// The program has a block of sums, so each taking of a monitor has to be compared with those.
    pub(crate) has_sections: bool,
    /// The sites whose order has turned out to matter.
    pub(crate) ordered: FxHashSet<Site>,
    /// What the code of a `MonitorEnter` has been found to be.
    pub(crate) sums: FxHashMap<Site, Option<Arc<Sums>>>,
    /// Whether the result of a call is dropped, or else only returned.
    pub(crate) results: FxHashMap<Site, Option<bool>>,
}

/// A block of sums that the running thread is in.
#[derive(Clone)]
pub(crate) struct Section {
    pub monitor: Ref,
    pub site: Site,
    pub depth: usize,
    pub sums: Arc<Sums>,
}
