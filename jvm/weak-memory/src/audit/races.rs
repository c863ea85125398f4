//! Follows each access until every thread knows of it, or one that does not makes a conflicting one.

use std::ops::ControlFlow;

use super::Graph;
use super::knowers::Knowers;
use super::spread::Fact;
use crate::step::{Access, Flow, Order, Step};

pub struct Race {
    /// The earlier first.
    pub accesses: [Access; 2],
    /// The states of an execution that has both, if both are the user's.
    pub path: Option<Vec<u32>>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Made {
    access: Access,
    knowers: Knowers,
}

impl Graph {
    /// One race for each location and pair of labels, and one more if a later one is the user's.
    /// `is_open` says whether a race with a write would still be news.
    pub fn races<E>(
        &mut self,
        root: u32,
        is_open: impl Fn(&Access) -> bool,
        heed: &mut impl FnMut(usize) -> Result<(), E>,
    ) -> Result<Vec<Race>, E> {
        let (walk, mut races) = (self.walk(), Vec::<Race>::new());
        for (location, accesses) in walk.contested() {
            // One of each kind that is still of interest.
            let mut writes = Vec::<Access>::new();
            for &write in accesses.iter().filter(|it| it.writes && is_open(it)) {
                if !writes.iter().any(|it| kind(it) == kind(write)) {
                    writes.push(*write);
                }
            }
            if writes.is_empty() || !accesses.iter().any(|it| it.order == Order::Plain) {
                continue;
            }
            let begin = |_, thread, access: &Access| {
                let mut knowers = Knowers::of(thread);
                knowers.follow_write(thread, access);
                let access = Access { value: None, is_stale: false, ..*access };
                (access.location == location && !access.is_trusted)
                    .then_some(Made { access, knowers })
            };
            let first = races.len();
            let found = |made: &Made, later: &Access, path: &dyn Fn() -> Vec<u32>| {
                let (accesses, is_users) =
                    ([made.access, *later], made.access.is_users && later.is_users);
                let kinds = |it: &[Access; 2]| it.map(|it| kind(&it));
                if races[first..].iter().all(|it| kinds(&it.accesses) != kinds(&accesses)) {
                    let has_path = races[first..].iter().any(|it| it.path.is_some());
                    let path = (is_users && !has_path)
                        .then(path)
                        .and_then(|rest| Some([walk.path_between(root, rest[0])?, rest].concat()));
                    races.push(Race { accesses, path });
                    let is_explained = |write: &Access| {
                        accesses.iter().any(|it| it.writes && it.label == write.label)
                            && (is_users || !write.is_users)
                    };
                    writes.retain(|write| !is_explained(write));
                }
                if writes.is_empty() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            };
            walk.spread(begin, found, heed)?;
        }
        Ok(races)
    }
}

fn kind(access: &Access) -> (u32, bool, bool) {
    (access.label, access.writes, access.is_users)
}

impl Fact for Made {
    fn follow(&mut self, thread: u16, step: &Step, mut found: impl FnMut(&Self, &Access)) -> bool {
        match step {
            Step::Flow(Flow::Settle(object)) => return *object != self.access.object,
            Step::Flow(flow) => self.knowers.follow(*flow),
            Step::Rename(renaming) => {
                self.knowers.rename(renaming);
                return renaming
                    .object(self.access.object)
                    .map(|it| self.access.object = it)
                    .is_some();
            }
            Step::Access(later) => {
                self.knowers.follow_read(thread, later);
                let is_ordered = self.knowers.has_thread(thread);
                if !is_ordered && self.access.conflicts_with(later) {
                    found(self, later);
                }
                self.knowers.follow_write(thread, later);
                // Whatever races with the earlier access from now on races with the later one too.
                let earlier = &self.access;
                let stands_for = later.object == earlier.object
                    && later.start <= earlier.start
                    && earlier.end <= later.end
                    && (later.writes || !earlier.writes)
                    && (later.order == Order::Plain || earlier.order != Order::Plain)
                    && !later.is_trusted;
                return !(is_ordered && stands_for);
            }
        }
        true
    }

    fn outlasts(&mut self, living: &[u16]) -> bool {
        !self.knowers.has_all(living)
    }

    fn covers(&self, other: &Self) -> bool {
        self.access == other.access && self.knowers.is_within(&other.knowers)
    }
}
