//! Finds the reads that might see a write which has not run yet.
//!
//! That needs a *load-buffering race* (Moiseenko, Kokologiannakis and Vafeiadis, OOPSLA 2022): a
//! later write of the reader overtakes the read, another thread reads that write, and goes on to
//! write what was read. Without one, each outcome of the memory model has an execution in which
//! every read comes after its write.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::Graph;
use super::knowers::Knowers;
use super::spread::Fact;
use crate::step::{Access, Flow, Holder, Order, Role, Step};

pub struct LoadBuffering {
    /// The states in which the thread is about to make the read.
    pub states: Vec<u32>,
    pub thread: u16,
    /// As it is in those states.
    pub read: Access,
    /// What the other thread writes, if that means the same there.
    pub value: Option<u64>,
    pub overtaking: Overtaking,
    /// The thread may have had to wait between the read and one of those.
    pub may_wait: bool,
}

/// The writes that may overtake a read, in order, each as its location and [`Access::value`].
pub type Overtaking = SmallVec<[(u32, Option<u64>); 2]>;

#[derive(Clone, PartialEq, Eq, Hash)]
struct Load {
    /// The transition that has made it, and the read as it was there. Without those, it keeps no
    /// value either.
    origin: Option<(u32, Access)>,
    read: Access,
    thread: u16,
    stage: Stage,
    knowers: Knowers,
    /// What comes after a write that may overtake it, by program order and by reading.
    followers: Knowers,
    overtaking: Overtaking,
    has_acquired: bool,
    may_wait: bool,
}

/// What keeps the thread's later writes behind the read.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Stage {
    Nothing,
    /// The read cannot sink below a release, but a write can rise above it.
    Released,
    /// A fence, or an acquire after a release, where each is volatile or that of a lock.
    Fenced,
}

impl Graph {
    /// `is_reordered` says whether the accesses of a location may be.
    pub fn load_buffering<E>(
        &mut self,
        is_reordered: impl Fn(u32) -> bool,
        heed: &mut impl FnMut(usize) -> Result<(), E>,
    ) -> Result<Vec<LoadBuffering>, E> {
        let (walk, mut all) = (self.walk(), Vec::new());
        let mut known = FxHashSet::default();
        let mut sources = vec![Vec::new(); walk.transitions.len()];
        walk.edges.iter().for_each(|edge| sources[edge.transition as usize].push(edge.from));
        let may_sink = |it: &Access| it.reads && !it.order.acquires() && !it.is_trusted;
        let reads = walk.accesses().map(|it| it.1).filter(|it| may_sink(it));
        let locations: BTreeSet<u32> = reads.map(|it| it.location).collect();
        for location in locations.into_iter().filter(|&it| is_reordered(it)) {
            let load = |transition, thread, read: &Access| {
                (read.location == location && may_sink(read))
                    .then(|| Load::of(thread, *read, transition))
            };
            // Loads that do not say where they come from are few, and mostly find nothing.
            let mut is_suspect = false;
            walk.spread(
                |_, thread, read| load(None, thread, read),
                |_, _, _| {
                    is_suspect = true;
                    ControlFlow::Break(())
                },
                heed,
            )?;
            if !is_suspect {
                continue;
            }
            let found = |load: &Load, write: &Access, _: &dyn Fn() -> Vec<u32>| {
                let (transition, read) = load.origin.expect("it has begun with one");
                if known.insert((load.origin, write.value, load.overtaking.clone(), load.may_wait))
                {
                    all.push(LoadBuffering {
                        states: sources[transition as usize].clone(),
                        thread: walk.transitions[transition as usize].thread,
                        read,
                        value: write.value,
                        overtaking: load.overtaking.clone(),
                        may_wait: load.may_wait,
                    });
                }
                ControlFlow::Continue(())
            };
            walk.spread(|number, thread, read| load(Some(number), thread, read), found, heed)?;
        }
        Ok(all)
    }
}

