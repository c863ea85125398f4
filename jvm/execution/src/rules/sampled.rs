//! What the rules do in a sampled execution alone.

use vm::{Mode, Order, Outcome};

use super::Checking;
use super::reduction::Effect;
use crate::races::{AccessKind, SharedAccess};
use crate::sampling::{Pending, Signal};

impl Checking<'_> {
    /// An access that is not known to race needs no place in the shape of a transition, since no
    /// state is compared for races.
    #[inline]
    pub(super) fn sampled_access(&mut self, mut made: SharedAccess) -> Outcome<()> {
        let access = made.access;
        let is_ordered = match made.kind {
            AccessKind::Assumed => false,
            // Whether a plain access comes here at all depends on what is watched.
            AccessKind::Atomic if access.order == Order::Plain => {
                let site = (access.element_size != 0).then_some(made.site);
                !self.rules.assumptions.is_reducing
                    || self.rules.assumptions.is_racy(access.location, site)
            }
            _ => true,
        };
        if let Err(pause) = self.admit(if is_ordered { Effect::Ordered } else { Effect::None }) {
            // A region may go on to write what it begins by reading.
            made.access.mode =
                if made.kind == AccessKind::Atomic { Mode::Write } else { access.mode };
            self.note_pending(Pending::Access(made));
            return Err(pause);
        }
        if is_ordered && access.mode == Mode::Write {
            self.signal(Signal::Changed(access.object));
        }
        match made.kind {
            AccessKind::Synchronizing | AccessKind::Atomic if self.is_finding_races() => {
                self.find_race_or_contention(made)
            }
            _ => self.find_race(made),
        }
        Ok(())
    }

    #[inline]
    pub(super) fn is_finding_races(&self) -> bool {
        self.rules.sampling.as_ref().is_some_and(|it| it.race_finder.is_some())
    }

    #[inline]
    pub(super) fn find_race(&mut self, made: SharedAccess) {
        let finder = self.rules.sampling.as_mut().and_then(|it| it.race_finder.as_mut());
        let Some(earlier) = finder.and_then(|it| it.access(made)) else { return };
        let (assumptions, mut pair) = (&mut self.rules.assumptions, [earlier, made]);
        if assumptions.may_have_missed_reads() {
            return;
        }
        for made in pair.iter_mut().filter(|it| it.kind == AccessKind::Uncontended) {
            assumptions.contention.hints.insert(made.site);
            made.kind = AccessKind::Atomic;
        }
        if pair.iter().any(|it| it.kind == AccessKind::Assumed) {
            assumptions.learn_race(self.vm.program, pair);
        }
    }

    /// Says what the thread has paused before.
    #[inline]
    pub(super) fn note_pending(&mut self, pending: Pending) {
        if let Some(sampling) = &mut self.rules.sampling {
            sampling.pending = pending;
        }
    }

    #[inline]
    pub(super) fn signal(&mut self, signal: Signal) {
        if let Some(sampling) = &mut self.rules.sampling {
            sampling.signal(signal);
        }
    }
}
