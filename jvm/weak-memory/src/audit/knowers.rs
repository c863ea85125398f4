//! The holders that know of one access.

use smallvec::SmallVec;

use crate::step::{Access, Flow, Global, Holder, Renaming};

/// In order, so that equal sets compare equal.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Knowers(SmallVec<[Holder; 4]>);

impl Knowers {
    pub fn of(thread: u16) -> Self {
        Self(SmallVec::from_slice(&[Holder::thread(thread)]))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn contains(&self, holder: Holder) -> bool {
        self.0.contains(&holder)
    }

    pub fn has_thread(&self, thread: u16) -> bool {
        self.contains(Holder::thread(thread))
    }

    pub fn is_within(&self, other: &Self) -> bool {
        self.0.iter().all(|&it| other.contains(it))
    }

    pub fn insert(&mut self, holder: Holder) {
        if let Err(index) = self.0.binary_search(&holder) {
            self.0.insert(index, holder);
        }
    }

    pub fn follow(&mut self, flow: Flow) {
        match flow {
            // The search need not try two fences in both orders.
            Flow::Pass(Holder::Global(Global::Fences), _)
            | Flow::Pass(_, Holder::Global(Global::Fences)) => {}
            Flow::Pass(from, to) if self.contains(from) => self.insert(to),
            Flow::Gather(object, to) if self.0.iter().any(|it| it.is_part_of(object)) => {
                self.insert(to)
            }
            Flow::Clear(holder) => self.0.retain(|it| *it != holder),
            Flow::Pass(..) | Flow::Gather(..) | Flow::Settle(_) => {}
        }
    }

    /// It is not known which write a stale read has seen, so that learns nothing.
    pub fn follow_read(&mut self, thread: u16, access: &Access) {
        access
            .inflow(thread)
            .filter(|_| !access.is_stale)
            .into_iter()
            .for_each(|it| self.follow(it));
    }

    pub fn follow_write(&mut self, thread: u16, access: &Access) {
        access.outflows(thread).into_iter().for_each(|flow| self.follow(flow));
    }

    pub fn rename(&mut self, renaming: &Renaming) {
        self.0 = self.0.iter().filter_map(|&it| renaming.holder(it)).collect();
        self.0.sort_unstable();
    }

    /// Drops the threads that have ended, and says whether all others are among the knowers.
    pub fn has_all(&mut self, living: &[u16]) -> bool {
        self.0.retain(|it| !matches!(it, Holder::Thread(thread, _) if !living.contains(thread)));
        living.iter().all(|&it| self.has_thread(it))
    }
}