impl Load {
    fn of(thread: u16, read: Access, transition: Option<u32>) -> Self {
        Self {
            origin: transition.map(|it| (it, read)),
            read: Access { value: None, ..read },
            thread,
            stage: Stage::Nothing,
            knowers: Knowers::of(thread),
            followers: Knowers::default(),
            overtaking: SmallVec::new(),
            has_acquired: false,
            may_wait: false,
        }
    }

    fn acquire(&mut self) {
        self.has_acquired = true;
        if self.stage == Stage::Released {
            self.stage = Stage::Fenced;
        }
    }

    fn release(&mut self) {
        if self.stage == Stage::Nothing {
            self.stage = Stage::Released;
        }
    }

    fn follow_own(&mut self, step: &Step) {
        let own = Holder::thread(self.thread);
        match step {
            Step::Flow(Flow::Pass(Holder::Thread(_, Role::Pending), _))
            | Step::Flow(Flow::Pass(_, Holder::Thread(_, Role::Fenced))) => {
                self.stage = Stage::Fenced
            }
            Step::Flow(Flow::Pass(from, _)) if *from == own => self.release(),
            Step::Flow(Flow::Pass(..) | Flow::Gather(..)) => self.acquire(),
            Step::Access(access) if access.order == Order::Volatile => {
                if access.writes {
                    self.release();
                }
                if access.reads {
                    self.acquire();
                }
            }
            Step::Access(access) => self.has_acquired |= access.order == Order::Acquire,
            _ => {}
        }
        if let Step::Access(write) = step
            && write.writes
            && self.stage != Stage::Fenced
            && !write.order.releases()
            && !write.overlaps(&self.read)
        {
            self.followers.insert(Holder::latest(write.variable()));
            self.may_wait |= self.has_acquired;
            // A loop that counts would make ever new facts, so any value stands for a third.
            let mut values = self.overtaking.iter().filter(|it| it.0 == write.location);
            let new = (write.location, write.value.filter(|_| values.nth(1).is_none()));
            if self.origin.is_some()
                && !self.overtaking.contains(&(write.location, write.value))
                && let Err(index) = self.overtaking.binary_search(&new)
            {
                self.overtaking.insert(index, new);
            }
        }
    }
}

impl Fact for Load {
    fn follow(&mut self, thread: u16, step: &Step, mut found: impl FnMut(&Self, &Access)) -> bool {
        match step {
            Step::Flow(flow) => {
                self.knowers.follow(*flow);
                self.followers.follow(*flow);
            }
            Step::Rename(renaming) => {
                self.knowers.rename(renaming);
                self.followers.rename(renaming);
                self.thread = renaming.thread(self.thread);
                return renaming.object(self.read.object).map(|it| self.read.object = it).is_some();
            }
            Step::Access(access) => {
                self.knowers.follow_read(thread, access);
                let variable = Holder::latest(access.variable());
                // A thread that knows of the read can lead to no write that does not.
                let is_free = !self.knowers.has_thread(thread);
                if is_free && access.reads && self.followers.contains(variable) {
                    self.followers.insert(Holder::thread(thread));
                }
                if is_free && access.writes && self.followers.has_thread(thread) {
                    if access.overlaps(&self.read) {
                        found(self, access);
                    }
                    self.followers.insert(variable);
                }
                self.knowers.follow_write(thread, access);
            }
        }
        if thread == self.thread {
            self.follow_own(step);
        }
        true
    }

    fn outlasts(&mut self, living: &[u16]) -> bool {
        if !living.contains(&self.thread) {
            self.stage = Stage::Fenced;
        }
        self.followers.has_all(living);
        !self.knowers.has_all(living) && (self.stage != Stage::Fenced || !self.followers.is_empty())
    }

    fn family(&self) -> u32 {
        self.origin.map_or(0, |it| it.0)
    }

    fn covers(&self, other: &Self) -> bool {
        (self.origin, self.read, self.thread, self.stage)
            == (other.origin, other.read, other.thread, other.stage)
            && (self.has_acquired, self.may_wait) == (other.has_acquired, other.may_wait)
            && self.knowers.is_within(&other.knowers)
            && other.followers.is_within(&self.followers)
            && other.overtaking.iter().all(|it| self.overtaking.contains(it))
    }
}
