//! Says who can set a blocked thread going.
//!
//! The clock is not among them. While a thread of a persistent set can move, a deadline passes only
//! if it may come early, and then no set is chosen, or if that thread cycles for ever, and then it
//! comes back to where it was.

use execution::{Aspect, Execution, Wait};
use mc_core::pruning::ActorSet;
use vm::{Blocker, Ref};

pub(super) struct Enabling {
    /// What the thread is about to access.
    pub access: Option<(Ref, Aspect)>,
    /// One of these must move first, unless `ends_by_conflict`.
    pub enablers: ActorSet,
    /// Whoever comes to conflict with `access` may end the wait as well.
    pub ends_by_conflict: bool,
}

impl Enabling {
    /// For the thread that has just blocked.
    pub fn of(execution: &mut Execution) -> Self {
        const ANYBODY: ActorSet = ActorSet::MAX;
        let bit = |thread: usize| 1_u32.checked_shl(thread as u32).unwrap_or(ANYBODY);
        let (thread, blocker) = (execution.vm.running.thread, execution.vm.running.blocker);
        if let Blocker::Park = blocker {
            let access = Some((execution.vm.current_thread(), Aspect::Permit));
            return Self { access, enablers: 0, ends_by_conflict: true };
        }
        let is_plain_join =
            matches!(blocker, Blocker::Join { .. }) && !execution.checking().may_be_interrupted();
        let vm = &execution.vm;
        let wait = Wait::of(vm, execution.rules.facts(), thread, blocker);
        let holders = wait.holders().iter().fold(0, |set, &it| set | bit(it));
        let (access, enablers, ends_by_conflict) = match wait {
            Wait::Monitor { object, .. } => (Some((object, Aspect::Monitor)), holders, false),
            Wait::Initialization { .. } => (None, holders, false),
            Wait::End(thread) if is_plain_join => {
                (None, vm.thread_number(thread).map_or(ANYBODY, bit), false)
            }
            // The end of a thread notifies without an access.
            Wait::Notification(object) if !vm.is_instance(object, vm.program.core().thread) => {
                (Some((object, Aspect::Monitor)), vm.monitor(object).0.map_or(0, bit), true)
            }
            Wait::Lock { lock, .. } => {
                let is_interruptible =
                    matches!(blocker, Blocker::Synchronizer { is_interruptible: true, .. });
                (Some((lock, Aspect::Model)), holders, holders == 0 || is_interruptible)
            }
            Wait::Condition { lock, owner, .. } => {
                (Some((lock, Aspect::Model)), owner.map_or(0, bit), true)
            }
            Wait::End(_)
            | Wait::Notification(_)
            | Wait::Sleep
            | Wait::Carrier(_)
            | Wait::Library(_) => (None, ANYBODY, false),
        };
        Self { access, enablers, ends_by_conflict }
    }
}
