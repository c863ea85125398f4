//! Keeps the faults, races and outcomes of a check, so that each is told once.

use std::sync::Arc;

use execution::Races;
use explain::{Observations, Race, Violation};
use rustc_hash::FxHashSet;
use vm::{LocationId, Shared, StackFrame};

const DEADLOCK: &str = "deadlock";

/// A finding is kept here, handed over, and rendered in a report.
const COPIES: usize = 3;

/// What the passes so far have found.
#[derive(Default)]
pub(crate) struct Findings {
    pub observations: Observations,
    pub racy_locations: FxHashSet<LocationId>,
    /// Tells the failures and the deadlocks apart, each by its text and places.
    pub faults: FxHashSet<(String, Vec<StackFrame>)>,
    /// Set while a path is being retraced, which must find nothing anew.
    pub is_paused: bool,
    /// These are the shrinker's own, and the search never sees them.
    pub is_aside: bool,
    /// The state being expanded may break the rules of time, so its faults and outcomes are left to
    /// the next pass.
    pub is_in_doubt: bool,
    /// A location of which a read could matter if it saw a write that has not run yet.
    pub load_buffering: Option<String>,
    pub needs_no_audit: bool,
    pub has_livelock: bool,
    /// Some execution has come to its proper end, and a false assumption has dropped some.
    pub has_ended: bool,
    pub has_dropped: bool,
    /// For the next expansion to hand to the search.
    pub untold: Vec<Violation>,
    /// What the outcomes and the violations take, with their copies in the reports.
    pub bytes: usize,
    /// Once there have been other workers.
    pub claims: Option<Claims>,
}

/// What some worker has reported, so that no other does.
pub(crate) type Claims = Arc<Shared<FxHashSet<Claim>>>;

#[derive(PartialEq, Eq, Hash)]
pub(crate) enum Claim {
    Fault((String, Vec<StackFrame>)),
    Race(LocationId),
    Livelock,
}

impl Findings {
    /// Whether a deadlock has been found in which threads wait at all of these places.
    pub fn has_deadlock_at(&self, places: &FxHashSet<StackFrame>) -> bool {
        self.deadlocks().any(|waits| places.iter().all(|place| waits.contains(place)))
    }

    /// For each, where its threads wait.
    pub fn deadlocks(&self) -> impl Iterator<Item = &Vec<StackFrame>> {
        self.faults.iter().filter(|fault| fault.0 == DEADLOCK).map(|fault| &fault.1)
    }

    /// Whether what is found now counts.
    pub fn is_open(&self) -> bool {
        !self.is_paused && !self.is_in_doubt
    }

    pub fn is_new_deadlock(&mut self, places: Vec<StackFrame>) -> bool {
        self.is_new(DEADLOCK.to_owned(), places)
    }

    pub fn is_new_livelock(&mut self) -> bool {
        !std::mem::replace(&mut self.has_livelock, true) && self.claim(Claim::Livelock)
    }

    pub fn is_new(&mut self, text: String, places: Vec<StackFrame>) -> bool {
        let fault = (text, places);
        self.is_open() && self.faults.insert(fault.clone()) && self.claim(Claim::Fault(fault))
    }

    /// Books a finding of this size, and returns what it will take by the time that it is reported.
    pub fn book(&mut self, size: usize) -> usize {
        self.bytes += COPIES * size;
        COPIES * size
    }

    /// Says whether the location is new.
    pub fn note_race(&mut self, location: LocationId, races: Races, race: Race) -> bool {
        let is_new = self.racy_locations.insert(location) && self.claim(Claim::Race(location));
        if is_new && races != Races::Off {
            self.observations.races.push(race);
        }
        is_new
    }

    /// Whether this worker is the first to find something that is new to it.
    pub fn claim(&self, claim: Claim) -> bool {
        self.claims.as_ref().is_none_or(|claims| claims.lock().insert(claim))
    }

    pub fn fork(&mut self) -> Self {
        Self {
            observations: Observations::default(),
            racy_locations: self.racy_locations.clone(),
            faults: self.faults.clone(),
            untold: Vec::new(),
            load_buffering: None,
            bytes: 0,
            claims: Some(Arc::clone(self.claims.get_or_insert_default())),
            ..*self
        }
    }

    pub fn absorb(&mut self, other: Self) {
        self.racy_locations.extend(other.racy_locations);
        self.faults.extend(other.faults);
        self.bytes += other.bytes;
        self.has_livelock |= other.has_livelock;
        self.has_ended |= other.has_ended;
        self.has_dropped |= other.has_dropped;
        // The execution and the checker keep the other observations.
        let Observations { races, outcomes, reachable, .. } = other.observations;
        self.observations.races.extend(races);
        self.observations.outcomes.extend(outcomes);
        for (name, is_seen) in reachable {
            *self.observations.reachable.entry(name).or_default() |= is_seen;
        }
    }
}
