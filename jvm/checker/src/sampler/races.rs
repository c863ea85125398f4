//! Sees when two threads of a sampled execution are both about to make conflicting accesses.
//!
//! That is the test which the search makes in each state, so every such race is real.

use execution::{AccessKind, Execution, Pending, Races, SharedAccess, is_reported, is_users_race};
use rustc_hash::{FxHashMap, FxHashSet};
use vm::{LocationId, Mode, Ref};

use super::run::{End, Fault};
use crate::pass::Pass;

#[derive(Default)]
pub(super) struct PendingRaces {
    /// For each variable, one thread that is about to access it: a writer, if any has come.
    pending: FxHashMap<(Ref, u32), SharedAccess>,
    /// Whether a race at a site would be the user's.
    users_sites: FxHashMap<u32, bool>,
    /// The locations on which some plain access would be a race of the user's.
    users_locations: FxHashSet<LocationId>,
    /// While a race is being shrunk, its location.
    pub sought: Option<LocationId>,
}

impl PendingRaces {
    pub fn clear(&mut self) {
        self.pending.clear();
    }

    /// For the thread that has just paused before `access`. A race is only noted if `is_certain`.
    #[inline]
    pub fn add(
        &mut self,
        pass: &mut Pass,
        mut made: SharedAccess,
        site: u32,
        is_certain: bool,
    ) -> Result<(), End> {
        let (Execution { vm, rules }, location) = (&pass.execution, made.access.location);
        let is_wanted = || {
            self.sought.map_or_else(
                || !pass.findings.racy_locations.contains(&location),
                |it| it == location,
            )
        };
        match &mut made.kind {
            AccessKind::Switch { is_reported } if is_wanted() => {
                *is_reported = *self
                    .users_sites
                    .entry(site)
                    .or_insert_with(|| is_users_race(vm, rules.facts(), made.access));
                self.users_locations.extend(is_reported.then_some(location));
            }
            AccessKind::Synchronizing
                if self.users_locations.contains(&location) && is_wanted() => {}
            _ => return Ok(()),
        }
        let other = self.pending.entry((made.access.object, made.access.start)).or_insert(made);
        let pair = if other.thread < made.thread { [*other, made] } else { [made, *other] };
        if !made.conflicts_with(other) || !is_reported(pair) || !is_certain {
            *other = if other.access.mode == Mode::Read { made } else { *other };
            return Ok(());
        }
        if rules.semantics.races == Races::Error {
            return Err(End::Fault(Fault::Race(pair)));
        }
        note_race(pass, pair);
        Ok(())
    }

    /// For a thread that has made the operation before which it had paused.
    #[inline]
    pub fn remove(&mut self, done: Pending) {
        if let Pending::Access(SharedAccess { access, thread, .. }) = done
            && !self.pending.is_empty()
        {
            let variable = (access.object, access.start);
            if self.pending.get(&variable).is_some_and(|it| it.thread == thread) {
                self.pending.remove(&variable);
            }
        }
    }
}

/// Says whether the location is new. Both threads must be about to make their accesses.
pub(super) fn note_race(pass: &mut Pass, pair: [SharedAccess; 2]) -> bool {
    let accesses = pair.map(|made| pass.explainer().racing_access(&made));
    pass.note_race(pair[0].access.location, accesses)
}
