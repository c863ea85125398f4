//! Finds the writes that a volatile access or a full fence might overtake.
//!
//! That needs a thread which has learnt of the write without synchronising, as through a plain flag.

use std::ops::ControlFlow;

use super::Graph;
use super::knowers::Knowers;
use super::spread::Fact;
use crate::step::{Access, Flow, Global, Holder, Order, Step};

#[derive(Clone, PartialEq, Eq, Hash)]
struct Written {
    write: Access,
    knowers: Knowers,
    /// What comes after a weak write of one of those, by any order.
    followers: Knowers,
    /// Those of the followers that come after a full fence of one.
    fenced: Knowers,
}

impl Graph {
    /// The locations of such writes, among those that are `open`.
    pub fn overtaken<E>(
        &mut self,
        is_open: impl Fn(u32) -> bool,
        heed: &mut impl FnMut(usize) -> Result<(), E>,
    ) -> Result<Vec<u32>, E> {
        let (walk, mut locations) = (self.walk(), Vec::new());
        for (location, accesses) in walk.contested() {
            let has_write = accesses.iter().any(|it| it.writes);
            let has_volatile = accesses.iter().any(|it| it.order == Order::Volatile);
            if !has_write || !has_volatile || !is_open(location) {
                continue;
            }
            let begin = |_, thread, write: &Access| {
                (write.location == location && write.writes && !write.is_trusted)
                    .then(|| Written::by(thread, write))
            };
            let found = |_: &Written, _: &Access, _: &dyn Fn() -> Vec<u32>| {
                locations.push(location);
                ControlFlow::Break(())
            };
            walk.spread(begin, found, heed)?;
        }
        Ok(locations)
    }
}

impl Written {
    fn by(thread: u16, write: &Access) -> Self {
        let mut knowers = Knowers::of(thread);
        knowers.follow_write(thread, write);
        let mut followers = Knowers::default();
        if !write.order.releases() {
            followers.insert(Holder::latest(write.variable()));
        }
        let write = Access { value: None, is_stale: false, reads: false, ..*write };
        Self { write, knowers, followers, fenced: Knowers::default() }
    }

    fn follow_access(&mut self, thread: u16, access: &Access, found: impl FnOnce(&Self)) {
        let (own, latest) = (Holder::thread(thread), Holder::latest(access.variable()));
        let readers = Holder::readers(access.variable());
        let is_volatile = access.order == Order::Volatile;
        if !self.knowers.contains(own) {
            if access.writes && is_volatile {
                self.followers.follow(Flow::Pass(readers, own));
            }
            let is_follower = self.followers.contains(own)
                || self.followers.contains(latest) && !self.knowers.contains(latest);
            let is_ordered = is_volatile || self.fenced.contains(own);
            if is_ordered && is_follower && access.overlaps(&self.write) {
                found(self);
            }
            if (access.reads || is_volatile) && self.followers.contains(latest)
                || access.reads && !access.order.acquires() && self.knowers.contains(latest)
            {
                self.followers.insert(own);
            }
        }
        self.knowers.follow_read(thread, access);
        self.fenced.follow_read(thread, access);
        let knows = self.knowers.contains(own);
        if access.writes
            && if knows { !access.order.releases() } else { self.followers.contains(own) }
        {
            self.followers.insert(latest);
        }
        if access.reads && is_volatile && !knows {
            self.followers.follow(Flow::Pass(own, readers));
        }
        self.knowers.follow_write(thread, access);
        self.fenced.follow_write(thread, access);
    }
}

impl Fact for Written {
    fn follow(&mut self, thread: u16, step: &Step, mut found: impl FnMut(&Self, &Access)) -> bool {
        match step {
            Step::Flow(Flow::Pass(Holder::Global(Global::Fences), own)) => {
                if self.followers.contains(*own) {
                    self.fenced.insert(*own);
                }
            }
            Step::Flow(flow) => {
                [&mut self.knowers, &mut self.followers, &mut self.fenced]
                    .into_iter()
                    .for_each(|it| it.follow(*flow));
            }
            Step::Rename(renaming) => {
                [&mut self.knowers, &mut self.followers, &mut self.fenced]
                    .into_iter()
                    .for_each(|it| it.rename(renaming));
                let object = renaming.object(self.write.object);
                return object.map(|it| self.write.object = it).is_some();
            }
            Step::Access(access) => self.follow_access(thread, access, |it| found(it, access)),
        }
        true
    }

    fn outlasts(&mut self, living: &[u16]) -> bool {
        self.followers.has_all(living);
        self.fenced.has_all(living);
        !self.knowers.has_all(living)
    }

    fn covers(&self, other: &Self) -> bool {
        (self.write, &self.knowers) == (other.write, &other.knowers)
            && other.followers.is_within(&self.followers)
            && other.fenced.is_within(&self.fenced)
    }
}
