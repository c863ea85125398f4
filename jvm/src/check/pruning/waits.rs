//! Says who can set a blocked thread going.
//!
//! The clock is not among them. While a thread of a persistent set can move, a deadline passes only
//! if it may come early, and then no set is chosen, or if that thread cycles for ever, and then it
//! comes back to where it was.

use mc_core::pruning::ActorSet;

use super::Aspect;
use crate::{Blocker, Ref, Vm};

pub(super) struct Wait {
    /// What the thread is about to touch.
    pub touch: Option<(Ref, Aspect)>,
    /// One of these must move first, unless `ends_by_touch`.
    pub enablers: ActorSet,
    /// Whoever comes to conflict with `touch` may end the wait as well.
    pub ends_by_touch: bool,
}

impl Vm {
    /// For a thread that has just blocked.
    pub(super) fn wait_of(&mut self, thread: usize) -> Wait {
        const ANYBODY: ActorSet = ActorSet::MAX;
        let bit = |thread: usize| 1_u32.checked_shl(thread as u32).unwrap_or(ANYBODY);
        let status = self.threads[thread].status;
        let blocker = self.blocker;
        let (touch, enablers, ends_by_touch) = match blocker {
            Blocker::Monitor { object, owner } => {
                (Some((object, Aspect::Monitor)), bit(owner), false)
            }
            Blocker::Initialization { owner, .. } => (None, bit(owner), false),
            Blocker::Join { thread } if !self.may_be_interrupted() => {
                (None, self.thread_number(thread).map_or(ANYBODY, bit), false)
            }
            // The end of a thread notifies without a touch.
            Blocker::Notification { object }
                if !self.is_instance(object, self.program.core().thread) =>
            {
                let owner = self.monitor(object).0;
                (Some((object, Aspect::Monitor)), owner.map_or(0, bit), true)
            }
            Blocker::Park => (Some((status.object, Aspect::Permit)), 0, true),
            Blocker::Synchronizer { object, is_interruptible, .. } => {
                match self.modelled_lock(object) {
                    Some(lock) => {
                        let owner = self.thread_number(self.exclusive_owner(lock));
                        let needs_owner = lock == object && owner.is_some() && !is_interruptible;
                        (Some((lock, Aspect::Model)), owner.map_or(0, bit), !needs_owner)
                    }
                    None => (None, ANYBODY, false),
                }
            }
            Blocker::Join { .. } | Blocker::Notification { .. } | Blocker::Sleep => {
                (None, ANYBODY, false)
            }
        };
        Wait { touch, enablers, ends_by_touch }
    }

    /// The lock that a synchronizer is, or whose condition it is.
    fn modelled_lock(&self, synchronizer: Ref) -> Option<Ref> {
        match self.class_of(synchronizer).name.strip_prefix("java/util/concurrent/locks/")? {
            "ReentrantLock$NonfairSync" => Some(synchronizer),
            "AbstractQueuedSynchronizer$ConditionObject" => Some(self.get(synchronizer, "this$0")),
            _ => None,
        }
    }
}
